// The law of the Godot raycast prototype that this project grew from, faults and all: its normal
// force can pull, its two clamps allow √2 times the friction, and it creeps on a slope.
#pragma once

#include <memory>
#include <optional>

#include "boundary/soil.h"

namespace rodasolo {

struct PrototypeLaw {
  double ray_length = 0;            // m.
  double stiffness = 0;             // N at full compression.
  double damping = 0;               // N·s, times the rate of compression.
  double friction = 0;              // Grip and drive are each at most this times the normal force.
  double drive_force = 0;           // N at full throttle.
  std::optional<double> grip_mass;  // kg. Absent: the mass that the wheel carries.
};

std::unique_ptr<Soil> MakePrototypeSoil(const PrototypeLaw& law);

}  // namespace rodasolo
