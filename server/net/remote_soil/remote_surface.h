#pragma once

#include <stop_token>
#include <string>
#include <utility>

#include "net/remote_soil/solver_link.h"
#include "service/call/call.h"

namespace rodasolo {

// Reads a solver's deformed surface. It is only for display, so it never waits for an absent
// solver, and changes nothing that a step reads.
class RemoteSurface {
 public:
  RemoteSurface(SolverLink& link, double timeout, std::stop_token stop)
      : link_(link), timeout_(timeout), stop_(std::move(stop)) {}

  // True from a set-up until the solver returns UNIMPLEMENTED.
  bool offered() const { return offered_; }

  // If the set-up `reached` the solver, that may be a different program, so ask it again.
  void AfterSetUp(bool reached);

  // As Soil::ReadDeformation. With `may_reconnect`, it retries on a solver that has just come back.
  absl::StatusOr<Deformation> Read(const std::string& simulation, uint64_t since,
                                   bool may_reconnect);

 private:
  absl::Status Fetch(const std::string& simulation, uint64_t since, Deformation& changes);

  SolverLink& link_;
  const double timeout_;  // Seconds.
  const std::stop_token stop_;
  bool offered_ = false;
  uint64_t epoch_ = 0;  // From the solver's last mark.
  WallClock::time_point retry_after_;
  absl::Status failure_;
};

}  // namespace rodasolo
