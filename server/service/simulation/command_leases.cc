#include "service/simulation/command_leases.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Whether one of the rover's scripted commands starts in the steps (from, to].
bool ScriptTookOver(const v1::Rover& rover, double rate, uint64_t from, uint64_t to) {
  return std::ranges::any_of(rover.commands(), [&](const v1::Command& command) {
    const double start = std::ceil(command.time() * rate - 1e-6);
    return start > static_cast<double>(from) && start <= static_cast<double>(to);
  });
}

}  // namespace

void CommandLeases::Grant(const v1::Scenario& scenario, const RoverCommands& commands,
                          uint64_t step) {
  for (const v1::RoverCommand& command : commands) {
    for (int i = 0; i < scenario.rovers_size(); ++i) {
      if (command.rover().empty() || command.rover() == scenario.rovers(i).name()) Grant(i, step);
    }
  }
}

void CommandLeases::RenewAll() {
  for (auto& [rover, lease] : leases_) lease.granted = WallClock::now();
}

RoverCommands CommandLeases::TakeLapsed(const v1::Scenario& scenario, double timeout,
                                        uint64_t step) {
  RoverCommands brakes;
  std::erase_if(leases_, [&](const auto& entry) {
    const auto& [index, lease] = entry;
    // A command applies for at least one step, however slow the pacing.
    if (step == lease.step || SecondsSince(lease.granted) < timeout) return false;
    const v1::Rover& rover = scenario.rovers(index);
    if (!ScriptTookOver(rover, scenario.rate(), lease.step, step)) {
      v1::RoverCommand& brake = *brakes.Add();
      brake.set_rover(rover.name());
      brake.mutable_command()->set_brake(1);
    }
    return true;
  });
  return brakes;
}

}  // namespace rodasolo
