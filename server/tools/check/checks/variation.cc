// Measures ripple and noise. Two wheels stand still, so any variation of their force is noise. Two
// travel at constant depth, and what their force varies by beyond the noise is ripple.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr int kTravelSteps = 48;     // The first third take a wheel out of its own footprint.
constexpr double kMinToNote = 0.01;  // Fraction of the load, as a root mean square.

// RMS fractions of the load: the noise that the checks allow for, and a measurement too far above
// that to be a sampling error.
constexpr double kMaxNoise = 0.3;
constexpr double kFaultyNoise = 0.45;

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

// Root mean squares in the worst component, as fractions of the wheels' mean normal force.
struct Variation {
  double size = 0;
  double direction = 0;  // What is left once the variation of the normal force is divided out.
};

Variation VariationOf(std::span<const Sample> samples, const std::array<int, 2>& wheels,
                      const CheckContext& context) {
  Components size = Components::Zero();
  Components direction = Components::Zero();
  for (const int wheel : wheels) {
    Eigen::Matrix<double, Eigen::Dynamic, 6> series(samples.size(), 6);
    for (size_t i = 0; i < samples.size(); ++i) {
      const WheelResult& result = samples[i][wheel];
      series.row(static_cast<Eigen::Index>(i)) = result.InContactAxes(result.TorqueArm());
    }
    // A wheel that bears little, as one in a rut does, must not make a small variation look large.
    const double normal = std::max(series.col(2).mean(), context.load / 2);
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

absl::Status MeasureVariation(CheckContext& context) {
  Prober& prober = context.prober;
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  RODASOLO_RETURN_IF_ERROR(LowerWheels(prober, context.sinkage));
  const size_t start = prober.trace().size();
  const double z = context.sinkage;
  const double v = ProbeSpeed(context.options);
  // One wheel rolls and one drives. Their speeds differ, so that no grid can alias with both.
  const std::array<ProbeStep, kWheels> motions = {{{z, v, v}, {z}, {z, 0.77 * v, v}, {z}}};
  for (int i = 0; i < kTravelSteps; ++i) RODASOLO_RETURN_IF_ERROR(prober.Step(motions));

  const auto settled =
      std::span(prober.trace()).subspan(start + (prober.trace().size() - start) / 3);
  const Variation standing = VariationOf(settled, {1, 3}, context);
  const Variation travelling = VariationOf(settled, {0, 2}, context);
  context.noise = standing.size;
  context.travelling_variation = travelling.size;
  context.direction_variation = std::max(standing.direction, travelling.direction);
  return absl::OkStatus();
}

absl::Status ReportVariation(CheckContext& context) {
  const std::string text = absl::StrCat(
      "Its force ripples by ", Share(context.Ripple()),
      " of the load as a wheel travels at constant depth, and its noise between equal states is ",
      Share(context.noise), ". Both are root mean squares.");
  if (context.noise > std::max(kFaultyNoise, context.options.tolerance)) {
    context.Halt(Topic::kVariation, absl::StrCat("It is too noisy to check. ", text),
                 absl::StrCat("Bring the noise under ", Percent(kMaxNoise),
                              ": return the mean force over the query's `dt`, not one sample of "
                              "it, or use more particles or cells under the wheel."));
  } else if (std::max(context.Ripple(), context.noise) > kMinToNote) {
    context.report.Note(Topic::kVariation, absl::StrCat(text, " The other checks allow for them."));
  } else {
    context.report.Pass(Topic::kVariation, text);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
