// The solver's end of one call on an AttachSolver stream.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "service/soil/soil_host.h"
#include "service/soil/solver_connection.h"

namespace rodasolo {

// The stream's reader thread adds its messages, while another thread answers it.
class AttachedCall {
 public:
  explicit AttachedCall(ArenaMessage<ToSolver> first);

  // Empty if it names none.
  const std::string& simulation() const { return simulation_; }

  bool is_query() const { return kind_ == ToSolver::kQuery; }

  void Add(ArenaMessage<ToSolver> message);

  // Call it when the server has stopped waiting for the reply.
  void Abandon();

  void Answer(SoilHost& host, const Sender<FromSolver>& send);

  bool answered() const { return answered_; }

 private:
  std::optional<ArenaMessage<ToSolver>> Next();
  // Leaves the reply's last message in `reply`, and sends any earlier ones.
  absl::Status Dispatch(SoilHost& host, const Sender<FromSolver>& send, FromSolver& reply);

  const uint64_t id_;
  const ToSolver::KindCase kind_;
  const std::string simulation_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<bool> answered_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<ArenaMessage<ToSolver>> messages_;
  bool more_ = true;  // More messages are expected.
};

}  // namespace rodasolo
