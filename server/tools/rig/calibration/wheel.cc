// Fits a soft soil to a wheel's measurements.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "soil/bekker/scaling.h"
#include "soil/bekker/steady.h"
#include "tools/rig/calibration/calibration.h"

namespace rodasolo {
namespace {

constexpr double kExpectedError = 0.02;        // Fraction of the load.
constexpr double kExpectedSinkageError = 0.1;  // Fraction of the mean sinkage.
constexpr double kMinSinkage = 1e-4;           // Radii.
constexpr double kMinError = 0.01;             // Fraction of the expected error.
// With this many residual degrees of freedom, the data's own scatter replaces the expected error.
constexpr double kMinDof = 4;
constexpr int kNoiseIterations = 6;
constexpr double kMinFitSpeed = 0.01;  // m/s.
constexpr double kSameSlip = 0.01;
constexpr double kPoorFit = 3;       // In expected errors.
constexpr double kSameLoad = 0.25;   // In the load's logarithm.
constexpr double kPoorTransfer = 2;  // In expected errors.

using WheelRows = std::vector<Measurement>;
using PerReading = std::array<double, kReadings>;  // By Measure.

double LoadOf(const Measurement& row) { return row.point.load; }

// Finds the most probable soil. It uses the steady wheel model, which the rig converges to.
class WheelFit {
 public:
  WheelFit(const v1::Rig& rig, const FitVariables& variables)
      : rig_(rig), wheel_(WheelShapeOf(rig.wheel())), variables_(variables) {}

  // The model minus the measurement, divided by the radius, the load or both; 0 if not measured.
  PerReading Errors(const BekkerParameters& soil, const Measurement& measured) const {
    const Material material(soil, rig_.gravity());
    const double load = measured.point.load;
    // The steady model fades its forces at very low speed. The rig's soil has memory, and does not.
    WheelSpeeds speeds = SpeedsAt(rig_, measured.point);
    const double faster = std::max(1.0, kMinFitSpeed / rig_.speed());
    speeds = {speeds.hub * faster, speeds.rim * faster, speeds.side * faster};
    const double sinkage = SinkageUnder(material, wheel_, load, speeds);
    const SteadyLoads loads = LoadsAtDepth(material, wheel_, sinkage, speeds);
    const PerReading model = {sinkage, loads.drawbar, loads.traction * wheel_.TipRadius(),
                              loads.side};
    const PerReading scales = {wheel_.radius, load, load * wheel_.radius, load};
    PerReading errors = {};
    for (int i = 0; i < kReadings; ++i) {
      if (measured.readings[i]) errors[i] = (model[i] - *measured.readings[i]) / scales[i];
    }
    return errors;
  }

  // The expected error of each reading, model and measurement together, on the scale of Errors.
  PerReading ExpectedErrors(const WheelRows& measurements) const {
    constexpr int kSinkage = static_cast<int>(Measure::kSinkage);
    double mean = 0;
    int count = 0;
    for (const Measurement& measured : measurements) {
      if (const std::optional<double>& sinkage = measured.readings[kSinkage]) {
        mean += (std::abs(*sinkage) / wheel_.radius - mean) / ++count;
      }
    }
    PerReading errors;
    errors.fill(kExpectedError);
    errors[kSinkage] = kExpectedSinkageError * std::max(mean, kMinSinkage);
    return errors;
  }

  // Alternates between fitting the soil and estimating the noise of each kind of reading.
  Estimate Solve(const WheelRows& measurements) const {
    const auto rows = static_cast<Eigen::Index>(measurements.size());
    const PerReading expected = ExpectedErrors(measurements);
    PerReading noise = expected;
    LeastSquares problem = variables_.Problem();
    problem.residuals = [&](const Eigen::VectorXd& scaled) {
      const BekkerParameters soil = variables_.ParametersAt(scaled);
      Eigen::VectorXd residuals(kReadings * rows);
      for (int row = 0; row < rows; ++row) {
        const PerReading errors = Errors(soil, measurements[row]);
        for (int i = 0; i < kReadings; ++i) residuals[i * rows + row] = errors[i] / noise[i];
      }
      return residuals;
    };

    // Start away from 0, where the gradient vanishes if slip and skid sinkage act together.
    Estimate estimate = Minimize(problem, Eigen::VectorXd::Constant(problem.lower.size(), 0.1));
    for (int pass = 0; pass < kNoiseIterations; ++pass) {
      for (int i = 0; i < kReadings; ++i) {
        const auto readings = std::ranges::count_if(measurements, [i](const Measurement& measured) {
          return measured.readings[i].has_value();
        });
        const double dof =
            static_cast<double>(readings) - estimate.leverages.segment(i * rows, rows).sum();
        const double assumed = std::max(0.0, kMinDof - dof);
        const double squares =
            estimate.residuals.segment(i * rows, rows).squaredNorm() * Square(noise[i]);
        noise[i] = std::max(kMinError * expected[i],
                            std::sqrt((squares + assumed * Square(expected[i])) / (dof + assumed)));
      }
      estimate = Minimize(problem, estimate.x);
    }
    return estimate;
  }

