// The built-in rovers, which are the files of presets/, and the names of soils' presets.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rodasolo/v1/rover.pb.h"
#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

// The `preset` of a rover that has only its own parts. It is not among RoverPresetNames.
inline constexpr const char* kNoPreset = "none";

std::vector<std::string> RoverPresetNames();

// Returns null if no preset has that name. Its `every_wheel` is not yet applied.
const v1::Rover* FindRoverPreset(std::string_view name);

// Which preset a scenario's soil starts from.
std::string PresetNameOf(const v1::BekkerSoil& soil);

// Empty for a kind of soil that has no presets.
std::string PresetNameOf(const v1::Soil& soil);

}  // namespace rodasolo
