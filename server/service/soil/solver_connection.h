// The server's end of one AttachSolver stream.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "absl/status/statusor.h"
#include "io/wire/arena.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "service/call/call.h"

namespace rodasolo {

// The solver is the stream's client, so its replies are requests.
using ToSolver = v1::AttachSolverResponse;
using FromSolver = v1::AttachSolverRequest;

struct SolverStream {
  Receiver<FromSolver> next;
  Sender<ToSolver> send;
  std::function<void()> cancel;  // Interrupts a blocked `send`.
};

// Multiplexes many calls on one stream. A writer thread makes any write that could block, so a
// solver that stops reading blocks no caller. A call holds at most one message each way, so nothing
// piles up.
class SolverConnection {
  struct Slot;

 public:
  // Welcomes the solver, and carries calls until the stream ends. Call it once.
  void Run(const SolverStream& stream);

  bool ended() const;

  // One call. Destroying it abandons the call: unsent messages and any reply are dropped.
  class PendingCall {
   public:
    PendingCall(SolverConnection& connection, double timeout, const std::stop_token& stop);
    ~PendingCall();

    // Returns false if no more should be sent; Receive then has the reply, or the reason.
    bool Send(ArenaMessage<ToSolver> message);

    // Whether any of the reply has come. It takes no lock.
    bool Replied() const;

    // The reply's next message. Its errors are DEADLINE_EXCEEDED, UNAVAILABLE and CANCELLED.
    absl::StatusOr<ArenaMessage<FromSolver>> Receive();

   private:
    // Returns false if the call ends first.
    bool Await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready);

    SolverConnection& connection_;
    const WallClock::time_point deadline_;
    const std::stop_token stop_;
    const std::shared_ptr<Slot> slot_;
    const std::stop_callback<std::function<void()>> on_stop_;
  };

 private:
  struct Writer;

  void WriteCalls();
  bool HasRoomFor(const ToSolver& message) const;
  // These two release the lock while they write. The first runs on the caller's thread.
  void WriteDirectly(std::unique_lock<std::mutex>& lock, const ToSolver& message);
  void Write(std::unique_lock<std::mutex>& lock, const ToSolver& message);
  void Deliver(ArenaMessage<FromSolver> reply);
  // Returns whether a write is in progress.
  bool End();

  mutable std::mutex mutex_;
  std::condition_variable writable_;  // The writer waits on it.
  std::condition_variable taken_;     // The reader waits on it.
  std::map<uint64_t, std::shared_ptr<Slot>> calls_;
  std::deque<std::shared_ptr<Slot>> queue_;  // The calls that have a message to send.
  uint64_t last_call_ = 0;
  Writer* writer_ = nullptr;  // Owned by Run, and used only until the stream ends.
  // The last message written, if it was a query. Its answer proves that the solver has read all.
  uint64_t last_query_ = 0;
  bool all_read_ = false;
  bool writing_ = true;  // The welcome comes first.
  bool ended_ = false;
};

}  // namespace rodasolo
