// Migrates what release 0.1 saved to the schema. Its layouts are frozen in format1.cc.
#pragma once

#include <string_view>

#include "rodasolo/soil_state/v1/soil_state.pb.h"

namespace rodasolo {

// That release's prototype soil wrote lines of text after this one, with no envelope.
inline constexpr std::string_view kFormat1PrototypeHeader = "rodasolo.prototype 1";

// Returns false if the body is malformed. Its values are checked later, like those of any state.
bool MigrateFormat1(std::string_view kind, std::string_view body, soil_state::v1::SoilState& state);

}  // namespace rodasolo
