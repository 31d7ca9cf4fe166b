#include "service/saving/recording_queue.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace rodasolo {
namespace {

// Waking the reader at every step would cost more than the step.
constexpr std::chrono::milliseconds kSendInterval{20};
// A reader shows that it is alive by reading a piece, so pieces are small enough for a slow link.
constexpr size_t kPieceBytes = 128 << 10;

}  // namespace

RecordingQueue::~RecordingQueue() {
  limits_.total_backlog -= backlog_;
  --limits_.queues;
}

bool RecordingQueue::Add(std::string_view bytes, bool last) {
  const std::lock_guard lock(mutex_);
  if (ended_) return false;
  backlog_ += bytes.size();
  limits_.total_backlog += bytes.size();
  while (!bytes.empty()) {
    if (pieces_.empty() || pieces_.back().size() == kPieceBytes) pieces_.emplace_back();
    const size_t count = std::min(bytes.size(), kPieceBytes - pieces_.back().size());
    pieces_.back() += bytes.substr(0, count);
    bytes.remove_prefix(count);
  }
  ended_ = last;
  if (ended_ || pieces_.size() > 1) filled_.notify_one();
  return !ended_;
}

absl::StatusOr<bool> RecordingQueue::IsBehind(bool paced) {
  const std::lock_guard lock(mutex_);
  if (ended_ || backlog_ <= limits_.window) return false;
  const size_t max_backlog =
      limits_.total_backlog > limits_.max_total_backlog
          ? std::min(limits_.max_backlog, limits_.max_total_backlog / limits_.queues)
          : limits_.max_backlog;
  if (writing_since_ && SecondsSince(*writing_since_) >= limits_.stall_timeout) {
    AbandonLocked(absl::ResourceExhaustedError(absl::StrCat(
        "the recording ends here, since its reader took nothing for ", limits_.stall_timeout,
        " s; read it while the simulation steps, or raise the server's --record-timeout")));
  } else if (paced && backlog_ > max_backlog) {
    AbandonLocked(absl::ResourceExhaustedError(
        absl::StrCat("the recording ends here, since its reader fell ", backlog_ >> 20,
                     " MiB behind the wall clock; lower the speed, or record in lock-step")));
  }
  RODASOLO_RETURN_IF_ERROR(failure_);
  return !paced;
}

void RecordingQueue::AwaitReader() {
  std::unique_lock lock(mutex_);
  emptied_.wait_for(lock, kCancelPoll, [this] { return backlog_ <= limits_.window; });
}

absl::Status RecordingQueue::Send(std::string_view bytes, const ByteSink& write) {
  for (size_t sent = 0; sent < bytes.size(); sent += kPieceBytes) {
    std::unique_lock lock(mutex_);
    RODASOLO_RETURN_IF_ERROR(failure_);
    writing_since_ = WallClock::now();
    lock.unlock();
    const absl::Status status = write(bytes.substr(sent, kPieceBytes));
    lock.lock();
    writing_since_.reset();
    RODASOLO_RETURN_IF_ERROR(status);
  }
  return absl::OkStatus();
}

absl::Status RecordingQueue::Drain(const Call& call, const ByteSink& write) {
  while (true) {
    std::string piece;
    {
      std::unique_lock lock(mutex_);
      filled_.wait_for(lock, kSendInterval, [this] { return ended_ || pieces_.size() > 1; });
      if (pieces_.empty() && ended_) return failure_;
      if (!pieces_.empty()) {
        piece = std::move(pieces_.front());
        pieces_.pop_front();
        backlog_ -= piece.size();
        limits_.total_backlog -= piece.size();
        emptied_.notify_one();
      }
    }
    RODASOLO_RETURN_IF_ERROR(piece.empty() ? Sent(!call.cancelled()) : Send(piece, write));
  }
}

void RecordingQueue::Abandon(const absl::Status& why) {
  const std::lock_guard lock(mutex_);
  AbandonLocked(why);
}

void RecordingQueue::AbandonLocked(const absl::Status& why) {
  failure_.Update(why);
  ended_ = true;
  pieces_.clear();
  limits_.total_backlog -= std::exchange(backlog_, 0);
  filled_.notify_one();
  emptied_.notify_one();
}

bool RecordingQueue::ended() const {
  const std::lock_guard lock(mutex_);
  return ended_;
}

void ActiveRecordings::Add(const std::string& id, std::shared_ptr<RecordingQueue> queue) {
  std::erase_if(queues_, [](const auto& each) { return each.second->ended(); });
  queues_[id] = std::move(queue);
}

RecordingQueue* ActiveRecordings::FindLagging(
    bool paced, absl::FunctionRef<void(const std::string&, const absl::Status&)> on_abandoned) {
  RecordingQueue* lagging = nullptr;
  std::erase_if(queues_, [&](const auto& each) {
    const auto& [id, queue] = each;
    const absl::StatusOr<bool> behind = queue->IsBehind(paced);
    if (!behind.ok()) on_abandoned(id, behind.status());
    if (queue->ended()) return true;
    if (behind.value_or(false)) lagging = queue.get();
    return false;
  });
  return lagging;
}

}  // namespace rodasolo
