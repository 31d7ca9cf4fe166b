// Measures ripple and noise. Two wheels stand still, so any variation of their force is noise. Two
// travel at constant depth, and what their force varies by beyond the noise is ripple.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr int kTravelSteps = 48;        // The first third take a wheel out of its own footprint.
constexpr double kMinToNote = 0.01;     // Of the load, as a root mean square.
constexpr double kSamplingError = 1.3;  // Three standard errors of a deviation of 64 samples.

// Of the load, as root mean squares: the noise that the checks allow for, and a measurement that is
// too far above that to be a sampling error.
constexpr double kMaxNoise = 0.3;
constexpr double kNoiseOfAFault = 0.45;

// The variance of a series about its least-squares line. A series that only rises or only falls is
// a transient, such as creep or shear that builds up, and has none.
double DetrendedVariance(const Eigen::VectorXd& series) {
  const Eigen::Index n = series.size();
  const Eigen::VectorXd changes = series.tail(n - 1) - series.head(n - 1);
  const double rounding = 1e-9;
  if (changes.minCoeff() > -rounding || changes.maxCoeff() < rounding) return 0;
  const Eigen::VectorXd time = Eigen::VectorXd::LinSpaced(n, -1, 1).normalized();
  const Eigen::VectorXd centred = series.array() - series.mean();
  return (centred - centred.dot(time) * time).squaredNorm() / static_cast<double>(n - 2);
}

// Root mean squares in the worst component, as shares of the wheels' mean normal force.
struct Variation {
  double size = 0;
  double direction = 0;  // What is left once the variation of the normal force is divided out.
};

Variation VariationOf(std::span<const Sample> samples, const std::array<int, 2>& wheels,
                      const Inquiry& inquiry) {
  Components size = Components::Zero();
  Components direction = Components::Zero();
  for (const int wheel : wheels) {
    Eigen::Matrix<double, Eigen::Dynamic, 6> series(samples.size(), 6);
    for (size_t i = 0; i < samples.size(); ++i) {
      const Reading& reading = samples[i][wheel];
      series.row(static_cast<Eigen::Index>(i)) = reading.InContactAxes(reading.TorqueArm());
    }
    // A wheel that bears little, as one in a rut does, must not make a small variation look large.
    const double normal = std::max(series.col(2).mean(), inquiry.load / 2);
    series /= normal;
    for (int c = 0; c < 6; ++c) {
      size[c] += DetrendedVariance(series.col(c)) / 2;
      if (c == 2) continue;
      direction[c] += DetrendedVariance(series.col(c) - series.col(c).mean() * series.col(2)) / 2;
    }
  }
  return {std::sqrt(size.maxCoeff()), std::sqrt(direction.maxCoeff())};
}

std::string Share(double share) { return share < 1e-4 ? "under 0.01%" : Percent(share); }

}  // namespace

absl::Status MeasureVariation(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  RODASOLO_RETURN_IF_ERROR(LowerWheels(bench, inquiry.sinkage));
  const size_t start = bench.trace().size();
  const double z = inquiry.sinkage;
  const double v = GaitSpeed(inquiry.options);
  // One wheel rolls and one drives. Their speeds differ, so that no grid can keep step with both.
  const std::array<Move, kWheels> moves = {{{z, v, v}, {z}, {z, 0.77 * v, v}, {z}}};
  for (int i = 0; i < kTravelSteps; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));

  const auto settled = std::span(bench.trace()).subspan(start + (bench.trace().size() - start) / 3);
  const Variation standing = VariationOf(settled, {1, 3}, inquiry);
  const Variation travelling = VariationOf(settled, {0, 2}, inquiry);
  inquiry.noise = standing.size;
  inquiry.travelling_variation = travelling.size;
  inquiry.direction_variation = std::max(standing.direction, travelling.direction);
  return absl::OkStatus();
}

double Inquiry::Ripple() const {
  // The variances add. Each is an estimate, so a small excess over the noise means nothing.
  if (travelling_variation <= kSamplingError * kSamplingError * noise) return 0;
  return std::sqrt(travelling_variation * travelling_variation - noise * noise);
}

absl::Status JudgeVariation(Inquiry& inquiry) {
  const std::string seen = absl::StrCat(
      "Its force ripples by ", Share(inquiry.Ripple()),
      " of the load as a wheel travels at constant depth, and its noise between equal states is ",
      Share(inquiry.noise), ". Both are root mean squares.");
  if (inquiry.noise > std::max(kNoiseOfAFault, inquiry.options.tolerance)) {
    inquiry.Halt(Topic::kVariation, absl::StrCat("It is too noisy to check. ", seen),
                 absl::StrCat("Bring the noise under ", Percent(kMaxNoise),
                              ": return the mean force over the query's `dt`, not one sample of "
                              "it, or use more particles or cells under the wheel."));
  } else if (std::max(inquiry.Ripple(), inquiry.noise) > kMinToNote) {
    inquiry.report.Note(Topic::kVariation, absl::StrCat(seen, " The other checks allow for them."));
  } else {
    inquiry.report.Pass(Topic::kVariation, seen);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
