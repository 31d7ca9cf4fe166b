#pragma once

#include <cstdint>

#include "rodasolo/v1/command.pb.h"

namespace rodasolo {

using RoverCommands = google::protobuf::RepeatedPtrField<v1::RoverCommand>;

// A temporary command holds like a standing one, but Simulation::HandBack undoes it.
enum class CommandKind : uint8_t { kStanding, kTemporary };

}  // namespace rodasolo
