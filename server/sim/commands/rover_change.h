#pragma once

#include <span>

#include "absl/status/status.h"
#include "rodasolo/v1/state.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Sets the rovers' states as a client asks. It applies all of the changes, or none.
absl::Status ApplyChanges(const google::protobuf::RepeatedPtrField<v1::RoverChange>& changes,
                          std::span<Rover> rovers);

}  // namespace rodasolo
