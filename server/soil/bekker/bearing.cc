#include "soil/bekker/bearing.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// A rigid-plastic bed bears where the rim moves into it. With a linear pressure, a path that falls
// by this share of the entry angle would double the load, and one that rises by it would shed all.
constexpr double kPathSlope = 2.0 / 3;
constexpr double kMinDepth = 1e-7;    // Radii; stiffness is taken no nearer to the surface.
constexpr double kTinyForce = 1e-30;  // N.

}  // namespace

Bearing::Bearing(const Material& soil, const WheelState& wheel, const Bite& bite, double rolling,
                 double pace, double plunge)
    : standing_(BothArcs(soil, wheel, bite)),
      pace_(pace),
      slope_(kPathSlope * HalfChord(wheel.radius, bite.depth) / wheel.radius) {
  // At first touch the tangent says nothing of the step to come.
  Bite ahead = bite;
  Standing there = standing_;
  if (plunge > 0.05 * bite.depth || bite.depth < kMinDepth * wheel.radius) {
    ahead.depth = std::max(bite.depth + plunge / 2, kMinDepth * wheel.radius);
    there = BothArcs(soil, wheel, ahead);
    standing_.stiffness = there.stiffness;
  }
  elastic_ = std::max({soil.unloading_ratio * there.load / (ahead.compaction + ahead.depth),
                       standing_.stiffness, kTinyForce});
  // On a floor that is hard enough, a wheel only bends the spring.
  rolling_ = std::min(rolling, elastic_ * bite.depth);
  standing_.load = std::max(standing_.load, rolling_);

  mass_ = wheel.carried_mass > 0 ? wheel.carried_mass : there.load / soil.gravity;
  viscosity_ = 2 * soil.damping_ratio * std::sqrt(standing_.stiffness * mass_) + kTinyForce;
  lag_ = std::sqrt(mass_ / elastic_);
}

double Bearing::RollWeight(double load, double dt) const {
  return elastic_ * slope_ * pace_ * (dt + lag_) / std::max({load, rolling_, kTinyForce});
}

double Bearing::YieldWeight(double dt) const { return elastic_ * (dt + lag_) / viscosity_; }

bool Bearing::WillYield(double load, double speed, double dt) const {
  if (speed > 0) speed *= Kept(Ahead(load, dt, false), dt);
  const double roll = RollWeight(load, dt);
  return load + elastic_ * (dt + lag_) * speed + roll * rolling_ >= (1 + roll) * standing_.load;
}

Bearing::Line Bearing::Ahead(double load, double dt, bool yields) const {
  const double roll = RollWeight(load, dt);
  const double yield = yields ? YieldWeight(dt) : 0;
  const double rolling_share = rolling_ / std::max(standing_.load, kTinyForce);
  const double hardening = standing_.stiffness * (roll * rolling_share + yield);
  const double weights = 1 + roll + yield;
  return {(load + roll * rolling_ + yield * standing_.load) / weights,
          (elastic_ * (dt + lag_) + hardening * dt) / weights};
}

double Bearing::SpringLoad(double load, double force, double dt) const {
  return load + (force - load) * dt / (dt + lag_);
}

}  // namespace rodasolo
