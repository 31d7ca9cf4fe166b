// Fits a soft soil to a whole rover's slip against slope.
//
// A simulation is too slow for the inner loop, so the fit uses a surrogate: steady wheels, each
// under the mean load. A few full simulations then correct it for what it omits, such as load
// transfer and ruts. Every reported error is that of the full simulation.
#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "io/builtin_soils/soils.h"
#include "soil/bekker/steady.h"
#include "tools/rig/calibration/calibration.h"
#include "tools/rig/slope.h"

namespace rodasolo {
namespace {

constexpr double kSlopeBin = 0.5;            // Degrees; rows within one bin are repeats.
constexpr double kExpectedPullError = 0.01;  // Fraction of the load; about 0.6° of slope.
constexpr double kPoorSlipFit = 0.1;
constexpr int kCorrections = 2;

// The mean of the rows at one slope.
struct SlopeBin {
  double slope_deg = 0;
  double slip = 0;
  std::vector<double> slips;
  double wheel_load = 0;  // N; the mean.
  double correction = 0;  // The surrogate's pull over load, minus the simulation's.
};

std::vector<SlopeBin> BinsOf(std::vector<SlopeMeasurement> rows) {
  std::ranges::sort(rows);
  const auto index = [&](size_t i) { return std::llround(rows[i].slope_deg / kSlopeBin); };
  std::vector<SlopeBin> bins;
  for (size_t i = 0; i < rows.size(); ++i) {
    SlopeBin& bin = i == 0 || index(i) != index(i - 1) ? bins.emplace_back() : bins.back();
    bin.slips.push_back(rows[i].slip);
    const auto count = static_cast<double>(bin.slips.size());
    bin.slope_deg += (rows[i].slope_deg - bin.slope_deg) / count;
    bin.slip += (rows[i].slip - bin.slip) / count;
  }
  return bins;
}

class RoverFit {
 public:
  RoverFit(const LoadedScenario& scenario, const std::vector<WheelState>& wheels,
           const FitVariables& variables, double speed, std::stop_token stop)
      : scenario_(scenario),
        wheels_(wheels),
        variables_(variables),
        speed_(speed),
        stop_(std::move(stop)) {}

  // Fits the bins, except those whose index has the parity `left_out`.
  Estimate Solve(const std::vector<SlopeBin>& bins, int left_out = -1) const {
    LeastSquares problem = variables_.Problem();
    problem.residuals = [&](const Eigen::VectorXd& scaled) {
      const Material soil(variables_.ParametersAt(scaled), scenario_.scenario.gravity());
      Eigen::VectorXd residuals = Eigen::VectorXd::Zero(std::ssize(bins));
      for (int i = 0; i < std::ssize(bins); ++i) {
        if (i % 2 == left_out) continue;
        residuals[i] = PullError(soil, bins[i]) / kExpectedPullError;
      }
      return residuals;
    };
    return Minimize(problem, Eigen::VectorXd::Zero(problem.lower.size()));
  }

  // Simulates the rover on the bin's slope, and updates the bin's correction. Returns its slip,
  // which is 1 if it cannot climb.
  absl::StatusOr<double> Run(const v1::BekkerSoil& soil, SlopeBin& bin) const {
    LoadedScenario scenario = scenario_;
    *scenario.scenario.mutable_soil()->mutable_bekker() = soil;
    const absl::StatusOr<SlopeReading> reading =
        RunSlope(std::move(scenario), {bin.slope_deg, speed_}, MakeBuiltinSoil, "calibrate", stop_);
    if (!reading.ok()) return Prefixed(reading.status(), "slope ", bin.slope_deg, "°: ");
    if (reading->outcome == SlopeOutcome::kRolledOver) {
      return Invalid("the rover rolls over on ", bin.slope_deg,
                     "°, where it was measured; check its centre of mass and its wheelbase");
    }
    if (bin.wheel_load == 0 || reading->outcome != SlopeOutcome::kStuck) {
      bin.wheel_load = reading->load;
    }
    if (reading->outcome == SlopeOutcome::kStuck) return 1;
    RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters parameters, BekkerParametersOf(soil));
    bin.correction =
        ExcessPull(Material(parameters, scenario_.scenario.gravity()), bin, reading->slip);
    return reading->slip;
  }

 private:
  // Over the load. A stall gives only an inequality: no slip had enough pull.
  double PullError(const Material& soil, const SlopeBin& bin) const {
    if (!IsStalled(bin.slip)) return ExcessPull(soil, bin, bin.slip) - bin.correction;
    double largest = 0;
    for (const double slip : {0.2, 0.4, 0.6, 0.8, 1 - kStalled}) {
      largest =
          std::max(largest, ExcessPull(soil, bin, slip) - bin.correction + kExpectedPullError);
    }
    return largest;
  }

