// The belts of a tracked rover. Each is a chain of convex spans, one between each two wheels.

#pragma once

#include "vehicle/rover_model.h"

namespace rodasolo {

// Appends the spans to the model's colliders, which start with its wheels.
void AddBelts(const BeltCleats& cleats, RoverModel& model);

}  // namespace rodasolo