  BekkerParameters FitSoil(const WheelRows& measurements) const {
    return variables_.ParametersAt(Solve(measurements).x);
  }

 private:
  const v1::Rig& rig_;
  WheelState wheel_;
  const FitVariables& variables_;
};

// The rank of each row's slip among the distinct slips.
std::vector<int> SlipRanks(const WheelRows& sorted) {
  std::vector<int> ranks;
  double first = -kInfinity;
  int rank = -1;
  for (const Measurement& measured : sorted) {
    if (measured.point.slip > first + kSameSlip) {
      first = measured.point.slip;
      ++rank;
    }
    ranks.push_back(rank);
  }
  return ranks;
}

// Averages repeated measurements, except those whose rank has the parity `left_out`. Repeats share
// the same model error, so they are not independent.
WheelRows MeansOfRepeats(const WheelRows& rows, const std::vector<int>& ranks, int left_out) {
  struct Repeats {
    int rank;
    Measurement mean;
    int rows = 0;
    std::array<int, kReadings> counts = {};
  };
  std::vector<Repeats> sets;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (ranks[i] % 2 == left_out) continue;
    const RigPoint& point = rows[i].point;
    auto set = std::find_if(sets.rbegin(), sets.rend(), [&](const Repeats& other) {
      return other.rank == ranks[i] &&
             std::abs(other.mean.point.slip_angle_deg - point.slip_angle_deg) < 1 &&
             std::abs(std::log(other.mean.point.load / point.load)) < kSameLoad;
    });
    Repeats& repeats = set != sets.rend() ? *set : sets.emplace_back(Repeats{ranks[i]});
    ++repeats.rows;
    for (const auto part : {&RigPoint::slip, &RigPoint::slip_angle_deg, &RigPoint::load}) {
      repeats.mean.point.*part += (point.*part - repeats.mean.point.*part) / repeats.rows;
    }
    for (int reading = 0; reading < kReadings; ++reading) {
      if (!rows[i].readings[reading]) continue;
      const double mean = repeats.mean.readings[reading].value_or(0);
      repeats.mean.readings[reading] =
          mean + (*rows[i].readings[reading] - mean) / ++repeats.counts[reading];
    }
  }
  WheelRows means;
  means.reserve(sets.size());
  for (const Repeats& repeats : sets) means.push_back(repeats.mean);
  return means;
}

void Score(const WheelFit& fit, const BekkerParameters& given, const BekkerParameters& fitted,
           const WheelRows& rows, double radius, WheelCalibration& calibration) {
  const std::vector<int> ranks = SlipRanks(rows);
  const bool holds_out = ranks.back() > 0;
  std::array<BekkerParameters, 2> without = {fitted, fitted};
  for (int parity = 0; parity < 2 && holds_out; ++parity) {
    without[parity] = fit.FitSoil(MeansOfRepeats(rows, ranks, parity));
  }
  std::array<Vec3, kReadings> squares;
  squares.fill(Vec3::Zero());
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::array errors = {fit.Errors(given, rows[i]), fit.Errors(fitted, rows[i]),
                               fit.Errors(without[ranks[i] % 2], rows[i])};
    for (int reading = 0; reading < kReadings; ++reading) {
      if (!rows[i].readings[reading]) continue;
      ++calibration.errors[reading].rows;
      squares[reading] +=
          Vec3(errors[0][reading], errors[1][reading], errors[2][reading]).cwiseAbs2();
    }
  }
  for (int reading = 0; reading < kReadings; ++reading) {
    FitError& error = calibration.errors[reading];
    if (error.rows == 0) continue;
    const Vec3 rms = (squares[reading] / error.rows).cwiseSqrt();
    const double unit = static_cast<Measure>(reading) == Measure::kSinkage ? radius : 1;
    error = {error.rows, rms[0] * unit, rms[1] * unit,
             holds_out ? std::optional(rms[2] * unit) : std::nullopt};
  }
}

// Uses the means of repeats, since no fit can follow their scatter.
void WarnOfMisfit(const WheelFit& fit, const BekkerParameters& fitted, const WheelRows& means,
                  std::vector<std::string>& warnings) {
  const PerReading expected = fit.ExpectedErrors(means);
  PerReading excess = {};
  for (const Measurement& mean : means) {
    const PerReading errors = fit.Errors(fitted, mean);
    for (int i = 0; i < kReadings; ++i) {
      if (mean.readings[i]) excess[i] += Square(errors[i]) - Square(kPoorFit * expected[i]);
    }
  }
  for (int i = 0; i < kReadings; ++i) {
    if (excess[i] <= 0) continue;
    warnings.push_back(absl::StrCat(NameOf(static_cast<Measure>(i)),
                                    " fits poorly; check its sign and unit, and the rig's wheel "
                                    "and load, or fit more parameters"));
  }
}

