// The built-in rovers: the files of presets/, compiled in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

std::vector<std::string> RoverPresetNames();

// As its file has it, with `every_wheel` still to apply. The error continues "...preset ".
absl::StatusOr<v1::Rover> RoverPreset(const std::string& name);

// The same without a copy. Returns null if there is none of that name.
const v1::Rover* FindRoverPreset(std::string_view name);

}  // namespace rodasolo
