#include "tools/rig/steady_detector.h"

#include <span>

namespace rodasolo {
namespace {

// A soil with no memory is steady as soon as the wheel has sunk, however slowly it rolls.
constexpr double kUnchanged = 1e-12;
constexpr int kMinUnchanged = 30;

RunSample MeanOf(std::span<const RunSample> samples) {
  RunSample sum = RunSample::Zero();
  for (const RunSample& sample : samples) sum += sample;
  return sum / static_cast<double>(samples.size());
}

// Whether the two halves differ by no more than their scatter explains. The scatter is taken from
// successive differences, which a trend hardly adds to: their mean square is twice the variance.
bool HasNoTrend(std::span<const RunSample> means, double tolerance) {
  constexpr size_t kMinWindows = 8;
  constexpr double kStandardErrors = 4;
  if (means.size() < kMinWindows) return false;
  const auto count = static_cast<double>(means.size());
  RunSample variance = RunSample::Zero();
  for (size_t i = 1; i < means.size(); ++i) {
    variance += (means[i] - means[i - 1]).cwiseAbs2() / (2 * (count - 1));
  }
  const size_t half = means.size() / 2;
  const RunSample shift = MeanOf(means.last(half)) - MeanOf(means.first(half));
  const RunSample standard_error = (4 / count * variance).cwiseSqrt();
  return (shift.cwiseAbs() - kStandardErrors * standard_error).maxCoeff() < tolerance;
}

}  // namespace

bool SteadyDetector::Add(const RunSample& sample) {
  unchanged_ = (sample - value_).lpNorm<Eigen::Infinity>() < kUnchanged ? unchanged_ + 1 : 0;
  value_ = sample;
  steady_ = unchanged_ >= kMinUnchanged;
  if (steady_) return true;

  sum_ += sample;
  if (++count_ < window_) return false;
  means_.emplace_back(sum_ / static_cast<double>(count_));
  sum_.setZero();
  count_ = 0;
  const size_t done = means_.size();
  steady_ =
      done >= 3 && (means_[done - 1] - means_[done - 2]).lpNorm<Eigen::Infinity>() < tolerance_;
  if (!steady_ && std::ssize(means_) < max_windows_) return false;

  const auto last = std::span(means_).subspan(steady_ ? done - 1 : done / 2);
  value_ = MeanOf(last);
  steady_ = steady_ || HasNoTrend(last, tolerance_);
  return true;
}

}  // namespace rodasolo
