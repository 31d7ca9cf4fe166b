#pragma once

#include <cstdint>
#include <span>

#include "vehicle/rover.h"

namespace rodasolo {

// As RecordingEntry.state_hash defines it.
uint64_t HashRovers(std::span<const Rover> rovers);

}  // namespace rodasolo