// Fits all but the rows near `load`, and warns where that fit misses those rows on average.
void WarnOfLoadDependence(const WheelFit& fit, const WheelRows& means, double load,
                          std::vector<std::string>& warnings) {
  WheelRows near;
  WheelRows others;
  for (const Measurement& mean : means) {
    (std::abs(std::log(mean.point.load / load)) < kSameLoad ? near : others).push_back(mean);
  }
  const BekkerParameters soil = fit.FitSoil(others);
  const PerReading expected = fit.ExpectedErrors(near);
  for (int i = 0; i < kReadings; ++i) {
    double bias = 0;
    int count = 0;
    for (const Measurement& row : near) {
      if (row.readings[i]) bias += (fit.Errors(soil, row)[i] - bias) / ++count;
    }
    if (std::abs(bias) <= kPoorTransfer * expected[i]) continue;
    const auto measure = static_cast<Measure>(i);
    warnings.push_back(absl::StrFormat(
        "%s does not transfer from load to load: fitted to the other loads, the soil gives %.2f of "
        "the %s too %s near %.3g N; calibrate with only the rows nearest the load that you need",
        NameOf(measure), std::abs(bias),
        measure == Measure::kSinkage  ? "radius"
        : measure == Measure::kTorque ? "load × radius"
                                      : "load",
        bias > 0 ? "much" : "little", load));
  }
}

// Reports the range of the data and, given several loads, cross-validates the fit between them.
void AssessTransfer(const WheelFit& fit, const WheelRows& means, const LoadedRig& rig,
                    WheelCalibration& calibration) {
  const auto [lightest, heaviest] = std::ranges::minmax(means, {}, LoadOf);
  const double low = lightest.point.load;
  const double high = heaviest.point.load;
  calibration.transfer = absl::StrFormat("The rows cover slips of %.2f to %.2f",
                                         means.front().point.slip, means.back().point.slip);
  if (std::log(high / low) < 2 * kSameLoad) {
    absl::StrAppendFormat(&calibration.transfer,
                          ", all near %.3g N. Nothing tests the fit at another load, where it may "
                          "not transfer; add rows at a second load to find out.",
                          std::sqrt(low * high));
  } else {
    const size_t before = calibration.warnings.size();
    for (const double load : {low, high})
      WarnOfLoadDependence(fit, means, load, calibration.warnings);
    absl::StrAppendFormat(
        &calibration.transfer, " and loads of %.3g to %.3g N. The fit %s between those loads.", low,
        high, calibration.warnings.size() > before ? "does not transfer" : "transfers");
  }
  const double load = rig.rig.load();
  if (rig.written.has_load() &&
      std::abs(std::log(load / std::clamp(load, low, high))) > kSameLoad) {
    calibration.warnings.push_back(absl::StrFormat(
        "the rig's load of %.3g N is outside those that were measured, so the fit may not transfer "
        "to it",
        load));
  }
}

}  // namespace

absl::StatusOr<WheelCalibration> CalibrateWheel(const LoadedRig& rig,
                                                std::vector<Measurement> measurements,
                                                std::vector<std::string> names) {
  const WheelState wheel = WheelShapeOf(rig.rig.wheel());
  RODASOLO_RETURN_IF_ERROR(rig.source.Locate(CheckFittable(rig.rig.soil(), wheel)));
  const v1::BekkerSoil& soil = rig.rig.soil().bekker();
  RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters given, BekkerParametersOf(soil));

  WheelCalibration calibration;
  const size_t stalled =
      std::erase_if(measurements, [](const Measurement& row) { return IsStalled(row.point.slip); });
  const std::string why = absl::StrCat("above a slip of ", 1 - kStalled, ", where a wheel digs in");
  if (measurements.empty()) return Invalid("every measurement is ", why, "; give some below it");
  if (stalled > 0) {
    calibration.warnings.push_back(absl::StrCat("left out ", stalled, " of the rows, ", why));
  }
  // The result must not depend on the order of the rows.
  std::ranges::sort(measurements, {}, [](const Measurement& row) {
    return std::tie(row.point.slip, row.point.slip_angle_deg, row.point.load, row.readings);
  });

  const double lightest = std::ranges::min(measurements, {}, LoadOf).point.load;
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(given, wheel, lightest, rig.rig.gravity()), "the soil "));

  if (names.empty()) names = DefaultWheelVariables(measurements, soil, wheel);
  RODASOLO_ASSIGN_OR_RETURN(const FitVariables variables, FitVariables::Create(names, soil, wheel));
  const WheelFit fit(rig.rig, variables);
  const WheelRows means = MeansOfRepeats(measurements, SlipRanks(measurements), -1);
  const Estimate estimate = fit.Solve(means);
  const BekkerParameters fitted = variables.ParametersAt(estimate.x);
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(fitted, wheel, lightest, rig.rig.gravity()), "the fitted soil "));
  WarnOfMisfit(fit, fitted, means, calibration.warnings);
  calibration.Record(variables, estimate);
  Score(fit, given, fitted, measurements, wheel.radius, calibration);
  AssessTransfer(fit, means, rig, calibration);
  return calibration;
}

}  // namespace rodasolo
