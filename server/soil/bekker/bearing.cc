#include "soil/bekker/bearing.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// A rigid-plastic soil resists only where the rim moves into it. With a linear pressure, a path
// that descends at this share of the entry angle doubles the load, and one that climbs sheds it.
constexpr double kPathSlope = 2.0 / 3;
constexpr double kMinDepth = 1e-7;    // Radii; the stiffness is evaluated no shallower.
constexpr double kTinyForce = 1e-30;  // N.

}  // namespace

BearingModel::BearingModel(const Material& soil, const WheelState& wheel,
                           const Penetration& penetration, double rolling, double feed_speed,
                           double step_sinkage)
    : standing_(BothArcs(soil, wheel, penetration)),
      feed_speed_(feed_speed),
      slope_(kPathSlope * HalfChord(wheel.radius, penetration.depth) / wheel.radius) {
  // At first contact the tangent stiffness is near zero, so it is evaluated at mid-step.
  Penetration ahead = penetration;
  StandingLoad there = standing_;
  if (step_sinkage > 0.05 * penetration.depth || penetration.depth < kMinDepth * wheel.radius) {
    ahead.depth = std::max(penetration.depth + step_sinkage / 2, kMinDepth * wheel.radius);
    there = BothArcs(soil, wheel, ahead);
    standing_.stiffness = there.stiffness;
  }
  elastic_ = std::max({soil.unloading_ratio * there.load / (ahead.compaction + ahead.depth),
                       standing_.stiffness, kTinyForce});
  // On hard soil the elastic spring limits the load.
  rolling_ = std::min(rolling, elastic_ * penetration.depth);
  standing_.load = std::max(standing_.load, rolling_);

  mass_ = wheel.carried_mass > 0 ? wheel.carried_mass : there.load / soil.gravity;
  viscosity_ = 2 * soil.damping_ratio * std::sqrt(standing_.stiffness * mass_) + kTinyForce;
  lag_ = std::sqrt(mass_ / elastic_);
}

double BearingModel::RollWeight(double load, double dt) const {
  return elastic_ * slope_ * feed_speed_ * (dt + lag_) / std::max({load, rolling_, kTinyForce});
}

double BearingModel::YieldWeight(double dt) const { return elastic_ * (dt + lag_) / viscosity_; }

bool BearingModel::WillYield(double load, double speed, double dt) const {
  if (speed > 0) speed *= KeptSpeed(StepLine(load, dt, false), dt);
  const double roll = RollWeight(load, dt);
  return load + elastic_ * (dt + lag_) * speed + roll * rolling_ >= (1 + roll) * standing_.load;
}

BearingModel::Line BearingModel::StepLine(double load, double dt, bool yields) const {
  const double roll = RollWeight(load, dt);
  const double yield = yields ? YieldWeight(dt) : 0;
  const double rolling_share = rolling_ / std::max(standing_.load, kTinyForce);
  const double hardening = standing_.stiffness * (roll * rolling_share + yield);
  const double weights = 1 + roll + yield;
  return {(load + roll * rolling_ + yield * standing_.load) / weights,
          (elastic_ * (dt + lag_) + hardening * dt) / weights};
}

double BearingModel::SpringLoad(double load, double force, double dt) const {
  return load + (force - load) * dt / (dt + lag_);
}

}  // namespace rodasolo
