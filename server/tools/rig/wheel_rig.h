// One wheel in a soil bin. It sees the soil only through the boundary, as a rover does.
#pragma once

#include <stop_token>
#include <string>

#include "boundary/soil.h"
#include "tools/rig/rig.h"

namespace rodasolo {

// Steady means, in the wheel's own axes.
struct RigReading {
  double sinkage = 0;     // m of the rim below the undisturbed surface.
  double drawbar = 0;     // N along its heading.
  double torque = 0;      // N·m that its motor gives; positive drives forward.
  double side_force = 0;  // N to its left.
  bool steady = false;    // If not, they are the means over the last half of the run.
  bool bottomed = false;  // The soil did not support the load: the hub reached the surface.
};

// Sets the soil up under the name `simulation`. Each run starts at step 0, so another with that
// name needs a higher `epoch`. `rig` must have its defaults filled, as LoadRig does.
absl::StatusOr<RigReading> RunRig(const v1::Rig& rig, const RigPoint& point, Soil& soil,
                                  const std::string& simulation, uint64_t epoch = 0,
                                  const std::stop_token& stop = {});

}  // namespace rodasolo
