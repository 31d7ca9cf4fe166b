// A wheel in steady motion on fresh soil.
#pragma once

#include <optional>

#include "boundary/contact_result.h"
#include "soil/bekker/arc.h"

namespace rodasolo {

// The plane that a wheel sinks into.
struct ContactPlane {
  ContactFrame frame;
  double sinkage = 0;  // m of the rim below the undisturbed surface, at mid-width.
  Vec3 velocity;       // m/s, of the surface.

  // The downhill direction in (heading, side) axes. Its length is the slope's tangent.
  Vec2 Downhill() const {
    return Vec2(frame.heading.z(), frame.side.z()) / -std::max(frame.normal.z(), 1e-3);
  }
};

// The wheel must have a `ground`. Several planes are blended by the squared depth in each, so the
// footprint is counted once and does not jump when the nearest plane changes.
ContactPlane ContactPlaneOf(const WheelState& wheel);

struct DepthSearch {
  double load;       // N.
  double guess;      // m.
  double max_depth;  // m; the result if the load is not reached even there.
  double exponent;   // An estimate of m in load ∝ depth^m.
  double tolerance;  // Relative error in the load.
};

// Solves normal_at(depth) = load for the depth, in m. The load is nearly a power of the depth, so
// the secant method on their logarithms converges in a few iterations.
template <typename NormalAt>
double SolveDepth(const DepthSearch& search, NormalAt normal_at) {
  const double max_depth = std::log(search.max_depth);
  double depth = std::min(max_depth, std::log(search.guess));
  double slope = search.exponent;
  double last_depth = 0;
  double last_error = 0;
  for (int iteration = 0; iteration < 60; ++iteration) {
    const double error = std::log(search.load / std::max(normal_at(std::exp(depth)), 1e-300));
    if (std::abs(error) < search.tolerance) break;
    if (iteration > 0) slope = std::clamp((last_error - error) / (depth - last_depth), 0.2, 5.0);
    last_depth = depth;
    last_error = error;
    depth = std::min(max_depth, depth + std::clamp(error / slope, -2.0, 0.7));
    if (depth == last_depth) break;
  }
  return std::exp(depth);
}

// The forces on the wheel in N, in the axes of its contact.
struct SteadyLoads {
  double normal = 0;
  double traction = 0;  // Tangent to the grousers' tips.
  double drawbar = 0;   // Along the heading.
  double side = 0;
  double twist = 0;  // N·m about heading × axle.
};

// The loads are continuous through zero speed. A wheel at rest still bears on one arc only, or it
// would rise out of its rut at every stop. `downhill` is as in ContactPlane, and `deflection` as in
// Penetration.
SteadyLoads LoadsAtDepth(const Material& soil, const WheelState& wheel, double sinkage,
                         const WheelSpeeds& speeds, const Vec2& downhill = Vec2::Zero(),
                         double deflection = 0);

// The sinkage (m) at which the normal force equals `load`; at most the wheel's radius.
double SinkageUnder(const Material& soil, const WheelState& wheel, double load,
                    const WheelSpeeds& speeds, const Vec2& downhill = Vec2::Zero());

void SetWrench(const WheelState& wheel, const ContactFrame& frame, const SteadyLoads& loads,
               ContactResult& contact);

// The wheel must have a `ground`.
void SteadyContact(const Material& soil, const WheelState& wheel, ContactResult& contact);

// Returns the Coulomb coefficient, tan φ + c / σ, if the wheel would sink only by microns. It then
// gets a rigid contact: the soft one tends to the same forces, but would keep losing contact. A
// soil with a fixed shear modulus keeps the textbook's curve, and is never hard.
std::optional<double> HardGroundFriction(const Material& soil, const WheelState& wheel);

}  // namespace rodasolo
