// Migrates what release 0.1 saved to the schema. Format 2, from builds between that release and the
// schema, is the same layout with a few more numbers.
#pragma once

#include <string_view>

#include "rodasolo/soil_state/v1/soil_state.pb.h"
#include "soil/saved/envelope.h"

namespace rodasolo {

// That release's prototype soil wrote lines of text after this one, with no envelope.
inline constexpr std::string_view kFormat1PrototypeHeader = "rodasolo.prototype 1";

// Returns false if the body is malformed. Its values are checked later, like those of any state.
bool MigrateFormat1(std::string_view kind, const Envelope& saved, soil_state::v1::SoilState& state);

}  // namespace rodasolo
