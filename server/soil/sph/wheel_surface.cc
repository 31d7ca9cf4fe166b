#include "soil/sph/wheel_surface.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {
namespace {

// In spacings. With fewer particles around it, a plate acts as a bump that the wheel must roll
// over, and predicts measured pull worse than the subgrid model does.
constexpr double kMinPlateHeight = 2;
constexpr double kMinPlatePitch = 3;

InterfaceStrength SmoothStrength(const Settings& settings) {
  if (settings.wheel_friction) return {*settings.wheel_friction, *settings.wheel_friction};
  const Medium& medium = settings.medium;
  const double ratio = settings.interface_ratio;
  return {ratio * medium.friction, ratio * medium.ResidualFriction(),
          ratio * medium.ResidualCohesion()};
}

// Of a surface with this fraction of it covered by soil.
InterfaceStrength Covered(const InterfaceStrength& bare, const Medium& medium, double coverage) {
  const auto mix = [&](double own, double soil) {
    return std::lerp(own, std::max(own, soil), coverage);
  };
  return {mix(bare.friction, medium.friction),
          mix(bare.residual_friction, medium.ResidualFriction()),
          mix(bare.adhesion, medium.ResidualCohesion())};
}

}  // namespace

// A grouser of height h traps a passive Rankine wedge of length h tan(45° + φ/2) ahead of it. So
// grousers at a pitch p cover this fraction of the rim with soil, which shears against soil:
//   coverage = min(1, h tan(45° + φ/2) / p)
// The trapped soil is a layer of mean thickness coverage × h that moves with the rim. A layer of
// particles, one spacing s thick, has the same volume flux at coverage × h / s of the rim's speed.
// That flux is what digs a slipping wheel in.
WheelSurface SurfaceOf(const WheelState& wheel, const Settings& settings) {
  const Medium& medium = settings.medium;
  const InterfaceStrength smooth = SmoothStrength(settings);
  WheelSurface surface{.smooth = smooth, .rim = smooth};
  if (wheel.grousers.count > 0) {
    const double height = wheel.grousers.height;
    const double pitch = 2 * kPi * wheel.radius / wheel.grousers.count;
    if (height >= kMinPlateHeight * medium.spacing && pitch >= kMinPlatePitch * medium.spacing) {
      surface.plates = wheel.grousers.count;
    } else {
      const double wedge = height * (medium.friction + std::sqrt(1 + Square(medium.friction)));
      const double coverage = std::min(1.0, wedge / pitch);
      surface.rim = Covered(smooth, medium, coverage);
      surface.entrainment = std::min(1.0, coverage * height / medium.spacing);
    }
  }
  // A coefficient that the scenario gives holds in every direction.
  surface.sideways = settings.wheel_friction ? surface.rim : Covered(smooth, medium, 1);
  return surface;
}

}  // namespace rodasolo::hybrid
