// The solver's end of one call on an AttachSolver stream.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "net/remote_soil/soil_host.h"
#include "net/remote_soil/solver_connection.h"

namespace rodasolo {

// The stream's reader gives it its messages, while another thread answers it.
class AttachedCall {
 public:
  explicit AttachedCall(ArenaMessage<ToSolver> first);

  // Empty if it names none.
  const std::string& simulation() const { return simulation_; }

  bool is_query() const { return kind_ == ToSolver::kQuery; }

  void Add(ArenaMessage<ToSolver> message);

  // The server no longer waits for it.
  void GiveUp();

  // Runs its handler, and sends its reply or its error.
  void Answer(SoilHost& host, const Sender<FromSolver>& send);

  bool answered() const { return answered_; }

 private:
  std::optional<ArenaMessage<ToSolver>> Next();
  // It leaves the reply's last message in `reply`, and sends any before that.
  absl::Status Dispatch(SoilHost& host, const Sender<FromSolver>& send, FromSolver& reply);

  const uint64_t id_;
  const ToSolver::KindCase kind_;
  const std::string simulation_;
  std::atomic<bool> given_up_ = false;
  std::atomic<bool> answered_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<ArenaMessage<ToSolver>> messages_;
  bool more_ = true;  // Not all its messages have come.
};

}  // namespace rodasolo
