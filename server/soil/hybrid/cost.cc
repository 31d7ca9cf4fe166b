#include "soil/hybrid/cost.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "contact/confinement.h"
#include "contact/status.h"
#include "soil/hybrid/defaults.h"
#include "soil/hybrid/stepping.h"
#include "soil/hybrid/window.h"

namespace rodasolo::hybrid {
namespace {

constexpr double kMostParticles = 2e6;
constexpr double kBytesOfParticle = 1000;
constexpr double kMostWork = 5e8;  // Particle-steps in a query; about a minute of one core.

}  // namespace

absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings) {
  const double spacing = settings.medium.spacing;
  double particles = 0;
  Medium stiffest = settings.medium;
  stiffest.stiffness = 0;
  for (const WheelState& wheel : wheels) {
    if (spacing > std::min(wheel.radius, wheel.width)) {
      return Invalid("has a spacing of ", spacing, " m, too coarse for a wheel of radius ",
                     wheel.radius, " m and width ", wheel.width, " m; set soil.hybrid.spacing to ",
                     DefaultSpacing(wheel.radius, wheel.width), " or less");
    }
    WheelState level;
    level.radius = wheel.radius;
    level.width = wheel.width;
    level.grousers = wheel.grousers;
    level.ground.emplace();
    particles += ParticlesIn(WindowFor(level, dt, settings), spacing);
    stiffest.stiffness = std::max(stiffest.stiffness, StiffnessUnder(wheel, settings, gravity));
  }
  if (particles > kMostParticles) {
    return Invalid(absl::StrFormat(
        "would need %.3g particles, and takes at most %.3g; raise soil.hybrid.spacing from %g m, "
        "or lower its depth and margin",
        particles, kMostParticles, spacing));
  }
  RODASOLO_RETURN_IF_ERROR(
      Confinement::CheckMemory(static_cast<uint64_t>(particles * kBytesOfParticle)));
  const double substeps = SubstepsFor(stiffest, dt);
  if (particles * substeps > kMostWork) {
    return Invalid(absl::StrFormat(
        "would need %.3g substeps of %.3g particles for a step of %.3g s, and takes at most %.3g "
        "in all; lower soil.hybrid.stiffness from %g Pa, raise its spacing, or take shorter steps",
        substeps, particles, dt, kMostWork, stiffest.stiffness));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::hybrid
