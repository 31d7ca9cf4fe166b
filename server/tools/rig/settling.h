// Decides when a run has reached its steady state, and what that is.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

namespace rodasolo {

class Settling {
 public:
  // Each number is on a scale of about 1, so that one tolerance serves.
  using Sample = Eigen::Matrix<double, 6, 1>;

  // It compares the means of stretches of `stretch` samples, and stops after `most_stretches`.
  // A run that only scatters by then, as on a soil that ripples, is steady too.
  Settling(int64_t stretch, int64_t most_stretches, double tolerance)
      : stretch_(stretch), most_stretches_(most_stretches), tolerance_(tolerance) {}

  // Returns whether the run is over.
  bool Add(const Sample& sample);

  bool steady() const { return steady_; }
  // The mean over the last stretch, if two agreed; or else over the last half of the run.
  const Sample& value() const { return value_; }

 private:
  int64_t stretch_;
  int64_t most_stretches_;
  double tolerance_;
  std::vector<Sample> means_;
  Sample sum_ = Sample::Zero();
  int64_t count_ = 0;
  int unchanged_ = 0;  // Samples in a row.
  Sample value_ = Sample::Zero();
  bool steady_ = false;
};

}  // namespace rodasolo