  // The steady wheels' mean pull over load at this slip, minus the tan(slope) needed to climb.
  double ExcessPull(const Material& soil, const SlopeBin& bin, double slip) const {
    const double gradient = std::tan(Radians(bin.slope_deg));
    const Vec2 downhill(-gradient, 0);
    double pull = 0;
    for (const WheelState& wheel : wheels_) {
      const double rim = speed_ * wheel.TipRadius() / wheel.radius;
      const WheelSpeeds speeds{slip >= 0 ? rim * (1 - slip) : rim / std::max(1 + slip, kStalled),
                               rim};
      const double sinkage = SinkageUnder(soil, wheel, bin.wheel_load, speeds, downhill);
      pull += LoadsAtDepth(soil, wheel, sinkage, speeds, downhill).drawbar;
    }
    return pull / (std::max(bin.wheel_load, 1e-12) * static_cast<double>(wheels_.size())) -
           gradient;
  }

  const LoadedScenario& scenario_;
  const std::vector<WheelState>& wheels_;
  const FitVariables& variables_;
  double speed_;  // m/s.
  std::stop_token stop_;
};

// The RMS error in slip over all rows, where alternate bins run on the two soils.
absl::StatusOr<double> RunAll(const RoverFit& fit, const std::array<v1::BekkerSoil, 2>& soils,
                              std::vector<SlopeBin>& bins) {
  double squares = 0;
  double rows = 0;
  for (size_t i = 0; i < bins.size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(const double slip, fit.Run(soils[i % 2], bins[i]));
    for (const double measured : bins[i].slips) squares += Square(slip - measured);
    rows += static_cast<double>(bins[i].slips.size());
  }
  return std::sqrt(squares / rows);
}

}  // namespace

absl::StatusOr<RoverCalibration> CalibrateRover(const LoadedScenario& scenario,
                                                std::vector<SlopeMeasurement> rows,
                                                std::vector<std::string> names, double speed,
                                                const std::stop_token& stop) {
  std::vector<WheelState> wheels;
  for (const auto& wheel : scenario.scenario.rovers(0).wheels())
    wheels.push_back(WheelShapeOf(wheel));
  if (wheels.empty()) return scenario.source.Locate(InvalidField("rovers[0]", " has no wheels"));
  const v1::BekkerSoil& soil = scenario.scenario.soil().bekker();
  RODASOLO_RETURN_IF_ERROR(
      scenario.source.Locate(CheckFittable(scenario.scenario.soil(), wheels[0])));
  RoverCalibration calibration;
  for (SlopeMeasurement& row : rows) row.slip = std::min(row.slip, 1.0);
  if (std::ranges::all_of(rows, IsStalled, &SlopeMeasurement::slip)) {
    return Invalid("the rover stalled in every row; give some slopes that it climbed");
  }
  std::vector<SlopeBin> bins = BinsOf(rows);

  if (names.empty()) names = DefaultRoverVariables(soil, wheels[0]);
  RODASOLO_ASSIGN_OR_RETURN(const FitVariables variables,
                            FitVariables::Create(names, soil, wheels[0]));
  const RoverFit fit(scenario, wheels, variables, speed, stop);
  FitError& error = calibration.slip;
  error.rows = static_cast<int>(rows.size());
  RODASOLO_ASSIGN_OR_RETURN(error.before, RunAll(fit, {soil, soil}, bins));
  RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters given, BekkerParametersOf(soil));
  const double gravity = scenario.scenario.gravity();
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(given, wheels[0], bins[0].wheel_load, gravity), "the soil "));
  Estimate estimate;
  for (int pass = 0; pass < kCorrections; ++pass) {
    estimate = fit.Solve(bins);
    const v1::BekkerSoil fitted = variables.SoilAt(estimate.x);
    RODASOLO_ASSIGN_OR_RETURN(error.fitted, RunAll(fit, {fitted, fitted}, bins));
  }
  if (error.fitted > error.before + kPoorSlipFit / 2) {
    return Invalid(
        absl::StrFormat("no fit was found that is as good as the given soil, whose error in slip "
                        "is %.3f; start from another preset, or name other parameters with --fit",
                        error.before));
  }
  calibration.Record(variables, estimate);
  if (bins.size() > 1) {
    const std::array without = {variables.SoilAt(fit.Solve(bins, 0).x),
                                variables.SoilAt(fit.Solve(bins, 1).x)};
    RODASOLO_ASSIGN_OR_RETURN(error.held_out, RunAll(fit, without, bins));
  }

  if (error.fitted > kPoorSlipFit) {
    calibration.warnings.emplace_back(
        "slip fits poorly; check the rover's mass, wheels and gravity, and that every row is of "
        "steady driving straight uphill on one soil");
  }
  calibration.transfer = absl::StrFormat(
      "The rows cover slopes of %.3g° to %.3g° under one rover, at about %.3g N a wheel. Slip "
      "alone cannot tell a weak soil from a soft one, so the fit may not transfer to another load, "
      "wheel or gravity, and its sinkage is untested.",
      bins.front().slope_deg, bins.back().slope_deg, bins.front().wheel_load);
  return calibration;
}

}  // namespace rodasolo
