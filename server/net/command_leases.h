#pragma once

#include <cstdint>
#include <map>

#include "net/grpc/call.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

using RoverCommands = google::protobuf::RepeatedPtrField<v1::RoverCommand>;

// Remembers when each rover last heard from a client, so that one whose driver has gone brakes.
class CommandLeases {
 public:
  // The commands were taken, and act from `step`.
  void Grant(const v1::Scenario& scenario, const RoverCommands& commands, uint64_t step);

  // The same for one rover, by its index.
  void Grant(int rover, uint64_t step) { leases_[rover] = {WallClock::now(), step}; }

  // Time in which the clock was not running does not count.
  void RenewAll();

  void Clear() { leases_.clear(); }

  // A brake for each rover that still follows a client's command given over `timeout` s ago.
  RoverCommands TakeLapsed(const v1::Scenario& scenario, double timeout, uint64_t step);

 private:
  struct Lease {
    WallClock::time_point granted;
    uint64_t step = 0;
  };

  std::map<int, Lease> leases_;  // By the rover's index.
};

}  // namespace rodasolo
