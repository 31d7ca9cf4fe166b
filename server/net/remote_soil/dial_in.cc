#include "net/remote_soil/dial_in.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "net/grpc/grpc.h"
#include "net/remote_soil/attached_call.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "service/call/watchdog.h"
#include "service/soil/attached_solvers.h"

namespace rodasolo {
namespace {

constexpr std::chrono::milliseconds kRedialPause{100};

// One AttachSolver stream. One thread reads it, and any may write.
class AttachStream {
 public:
  AttachStream(v1::WheelContactService::Stub& stub, const std::stop_token& stop)
      : call_(stop), stream_(stub.AttachSolver(call_.context())) {}

  bool Read(ToSolver* message) { return stream_->Read(message); }

  bool Write(const FromSolver& message) {
    const std::lock_guard lock(writing_);
    return !finished_ && stream_->Write(message);
  }

  // Call it after Read has failed.
  absl::Status Finish() {
    const std::lock_guard lock(writing_);
    finished_ = true;
    return FromGrpc(stream_->Finish());
  }

 private:
  StoppableCall call_;
  const std::unique_ptr<grpc::ClientReaderWriter<FromSolver, ToSolver>> stream_;
  std::mutex writing_;
  bool finished_ = false;
};

// A leader/followers pool. The leader reads a call, promotes a follower and answers the call
// itself, so a query needs no hand-off and a hung call delays no other. While all queries are for
// one simulation there is nothing to read meanwhile, so it promotes only if a query takes long.
class DialInPool {
 public:
  DialInPool(const DialInSettings& settings, const Address& server, SoilMaker make_soil,
             std::stop_token stop)
      : settings_(settings),
        stop_(std::move(stop)),
        host_(std::move(make_soil)),
        hint_(settings.security.DialHint(server)),
        channel_(Dial(server, settings.security, /*keep_alive=*/true)),
        stub_(channel_) {}

  absl::Status Run() {
    {
      const std::stop_callback on_stop(stop_, [this] { host_.ShutDown(); });
      Work();
    }
    followers_.clear();
    return failure_;
  }

 private:
  void Work() {
    BecomeLeader();
    while (const std::shared_ptr<AttachedCall> call = done_ ? nullptr : NextCall()) {
      if (--free_ == 0) {
        ++free_;
        followers_.emplace_back([this] { Work(); });
      }
      const std::shared_ptr<AttachStream> stream = stream_;
      const bool alone = call->is_query() && call->simulation() == last_simulation_;
      last_simulation_ = call->simulation();
      const uint64_t ticket = alone ? watchdog_.Arm() : 0;
      if (!alone) PromoteFollower();
      call->Answer(host_, [&](const FromSolver& reply) { return stream->Write(reply); });
      ++free_;
      if (!alone || watchdog_.Disarm(ticket)) BecomeLeader();
    }
    if (!std::exchange(done_, true)) host_.ShutDown();
    PromoteFollower();
  }

  void BecomeLeader() {
    std::unique_lock lock(mutex_);
    promoted_.wait(lock, [this] { return !reading_; });
    reading_ = true;
  }

  void PromoteFollower() {
    const std::lock_guard lock(mutex_);
    reading_ = false;
    promoted_.notify_one();
  }

  // Returns null when it should stop.
  std::shared_ptr<AttachedCall> NextCall() {
    while (stream_ != nullptr || Attach()) {
      ArenaMessage<ToSolver> message;
      if (!stream_->Read(message.get())) {
        for (const auto& [id, call] : std::exchange(calls_, {})) call->Abandon();
        std::ignore = std::exchange(stream_, nullptr)->Finish();
        continue;
      }
      const uint64_t id = message->call();
      if (id > newest_) return Begin(std::move(message));
      // An unknown id is the rest of a call that has already been answered.
      if (calls_.contains(id)) calls_[id]->Add(std::move(message));
    }
    return nullptr;
  }

  std::shared_ptr<AttachedCall> Begin(ArenaMessage<ToSolver> first) {
    newest_ = first->call();
    auto call = std::make_shared<AttachedCall>(std::move(first));
    std::erase_if(calls_, [&](const auto& entry) {
      AttachedCall& earlier = *entry.second;
      // The server makes one call at a time per simulation, so it has abandoned the earlier one.
      const bool stale = !call->simulation().empty() && earlier.simulation() == call->simulation();
      if (stale) earlier.Abandon();
      return stale || earlier.answered();
    });
    calls_.emplace(newest_, call);
    return call;
  }

  // Returns false after a stop request or a permanent error.
  bool Attach() {
    std::string reported;
    const auto report = [&](const std::string& why) {
      if (why != reported && !stop_.stop_requested()) settings_.on_waiting(reported = why);
    };
    while (!stop_.stop_requested()) {
      if (!AwaitConnection(*channel_, 1, stop_)) {
        report("nothing listens at " + settings_.server + hint_);
        continue;
      }
      const absl::Status status = SayHello();
      if (status.ok()) {
        settings_.on_attached();
        return true;
      }
      if (absl::IsUnimplemented(status)) {
        failure_ = absl::FailedPreconditionError(
            settings_.server +
            " takes no solver that dials in; give the address of `rodasolo serve`, or of `rodasolo "
            "run --listen`");
      } else if (absl::IsInvalidArgument(status) || absl::IsUnauthenticated(status) ||
                 absl::IsPermissionDenied(status)) {
        failure_ = Prefixed(status, settings_.server, " refused this solver: ");
      }
      if (!failure_.ok()) return false;
      if (!absl::IsUnavailable(status) && !absl::IsCancelled(status)) {
        report(std::string(status.message()));
      }
      std::this_thread::sleep_for(kRedialPause);
    }
    return false;
  }

  absl::Status SayHello() {
    auto stream = std::make_shared<AttachStream>(stub_, stop_);
    FromSolver hello;
    hello.mutable_hello()->set_name(settings_.name);
    stream->Write(hello);
    if (ToSolver welcome; stream->Read(&welcome)) {
      stream_ = std::move(stream);
      newest_ = 0;
      return absl::OkStatus();
    }
    const absl::Status status = stream->Finish();
    return status.ok() ? absl::UnavailableError("the stream ended with no welcome") : status;
  }

  const DialInSettings& settings_;
  const std::stop_token stop_;
  SoilHost host_;
  const std::string hint_;
  const std::shared_ptr<grpc::Channel> channel_;
  v1::WheelContactService::Stub stub_;
  std::atomic<int> free_ = 1;  // Threads that are not answering a call.

  std::mutex mutex_;
  std::condition_variable promoted_;
  bool reading_ = false;  // There is a leader.
  Watchdog watchdog_{std::chrono::duration<double>(kLockStepInterval).count(),
                     [this] { PromoteFollower(); }};

  // Only the leader uses these.
  std::string last_simulation_;
  std::shared_ptr<AttachStream> stream_;
  std::map<uint64_t, std::shared_ptr<AttachedCall>> calls_;
  uint64_t newest_ = 0;
  bool done_ = false;
  absl::Status failure_;
  std::vector<std::jthread> followers_;
};

}  // namespace

absl::Status DialIn(const DialInSettings& settings, SoilMaker make_soil,
                    const std::stop_token& stop) {
  const absl::StatusOr<Address> server = ParseAddress(settings.server);
  RODASOLO_RETURN_IF_ERROR(Prefixed(server.status(), "the server's address "));
  if (server->port == 0) {
    return Invalid("the server's address has port 0; give the port that the server printed");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSolverName(settings.name), "the solver's name "));
  return DialInPool(settings, *server, std::move(make_soil), stop).Run();
}

}  // namespace rodasolo
