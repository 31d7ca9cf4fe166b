#pragma once

#include <cstdint>
#include <map>

#include "rodasolo/v1/scenario.pb.h"
#include "service/call/call.h"
#include "sim/commands/command_kind.h"

namespace rodasolo {

// Tracks when each rover last got a client's command, so that it brakes if the client goes away.
class CommandLeases {
 public:
  // Starts a lease for each rover that the commands address. They apply from `step`.
  void Grant(const v1::Scenario& scenario, const RoverCommands& commands, uint64_t step);

  void Grant(int rover, uint64_t step) { leases_[rover] = {WallClock::now(), step}; }

  // Restarts every lease, so that time spent paused does not count.
  void RenewAll();

  void Clear() { leases_.clear(); }

  // Ends the leases older than `timeout` seconds, and returns a brake command for each rover that
  // is still following the client.
  RoverCommands TakeLapsed(const v1::Scenario& scenario, double timeout, uint64_t step);

 private:
  struct Lease {
    WallClock::time_point granted;
    uint64_t step = 0;
  };

  std::map<int, Lease> leases_;  // By the rover's index.
};

}  // namespace rodasolo
