// The one call across the boundary: asks the soil about some wheels, and checks its answer.
#pragma once

#include <span>
#include <vector>

#include "boundary/soil.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Replaces `contacts` with the answer, sorted by wheel. An error names the soil and the wheel.
absl::Status QuerySoil(Soil& soil, const ContactQuery& query, std::span<const Rover> rovers,
                       std::vector<ContactResult>& contacts);

WheelShape ShapeOf(const std::string& rover, const WheelModel& wheel, uint32_t id);

}  // namespace rodasolo
