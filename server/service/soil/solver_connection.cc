#include "service/soil/solver_connection.h"

#include <atomic>
#include <optional>
#include <thread>
#include <utility>

#include "service/call/watchdog.h"

namespace rodasolo {
namespace {

// In bytes; well within HTTP/2's initial window and a socket's buffer.
constexpr size_t kMaxDirectWriteBytes = 16 << 10;
// In seconds. Only a solver that answers what it has not read can make such a write block.
constexpr double kDirectWriteTimeout = 10;

}  // namespace

struct SolverConnection::Writer {
  const Sender<ToSolver>& send;
  Watchdog watchdog;
};

struct SolverConnection::Slot {
  uint64_t call = 0;  // Assigned with the first message, so that ids rise along the stream.
  std::optional<ArenaMessage<ToSolver>> outgoing;
  std::optional<ArenaMessage<FromSolver>> incoming;
  std::atomic<bool> replied = false;
  bool abandoned = false;
  std::condition_variable changed;
};

void SolverConnection::Run(const SolverStream& stream) {
  Writer output{stream.send, {kDirectWriteTimeout, stream.cancel}};
  writer_ = &output;
  const std::jthread writer([this] { WriteCalls(); });
  std::ignore = CatchExceptions([&] {  // The writer must be told to end, whatever happens.
    for (ArenaMessage<FromSolver> reply; stream.next(reply.get());)
      Deliver(std::exchange(reply, {}));
    return absl::OkStatus();
  });
  if (End()) stream.cancel();
}

bool SolverConnection::ended() const {
  const std::lock_guard lock(mutex_);
  return ended_;
}

void SolverConnection::WriteCalls() {
  ToSolver welcome;
  welcome.mutable_welcome();
  std::unique_lock lock(mutex_);
  Write(lock, welcome);
  while (true) {
    // Wait for a caller's direct write too, so that Run outlives it.
    writable_.wait(lock, [this] { return !writing_ && (ended_ || !queue_.empty()); });
    if (ended_) return;
    Slot& slot = *queue_.front();
    const ArenaMessage<ToSolver> message = *std::exchange(slot.outgoing, std::nullopt);
    if (message->more()) slot.changed.notify_one();
    queue_.pop_front();
    Write(lock, *message);
  }
}

bool SolverConnection::HasRoomFor(const ToSolver& message) const {
  return all_read_ && !writing_ && queue_.empty() && message.ByteSizeLong() <= kMaxDirectWriteBytes;
}

void SolverConnection::WriteDirectly(std::unique_lock<std::mutex>& lock, const ToSolver& message) {
  const uint64_t ticket = writer_->watchdog.Arm();
  Write(lock, message);
  writer_->watchdog.Disarm(ticket);
  if (ended_ || !queue_.empty()) writable_.notify_one();
}

void SolverConnection::Write(std::unique_lock<std::mutex>& lock, const ToSolver& message) {
  writing_ = true;
  all_read_ = false;
  last_query_ = message.has_query() ? message.call() : 0;
  lock.unlock();
  // A failed write means that the stream has ended, which the reader also detects.
  std::ignore = CatchExceptions([&] { return Sent(writer_->send(message)); });
  lock.lock();
  writing_ = false;
}

void SolverConnection::Deliver(ArenaMessage<FromSolver> reply) {
  std::unique_lock lock(mutex_);
  if (last_query_ != 0 && reply->call() == last_query_) all_read_ = true;
  const auto found = calls_.find(reply->call());
  if (found == calls_.end()) return;
  const std::shared_ptr<Slot> slot = found->second;
  taken_.wait(lock, [&] { return !slot->incoming || slot->abandoned; });
  slot->incoming = std::move(reply);
  lock.unlock();
  slot->replied = true;
  slot->changed.notify_one();
}

bool SolverConnection::End() {
  const std::lock_guard lock(mutex_);
  ended_ = true;
  writable_.notify_one();
  for (const auto& [call, slot] : calls_) slot->changed.notify_one();
  return writing_;
}

SolverConnection::PendingCall::PendingCall(SolverConnection& connection, double timeout,
                                           const std::stop_token& stop)
    : connection_(connection),
      deadline_(WallClock::now() + WallDuration(timeout)),
      stop_(stop),
      slot_(std::make_shared<Slot>()),
      on_stop_(stop, [this] {
        const std::lock_guard lock(connection_.mutex_);
        slot_->changed.notify_one();
      }) {}

SolverConnection::PendingCall::~PendingCall() {
  const std::lock_guard lock(connection_.mutex_);
  connection_.calls_.erase(slot_->call);
  std::erase(connection_.queue_, slot_);
  slot_->abandoned = true;
  connection_.taken_.notify_one();
}

bool SolverConnection::PendingCall::Await(std::unique_lock<std::mutex>& lock,
                                          const std::function<bool()>& ready) {
  const auto over = [this] { return connection_.ended_ || stop_.stop_requested(); };
  slot_->changed.wait_until(lock, deadline_, [&] { return ready() || over(); });
  return !over() && WallClock::now() < deadline_;
}

bool SolverConnection::PendingCall::Send(ArenaMessage<ToSolver> message) {
  std::unique_lock lock(connection_.mutex_);
  if (!Await(lock, [this] { return !slot_->outgoing || slot_->incoming; }) || slot_->incoming) {
    return false;
  }
  if (slot_->call == 0) {
    slot_->call = ++connection_.last_call_;
    connection_.calls_.emplace(slot_->call, slot_);
  }
  message->set_call(slot_->call);
  if (connection_.HasRoomFor(*message)) {
    // Waking the writer would cost a third of the round trip.
    connection_.WriteDirectly(lock, *message);
    return true;
  }
  slot_->outgoing = std::move(message);
  connection_.queue_.push_back(slot_);
  lock.unlock();
  connection_.writable_.notify_one();
  return true;
}

bool SolverConnection::PendingCall::Replied() const { return slot_->replied; }

absl::StatusOr<ArenaMessage<FromSolver>> SolverConnection::PendingCall::Receive() {
  std::unique_lock lock(connection_.mutex_);
  const bool live = Await(lock, [this] { return slot_->incoming.has_value(); });
  // A complete reply is valid even if the solver has left; an endless one hits the deadline.
  if (slot_->incoming && (live || !(*slot_->incoming)->more())) {
    connection_.taken_.notify_one();
    return *std::exchange(slot_->incoming, std::nullopt);
  }
  if (stop_.stop_requested()) return absl::CancelledError("");
  if (connection_.ended_) return absl::UnavailableError("its stream ended");
  return absl::DeadlineExceededError("");
}

}  // namespace rodasolo
