#include "tools/rig/rover_calibration.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "io/builtin_soils/soils.h"
#include "soil/bekker/steady.h"
#include "tools/rig/slope.h"

namespace rodasolo {
namespace {

constexpr double kSlopeBin = 0.5;         // Degrees; rows within one bin are repeats.
constexpr double kUsualPullError = 0.01;  // Of the load; about 0.6° of slope.
constexpr double kPoorSlipFit = 0.1;
constexpr int kCorrections = 2;

// The mean of the rows at one slope.
struct SlopeBin {
  double slope_deg = 0;
  double slip = 0;
  std::vector<double> slips;
  double wheel_load = 0;  // N; the mean.
  double correction = 0;  // The steady wheels' pull over load, less the real rover's.
};

std::vector<SlopeBin> BinsOf(std::vector<SlopeMeasurement> rows) {
  std::ranges::sort(rows);
  std::map<int64_t, SlopeBin> bins;
  for (const SlopeMeasurement& row : rows) {
    SlopeBin& bin = bins[std::llround(row.slope_deg / kSlopeBin)];
    bin.slips.push_back(row.slip);
    const auto count = static_cast<double>(bin.slips.size());
    bin.slope_deg += (row.slope_deg - bin.slope_deg) / count;
    bin.slip += (row.slip - bin.slip) / count;
  }
  std::vector<SlopeBin> sorted;
  sorted.reserve(bins.size());
  for (auto& [key, bin] : bins) sorted.push_back(std::move(bin));
  return sorted;
}

std::vector<WheelState> WheelsOf(const v1::Rover& rover) {
  std::vector<WheelState> wheels;
  for (const v1::Wheel& wheel : rover.wheels()) {
    WheelState& state = wheels.emplace_back();
    state.radius = wheel.radius();
    state.width = wheel.width();
    state.grousers = {static_cast<int>(wheel.grousers().count()), wheel.grousers().height()};
  }
  return wheels;
}

class RoverFit {
 public:
  RoverFit(const LoadedScenario& scenario, const std::vector<WheelState>& wheels,
           const SoilUnknowns& unknowns, double speed, std::stop_token stop)
      : scenario_(scenario),
        wheels_(wheels),
        unknowns_(unknowns),
        speed_(speed),
        stop_(std::move(stop)) {}

  // Fits the bins, but for those whose place in the list has the parity `left_out`.
  Estimate To(const std::vector<SlopeBin>& bins, int left_out = -1) const {
    LeastSquares problem = unknowns_.Problem();
    problem.residuals = [&](const Eigen::VectorXd& scaled) {
      const Material soil(unknowns_.ParametersAt(scaled), scenario_.scenario.gravity());
      Eigen::VectorXd residuals = Eigen::VectorXd::Zero(std::ssize(bins));
      for (int i = 0; i < std::ssize(bins); ++i) {
        if (i % 2 == left_out) continue;
        residuals[i] = PullError(soil, bins[i]) / kUsualPullError;
      }
      return residuals;
    };
    return Minimize(problem, Eigen::VectorXd::Zero(problem.lower.size()));
  }

  // Runs the real rover on the bin's slope, and renews the bin's correction. Returns its slip,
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
        SparePull(Material(parameters, scenario_.scenario.gravity()), bin, reading->slip);
    return reading->slip;
  }

 private:
  // Over the load. Where the rover stalled, it is known only that no slip gave enough pull.
  double PullError(const Material& soil, const SlopeBin& bin) const {
    if (!IsStalled(bin.slip)) return SparePull(soil, bin, bin.slip) - bin.correction;
    double most = 0;
    for (const double slip : {0.2, 0.4, 0.6, 0.8, 1 - kStalled}) {
      most = std::max(most, SparePull(soil, bin, slip) - bin.correction + kUsualPullError);
    }
    return most;
  }

  // The steady wheels' mean pull over load at this slip, less what the slope asks for.
  double SparePull(const Material& soil, const SlopeBin& bin, double slip) const {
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
  const SoilUnknowns& unknowns_;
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
                                                const std::vector<SlopeMeasurement>& measurements,
                                                std::vector<std::string> names, double speed,
                                                const std::stop_token& stop) {
  const std::vector<WheelState> wheels = WheelsOf(scenario.scenario.rovers(0));
  if (wheels.empty()) return scenario.source.Locate(InvalidField("rovers[0]", " has no wheels"));
  const v1::BekkerSoil& soil = scenario.scenario.soil().bekker();
  if (const absl::Status status = CheckFittable(scenario.scenario.soil(), wheels[0]);
      !status.ok()) {
    return scenario.source.Locate(status);
  }
  RoverCalibration calibration;
  std::vector<SlopeMeasurement> rows = measurements;
  for (SlopeMeasurement& row : rows) row.slip = std::min(row.slip, 1.0);
  if (std::ranges::all_of(rows, IsStalled, &SlopeMeasurement::slip)) {
    return Invalid("the rover stalled in every row; give some slopes that it climbed");
  }
  std::vector<SlopeBin> bins = BinsOf(rows);

  if (names.empty()) names = UsualRoverUnknowns(soil, wheels[0]);
  RODASOLO_ASSIGN_OR_RETURN(const SoilUnknowns unknowns,
                            SoilUnknowns::Named(names, soil, wheels[0]));
  const RoverFit fit(scenario, wheels, unknowns, speed, stop);
  FitError& error = calibration.slip;
  error.rows = static_cast<int>(rows.size());
  RODASOLO_ASSIGN_OR_RETURN(error.before, RunAll(fit, {soil, soil}, bins));
  RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters given, BekkerParametersOf(soil));
  const double gravity = scenario.scenario.gravity();
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(given, wheels[0], bins[0].wheel_load, gravity), "the soil "));
  Estimate estimate;
  for (int turn = 0; turn < kCorrections; ++turn) {
    estimate = fit.To(bins);
    const v1::BekkerSoil fitted = unknowns.SoilAt(estimate.unknowns);
    RODASOLO_ASSIGN_OR_RETURN(error.fitted, RunAll(fit, {fitted, fitted}, bins));
  }
  if (error.fitted > error.before + kPoorSlipFit / 2) {
    return Invalid(
        absl::StrFormat("no fit was found that is as good as the given soil, whose error in slip "
                        "is %.3f; start from another preset, or name other parameters with --fit",
                        error.before));
  }
  calibration.Record(unknowns, estimate);
  if (bins.size() > 1) {
    const std::array without = {unknowns.SoilAt(fit.To(bins, 0).unknowns),
                                unknowns.SoilAt(fit.To(bins, 1).unknowns)};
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
      "wheel "
      "or gravity, and its sinkage is untested.",
      bins.front().slope_deg, bins.back().slope_deg, bins.front().wheel_load);
  return calibration;
}

}  // namespace rodasolo
