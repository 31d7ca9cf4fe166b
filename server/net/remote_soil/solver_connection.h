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
#include "net/grpc/call.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

// The solver is the stream's client, so its replies are requests.
using ToSolver = v1::AttachSolverResponse;
using FromSolver = v1::AttachSolverRequest;

struct SolverStream {
  Receiver<FromSolver> next;
  Sender<ToSolver> send;
  std::function<void()> hang_up;  // Ends a `send` that blocks.
};

// Carries many calls at once. Any write that could wait is made by a thread of its own, so a solver
// that stops reading blocks no caller; and a call holds at most one message each way, so nothing
// piles up.
class SolverConnection {
  struct Slot;

 public:
  // Welcomes the solver, and carries calls until the stream ends. Call it once.
  void Run(const SolverStream& stream);

  bool ended() const;

  // One call. Destroying it gives the call up: what is unsent stays so, and a reply is dropped.
  class Exchange {
   public:
    Exchange(SolverConnection& connection, double timeout, const std::stop_token& stop);
    ~Exchange();

    // False if no more should be sent; Receive then has the reply, or the reason.
    bool Send(ArenaMessage<ToSolver> message);

    // Whether any of the reply has come. It takes no lock.
    bool Replied() const;

    // The reply's next message. Its errors are DEADLINE_EXCEEDED, UNAVAILABLE and CANCELLED.
    absl::StatusOr<ArenaMessage<FromSolver>> Receive();

   private:
    // False if the call is over first.
    bool Await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready);

    SolverConnection& connection_;
    const WallClock::time_point deadline_;
    const std::stop_token stop_;
    const std::shared_ptr<Slot> slot_;
    const std::stop_callback<std::function<void()>> on_stop_;
  };

 private:
  struct Line;

  void WriteCalls();
  bool HasRoomFor(const ToSolver& message) const;
  // These two let the lock go meanwhile. The first is a caller's, for a message that has room.
  void WritePromptly(std::unique_lock<std::mutex>& lock, const ToSolver& message);
  void Write(std::unique_lock<std::mutex>& lock, const ToSolver& message);
  void Deliver(ArenaMessage<FromSolver> reply);
  // Whether a write is under way.
  bool End();

  mutable std::mutex mutex_;
  std::condition_variable writable_;  // The writer waits on it.
  std::condition_variable taken_;     // The reader waits on it.
  std::map<uint64_t, std::shared_ptr<Slot>> calls_;
  std::deque<std::shared_ptr<Slot>> queue_;  // The calls that have a message to send.
  uint64_t last_call_ = 0;
  Line* line_ = nullptr;  // Run's; it is used only before the end.
  // The last message written, if that was a query: its answer shows that the solver has read all.
  uint64_t last_query_ = 0;
  bool all_read_ = false;
  bool writing_ = true;  // The welcome comes first.
  bool ended_ = false;
};

}  // namespace rodasolo
