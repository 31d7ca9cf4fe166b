#include "tools/check/probe/deviation.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::check {

void Deviation::Add(const Sample& first, const Sample& again) {
  constexpr double kRoundingError = 1e-12;  // Fraction of the load.
  for (size_t i = 0; i < again.size(); ++i) {
    const WheelResult& a = first[i];
    const WheelResult& b = again[i];
    // A torque about a far point must not make a small difference look large.
    const double arm = a.TorqueArm();
    Components change = b.InContactAxes(arm) - a.InContactAxes(arm);
    if (!with_torques_) change.tail<3>().setZero();
    largest_ = std::max({largest_, change.head<3>().norm(), change.tail<3>().norm()});
    if (a.force.isZero(0) && b.force.isZero(0) && change.isZero(0)) continue;

    // Noise grows with the force, which on a viscous soil may be many times the load.
    change /= std::max(load_, (a.force.norm() + b.force.norm()) / 2);
    ++compared_;
    changed_ += change.norm() > kRoundingError ? 1 : 0;
    squares_ += change.cwiseAbs2();
    signed_squares_.col(static_cast<int>(i)) += change.cwiseProduct(change.cwiseAbs());
  }
}

double Deviation::EquivalentNoise() const {
  return compared_ == 0 ? 0 : std::sqrt(squares_.maxCoeff() / (2 * compared_));
}

bool Deviation::LooksRandom() const {
  // The bias is 1 if each component of each wheel changes in one direction only. It is about 0.3
  // for white noise over the 23 answers of a slip probe.
  constexpr double kMaxBias = 0.75;
  return 3 * changed_ > compared_ && signed_squares_.cwiseAbs().sum() < kMaxBias * squares_.sum();
}

}  // namespace rodasolo::check
