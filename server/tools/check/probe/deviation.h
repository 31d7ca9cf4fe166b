// How the answers of two runs of the same queries differ, and whether that looks like random noise.
#pragma once

#include "tools/check/probe/prober.h"

namespace rodasolo::check {

class Deviation {
 public:
  // `load` is in newtons. Leave out torques for runs in different places: a torque wrongly taken
  // about the origin varies with place, and the torque check reports that.
  explicit Deviation(double load, bool with_torques = true)
      : load_(load), with_torques_(with_torques) {}

  // Compares each wheel of `again` with the one at the same index of `first`.
  void Add(const Sample& first, const Sample& again);

  // N; the largest difference between two answers, with a torque taken at the rim.
  double largest() const { return largest_; }

  // The noise in each run that would give these differences, if the two were independent: their
  // root mean square over √2, in the worst component, as a fraction of the load.
  double EquivalentNoise() const;

  // Noise changes most answers, in both directions. Memory of an earlier query changes only a few,
  // or changes each wheel's in one direction.
  bool LooksRandom() const;

 private:
  double load_;
  bool with_torques_;
  double largest_ = 0;
  int compared_ = 0;  // Pairs of answers in which either has a force.
  int changed_ = 0;   // Those that differ by more than rounding.
  // With d a difference as a fraction of the load: the sum of d², and each wheel's sum of d·|d|.
  Components squares_ = Components::Zero();
  Eigen::Matrix<double, 6, kWheels> signed_squares_ = Eigen::Matrix<double, 6, kWheels>::Zero();
};

}  // namespace rodasolo::check
