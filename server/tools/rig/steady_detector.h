// Detects and averages a run's steady state.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

namespace rodasolo {

// Each number is on a scale of about 1, so that one tolerance serves.
using RunSample = Eigen::Matrix<double, 6, 1>;

class SteadyDetector {
 public:
  // Compares the means of successive windows of `window` samples, up to `max_windows` of them.
  // A run that has scatter but no trend by then, as on a soil with ripple, is steady too.
  SteadyDetector(int64_t window, int64_t max_windows, double tolerance)
      : window_(window), max_windows_(max_windows), tolerance_(tolerance) {}

  // Returns whether the run is over.
  bool Add(const RunSample& sample);

  bool steady() const { return steady_; }
  // The mean over the last window, if two agreed; or else over the last half of the run.
  const RunSample& value() const { return value_; }

 private:
  int64_t window_;
  int64_t max_windows_;
  double tolerance_;
  std::vector<RunSample> means_;
  RunSample sum_ = RunSample::Zero();
  int64_t count_ = 0;
  int unchanged_ = 0;  // Samples in a row.
  RunSample value_ = RunSample::Zero();
  bool steady_ = false;
};

}  // namespace rodasolo
