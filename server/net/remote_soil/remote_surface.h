#pragma once

#include <stop_token>
#include <string>
#include <utility>

#include "net/grpc/call.h"
#include "net/remote_soil/solver_link.h"

namespace rodasolo {

// A solver's deformed surface. It is only for display, so it waits for no solver, and changes
// nothing that a step reads.
class RemoteSurface {
 public:
  RemoteSurface(SolverLink& link, double timeout, std::stop_token stop)
      : link_(link), timeout_(timeout), stop_(std::move(stop)) {}

  // From a set-up on, until the solver says otherwise.
  bool offered() const { return offered_; }

  // A solver that the set-up `reached` may be another program by now.
  void AfterSetUp(bool reached);

  // As Soil::ReadDeformation. If it `may_reconnect`, it tries a solver that has just come back.
  absl::StatusOr<Deformation> Read(const std::string& simulation, uint64_t since,
                                   bool may_reconnect);

 private:
  absl::Status Fetch(const std::string& simulation, uint64_t since, Deformation& changes);

  SolverLink& link_;
  const double timeout_;  // s.
  const std::stop_token stop_;
  bool offered_ = false;
  uint64_t epoch_ = 0;  // Of its last mark, to hand back.
  WallClock::time_point rests_until_;
  absl::Status failure_;
};

}  // namespace rodasolo
