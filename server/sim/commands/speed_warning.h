// Tells the user when a motor's top speed, which may be a default, limits a command.
#pragma once

#include <optional>
#include <string>

#include "sim/commands/checked_command.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

// Returns a warning if `orders`, the command at `path`, asks a motor for more than its top speed.
std::optional<std::string> TopSpeedWarning(const RoverModel& model, const CheckedCommand& orders,
                                           const std::string& path);

}  // namespace rodasolo
