// How the answers of two runs of the same queries differ, and whether that looks like random noise.
#pragma once

#include "tools/check/bench.h"

namespace rodasolo::check {

class Deviation {
 public:
  // `load` is in newtons. Runs in different places leave the torques out, because a torque about
  // the world's origin differs from place to place, and is another check's to find.
  explicit Deviation(double load, bool with_torques = true)
      : load_(load), with_torques_(with_torques) {}

  // Compares each wheel of `again` with the one at the same index of `first`.
  void Add(const Sample& first, const Sample& again);

  // N; the largest difference between two answers, with a torque taken at the rim.
  double largest() const { return largest_; }

  // The noise in each run that would give these differences, if the two were independent: their
  // root mean square over √2, in the worst component, as a share of the load.
  double EquivalentNoise() const;

  // Noise changes most answers, and in both directions. A trace of an earlier query changes only a
  // few answers, or pushes each wheel's in one direction.
  bool LooksRandom() const;

 private:
  double load_;
  bool with_torques_;
  double largest_ = 0;
  int compared_ = 0;  // Pairs of answers in which either has a force.
  int changed_ = 0;   // Those that differ by more than rounding.
  // With d a difference as a share of the load: the sum of d², and each wheel's sum of d·|d|.
  Components squares_ = Components::Zero();
  Eigen::Matrix<double, 6, kWheels> signed_squares_ = Eigen::Matrix<double, 6, kWheels>::Zero();
};

}  // namespace rodasolo::check
