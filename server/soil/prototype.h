// The force law of a Godot raycast vehicle. With x the ray's compression and v the side speed:
//   N = stiffness x + damping dx/dt,   side = clamp(−m v / dt, ±μ N),   drive = clamp(F, ±μ N)
// Its faults are kept on purpose: N can be negative, the total can reach √2 μ N, and it creeps.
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
