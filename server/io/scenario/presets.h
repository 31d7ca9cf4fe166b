// The built-in rovers: the files of presets/, compiled in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

std::vector<std::string> RoverPresetNames();

// Returns null if no preset has that name. Its `every_wheel` is not yet applied.
const v1::Rover* FindRoverPreset(std::string_view name);

}  // namespace rodasolo
