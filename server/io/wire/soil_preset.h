// Which preset a scenario's soil starts from.
#pragma once

#include <string>

#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

std::string PresetNameOf(const v1::BekkerSoil& soil);

// Empty for a kind of soil that has no presets.
std::string PresetNameOf(const v1::Soil& soil);

}  // namespace rodasolo
