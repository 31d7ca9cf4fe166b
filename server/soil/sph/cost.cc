#include "soil/sph/cost.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "soil/sph/defaults.h"
#include "soil/sph/stepping.h"
#include "soil/sph/window.h"

namespace rodasolo::hybrid {
namespace {

constexpr double kMaxParticles = 2e6;
constexpr double kBytesOfParticle = 1000;
constexpr double kMaxWork = 5e8;  // Particle-steps in a query; about a minute of one core.

double CountParticles(std::span<const WheelState> wheels, double dt, const Settings& settings) {
  double particles = 0;
  for (const WheelState& wheel : wheels) {
    WheelState level;
    level.radius = wheel.radius;
    level.width = wheel.width;
    level.grousers = wheel.grousers;
    level.ground.emplace();
    particles += ParticlesIn(WindowFor(level, dt, settings), settings.medium.spacing);
  }
  return particles;
}

}  // namespace

uint64_t BytesNeeded(std::span<const WheelState> wheels, double dt, const Settings& settings) {
  const double particles = CountParticles(wheels, dt, settings);
  return particles <= kMaxParticles ? static_cast<uint64_t>(particles * kBytesOfParticle) : 0;
}

absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings) {
  const double spacing = settings.medium.spacing;
  Medium stiffest = settings.medium;
  stiffest.stiffness = 0;
  for (const WheelState& wheel : wheels) {
    if (spacing > std::min(wheel.radius, wheel.width)) {
      return Invalid("has a spacing of ", spacing, " m, too coarse for a wheel of radius ",
                     wheel.radius, " m and width ", wheel.width, " m; set soil.hybrid.spacing to ",
                     DefaultSpacing(wheel.radius, wheel.width), " or less");
    }
    stiffest.stiffness = std::max(stiffest.stiffness, StiffnessUnder(wheel, settings, gravity));
  }
  const double particles = CountParticles(wheels, dt, settings);
  if (particles > kMaxParticles) {
    return Invalid(absl::StrFormat(
        "would need %.3g particles, and takes at most %.3g; raise soil.hybrid.spacing from %g m, "
        "or lower its depth and margin",
        particles, kMaxParticles, spacing));
  }
  const double substeps = SubstepsFor(stiffest, dt);
  if (particles * substeps > kMaxWork) {
    return Invalid(absl::StrFormat(
        "would need %.3g substeps of %.3g particles for a step of %.3g s, and takes at most %.3g "
        "in all; lower soil.hybrid.stiffness from %g Pa, raise its spacing, or take shorter steps",
        substeps, particles, dt, kMaxWork, stiffest.stiffness));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::hybrid
