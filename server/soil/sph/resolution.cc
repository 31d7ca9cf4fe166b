#include "soil/sph/resolution.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "soil/sph/coupling/bodies.h"
#include "soil/sph/stepping.h"
#include "soil/sph/window.h"

namespace rodasolo::sph {
namespace {

constexpr double kSpacingsPerRadius = 6;
constexpr double kMinSpacingsPerWidth = 4;
constexpr double kSpacingsPerBody = 6;
constexpr double kMaxSpacingsPerBody = 48;
constexpr double kMinBodySpacing = 0.001;  // m.

// Young's modulus over the stress scale. It keeps the elastic sinkage to a few percent of the
// radius. Real sand is stiffer, but the number of substeps grows with the square root.
constexpr double kStiffnessRatio = 40;
// The load over ρ g r² b that is assumed for a wheel whose carried mass is not given.
constexpr double kTypicalLoadRatio = 2;
// m/s². In weaker gravity the motors set the stresses, and not the weight.
constexpr double kMinScaleGravity = 1;

// The coupling step over √(radius / gravity). A free wheel falls a tenth of its radius in it.
constexpr double kCouplingStepRatio = 0.32;

constexpr double kMaxParticles = 2e6;
constexpr double kBytesPerParticle = 1000;
constexpr double kMaxWork = 5e8;  // Particle-steps in a query; about a minute of one core.

double CountParticles(const Window& window, double spacing) {
  return 4 * window.half.prod() / Square(spacing) * window.layers;
}

// Every collider of every rover, and the largest loose bodies, each a third of its height deep.
double CountParticles(const Colliders& colliders, double dt, const Settings& settings) {
  double particles = 0;
  std::vector<double> loose;
  for (const auto& [id, collider] : colliders) {
    const double sunk = collider.shape.bounds.sizes().z() / 3;
    const Window window =
        WindowFor(collider, {}, {.distance = -sunk, .sunk = sunk}, sunk, dt, settings);
    (collider.is_loose ? loose.emplace_back() : particles) +=
        CountParticles(window, settings.continuum.spacing);
  }
  std::ranges::sort(loose, std::greater());
  loose.resize(kMaxLooseWindows);
  for (const double count : loose) particles += count;
  return particles;
}

double CountParticles(std::span<const WheelState> wheels, double dt, const Settings& settings) {
  double particles = 0;
  for (const WheelState& wheel : wheels) {
    WheelState level;
    level.radius = wheel.radius;
    level.width = wheel.width;
    level.grousers = wheel.grousers;
    level.ground.emplace();
    particles += CountParticles(WindowFor(level, dt, settings), settings.continuum.spacing);
  }
  return particles;
}

}  // namespace

double ScaleGravity(double gravity) { return std::max(gravity, kMinScaleGravity); }

// It resolves the rovers' narrowest collider, or with no rover the narrowest loose body, unless the
// longest would then be too costly.
double DefaultSpacing(const Colliders& colliders) {
  const bool has_rover =
      std::ranges::any_of(colliders, [](const auto& entry) { return !entry.second.is_loose; });
  double narrowest = kInfinity;
  double longest = 0;
  for (const auto& [id, collider] : colliders) {
    if (has_rover && collider.is_loose) continue;
    narrowest = std::min(narrowest, collider.extents[1]);
    longest = std::max(longest, collider.extents[0]);
  }
  return std::max({narrowest / kSpacingsPerBody, longest / kMaxSpacingsPerBody, kMinBodySpacing});
}

double DefaultSpacing(double radius, double width) {
  const double across = std::ceil(kSpacingsPerRadius * width / radius - 1e-9);
  return width / std::max(kMinSpacingsPerWidth, across);
}

// E = k (W / (r b) + ρ g r): the wheel's nominal pressure plus the overburden one radius down.
double StiffnessUnder(const WheelState& wheel, const Settings& settings, double gravity) {
  if (!settings.scales_stiffness) return settings.continuum.stiffness;
  const double overburden = settings.continuum.density * wheel.radius;  // kg/m².
  const double pressure = wheel.carried_mass > 0 ? wheel.carried_mass / (wheel.radius * wheel.width)
                                                 : kTypicalLoadRatio * overburden;
  return kStiffnessRatio * (pressure + overburden) * ScaleGravity(gravity);
}

// The same law, with the link's largest faces for r b, and half the body's width for r.
double StiffnessUnder(const Collider& collider, double mass, const Settings& settings,
                      double gravity) {
  if (!settings.scales_stiffness) return settings.continuum.stiffness;
  const double least = kMinSpacingsPerWidth * settings.continuum.spacing;
  const double overburden = settings.continuum.density * std::max(collider.extents[1] / 2, least);
  const double pressure = mass > 0 ? mass / std::max(collider.link_area, Square(least))
                                   : kTypicalLoadRatio * overburden;
  return kStiffnessRatio * (pressure + overburden) * ScaleGravity(gravity);
}

double MaxCouplingStep(double radius, double gravity) {
  return kCouplingStepRatio * std::sqrt(radius / ScaleGravity(gravity));
}

uint64_t BytesNeeded(std::span<const WheelState> wheels, const Colliders& colliders, double dt,
                     const Settings& settings) {
  const double particles = CountParticles(wheels, dt, settings);
  if (particles > kMaxParticles) return 0;
  const double all = particles + CountParticles(colliders, dt, settings);
  return static_cast<uint64_t>(std::min(kMaxParticles, all) * kBytesPerParticle);
}

absl::Status CheckCost(std::span<const WindowRequest> requests, double spacing) {
  if (std::ranges::none_of(requests, &WindowRequest::is_body)) return absl::OkStatus();
  double particles = 0;
  for (const WindowRequest& request : requests)
    particles += CountParticles(request.window, spacing);
  if (particles <= kMaxParticles) return absl::OkStatus();
  return Invalid(absl::StrFormat(
      "would need %.3g particles for the wheels and bodies that touch it, and takes at most %.3g; "
      "raise soil.hybrid.spacing from %g m",
      particles, kMaxParticles, spacing));
}

absl::Status CheckCost(std::span<const WheelState> wheels, double dt, double gravity,
                       const Settings& settings) {
  const double spacing = settings.continuum.spacing;
  Continuum stiffest = settings.continuum;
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

}  // namespace rodasolo::sph
