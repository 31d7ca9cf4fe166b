#include "soil/bekker/tyre.h"

#include <algorithm>
#include <cmath>

#include "boundary/tyre.h"

namespace rodasolo {
namespace {

constexpr double kMaxFlatness = 1e4;  // f / z; it keeps the substitute circle finite.

// The query has no hysteresis, so the damper is the default one.
double DampingOf(const WheelState& wheel) {
  return TyreDamping(*wheel.radial_stiffness, kDefaultHysteresis, wheel.carried_mass);
}

}  // namespace

double SubstituteRadius(double radius, const Penetration& penetration) {
  if (!(penetration.deflection > 0 && penetration.depth > 0)) return radius;
  const double flatness = std::min(penetration.deflection / penetration.depth, kMaxFlatness);
  return radius * Square(std::sqrt(1 + flatness) + std::sqrt(flatness));
}

double DeflectionUnder(const WheelState& wheel, double load) {
  if (!wheel.radial_stiffness) return 0;
  return std::clamp(load / *wheel.radial_stiffness, 0.0, kMaxTyreDeflection * wheel.radius);
}

// By bisection. The soil bears nothing once the deflection has taken up the hub's whole drop.
double BalanceDeflection(const WheelState& wheel, absl::FunctionRef<double(double)> load_at) {
  if (!wheel.radial_stiffness || !(load_at(0) > 0)) return 0;
  double low = 0;
  double high = kMaxTyreDeflection * wheel.radius;
  for (int i = 0; i < 44; ++i) {
    const double middle = (low + high) / 2;
    (load_at(middle) > *wheel.radial_stiffness * middle ? low : high) = middle;
  }
  return high;
}

TyreInSeries::TyreInSeries(const WheelState& wheel, double deflection)
    : stiffness_(deflection < kMaxTyreDeflection * wheel.radius ? *wheel.radial_stiffness : 0),
      damping_(DampingOf(wheel)),
      deflection_(deflection) {}

// The deflection goes from f to f', and the tread sinks by the rest. Both bear the same force:
//   k·f' + c·(f' - f) / h = force + per_speed·(sunk - (f' - f)) / h.
TyreInSeries::TyreInSeries(const WheelState& wheel, const BearingModel::Line& soil, double before,
                           double sunk, double dt)
    : stiffness_(*wheel.radial_stiffness), damping_(DampingOf(wheel)) {
  const double limit = kMaxTyreDeflection * wheel.radius;
  const double balanced = (soil.force * dt + soil.per_speed * (sunk + before) + damping_ * before) /
                          (stiffness_ * dt + damping_ + soil.per_speed);
  deflection_ = std::clamp(balanced, 0.0, limit);
  if (deflection_ > 0) rate_ = (deflection_ - before) / dt;
  if (balanced >= limit) stiffness_ = 0;
}

void TyreInSeries::FollowFloor(double drop, double elastic, double load) {
  if (stiffness_ == 0) return;
  const double kept = std::min(load, stiffness_ * deflection_);
  const double room =
      std::max({0.0, drop - kept / elastic, drop * elastic / (elastic + stiffness_)});
  if (room >= deflection_) return;
  deflection_ = room;
  max_force_ = stiffness_ * room;
}

// Eliminating the tread's speed w from  F = force + per_speed·w = k·f + (k·h + c)·(u - w).
BearingModel::Line TyreInSeries::OnHub(const BearingModel::Line& soil, double dt) const {
  if (stiffness_ == 0) return soil;
  const double own = stiffness_ * dt + damping_;
  const double share = own / (own + soil.per_speed);
  return {std::lerp(stiffness_ * deflection_, soil.force, share), share * soil.per_speed};
}

}  // namespace rodasolo
