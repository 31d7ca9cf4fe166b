#include "tools/rig/calibration.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "soil/bekker/slip.h"
#include "tools/rig/soil_fit.h"

namespace rodasolo {
namespace {

constexpr double kSameSlip = 0.01;
constexpr double kPoorFit = 3;       // Usual errors.
constexpr double kSameLoad = 0.25;   // In the load's logarithm.
constexpr double kPoorTransfer = 2;  // Usual errors.

// Each row's slip, as its rank among the slips that differ.
std::vector<int> SlipRanks(const std::vector<Measurement>& sorted) {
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

// The mean of each set of repeats. The model's own error is the same in all of a set, so they must
// not count as several.
std::vector<Measurement> MeansOfRepeats(const std::vector<Measurement>& rows,
                                        const std::vector<int>& ranks, int left_out) {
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
  std::vector<Measurement> means;
  means.reserve(sets.size());
  for (const Repeats& repeats : sets) means.push_back(repeats.mean);
  return means;
}

void Score(const SoilFit& fit, const BekkerParameters& given, const BekkerParameters& fitted,
           const std::vector<Measurement>& rows, double radius, Calibration& calibration) {
  const std::vector<int> ranks = SlipRanks(rows);
  const bool holds_out = ranks.back() > 0;
  std::array<BekkerParameters, 2> without = {fitted, fitted};
  for (int parity = 0; parity < 2 && holds_out; ++parity) {
    without[parity] = fit.SoilAt(fit.To(MeansOfRepeats(rows, ranks, parity)).unknowns);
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
    const auto measure = static_cast<Measure>(reading);
    const double unit = measure == Measure::kSinkage ? radius : 1;
    error = {error.rows, rms[0] * unit, rms[1] * unit,
             holds_out ? std::optional(rms[2] * unit) : std::nullopt};
  }
}

// It goes by the means of repeats, since no fit can follow their scatter.
void WarnOfMisfit(const SoilFit& fit, const BekkerParameters& fitted,
                  const std::vector<Measurement>& means, std::vector<std::string>& warnings) {
  const std::array<double, kReadings> usual = fit.UsualErrors(means);
  std::array<double, kReadings> excess = {};
  for (const Measurement& mean : means) {
    const std::array<double, kReadings> errors = fit.Errors(fitted, mean);
    for (int i = 0; i < kReadings; ++i) {
      if (mean.readings[i]) excess[i] += Square(errors[i]) - Square(kPoorFit * usual[i]);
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
void WarnOfLoadDependence(const SoilFit& fit, const std::vector<Measurement>& means, double load,
                          std::vector<std::string>& warnings) {
  std::vector<Measurement> near;
  std::vector<Measurement> others;
  for (const Measurement& mean : means) {
    (std::abs(std::log(mean.point.load / load)) < kSameLoad ? near : others).push_back(mean);
  }
  const BekkerParameters soil = fit.SoilAt(fit.To(others).unknowns);
  const std::array<double, kReadings> usual = fit.UsualErrors(near);
  for (int i = 0; i < kReadings; ++i) {
    double bias = 0;
    int count = 0;
    for (const Measurement& row : near) {
      if (row.readings[i]) bias += (fit.Errors(soil, row)[i] - bias) / ++count;
    }
    if (std::abs(bias) <= kPoorTransfer * usual[i]) continue;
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

// Says what the rows cover, and tests the fit from load to load where they allow it.
void JudgeTransfer(const SoilFit& fit, const std::vector<Measurement>& means, const LoadedRig& rig,
                   Calibration& calibration) {
  const auto [lightest, heaviest] =
      std::ranges::minmax(means, {}, [](const Measurement& row) { return row.point.load; });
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

absl::StatusOr<Calibration> Calibrate(const LoadedRig& rig, std::vector<Measurement> measurements,
                                      std::vector<std::string> names) {
  const WheelState wheel = WheelOf(rig.rig);
  if (const absl::Status status = CheckFittable(rig.rig.soil(), wheel); !status.ok()) {
    return rig.source.Locate(status);
  }
  const v1::BekkerSoil& soil = rig.rig.soil().bekker();
  RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters given, BekkerParametersOf(soil));

  Calibration calibration;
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

  const double lightest = std::ranges::min(measurements, {}, [](const Measurement& row) {
                            return row.point.load;
                          }).point.load;
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(given, wheel, lightest, rig.rig.gravity()), "the soil "));

  if (names.empty()) names = UsualUnknowns(measurements, soil, wheel);
  RODASOLO_ASSIGN_OR_RETURN(const SoilUnknowns unknowns, SoilUnknowns::Named(names, soil, wheel));
  const SoilFit fit(rig.rig, unknowns);
  const std::vector<Measurement> means = MeansOfRepeats(measurements, SlipRanks(measurements), -1);
  const Estimate estimate = fit.To(means);
  const BekkerParameters fitted = fit.SoilAt(estimate.unknowns);
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(CheckSoft(fitted, wheel, lightest, rig.rig.gravity()), "the fitted soil "));
  WarnOfMisfit(fit, fitted, means, calibration.warnings);
  calibration.Record(unknowns, estimate);
  Score(fit, given, fitted, measurements, wheel.radius, calibration);
  JudgeTransfer(fit, means, rig, calibration);
  return calibration;
}

}  // namespace rodasolo
