#include "soil/bekker/material.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/math.h"

namespace rodasolo {
namespace {

constexpr double kMinGravity = 0.01;  // m/s².

// The integral of (1 - x²)^n over [0, 1].
double ParabolaMean(double n) {
  return std::sqrt(kPi) / 2 * std::tgamma(n + 1) / std::tgamma(n + 1.5);
}

}  // namespace

Material::Material(const BekkerParameters& parameters, double local_gravity)
    : BekkerParameters(parameters),
      gravity(std::max(local_gravity, kMinGravity)),
      // A negative kc only corrects kphi for the width, so it scales with kphi.
      local_kc(kc < 0 ? kc * std::pow(gravity / reference_gravity, gravity_exponent) : kc),
      local_kphi(kphi * std::pow(gravity / reference_gravity, gravity_exponent)),
      tan_friction(std::tan(Radians(friction_angle_deg))),
      passive_root(std::tan(Radians(45 + friction_angle_deg / 2))),
      mean_depth(std::pow(ParabolaMean(n), 1 / n)) {}

absl::Status Material::CheckWidth(double width) const {
  if (Modulus(width) > 0) return absl::OkStatus();
  return Invalid("kc / width + kphi is ", Modulus(width), " at its width of ", width,
                 " m; it must be above 0, so raise kc or kphi, or widen the wheel");
}

}  // namespace rodasolo
