// Warnings of what is legal in a rover's description, but is probably a mistake.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rodasolo/v1/scenario.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// One for each kind of mistake, however many rovers share it. `rovers` are the scenario's, as they
// were built and before they are placed.
std::vector<std::string> RoverWarnings(const v1::Scenario& scenario, std::span<Rover> rovers);

}  // namespace rodasolo
