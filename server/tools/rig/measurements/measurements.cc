#include "tools/rig/measurements/measurements.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "tools/rig/measurements/table.h"

namespace rodasolo {
namespace {

constexpr double kMaxForce = 100;   // Times the load; more is a typing or unit error.
constexpr double kMaxSlope = 60;    // Degrees.
constexpr double kSameHeading = 5;  // Degrees.

absl::Status CheckMeasurement(const Measurement& measured, const v1::Rig& rig) {
  const RigPoint& point = measured.point;
  if (std::abs(point.slip) > 1 + kSlipNoise) {
    return Invalid("slip is ", point.slip,
                   "; it must be from -1 to 1, or its column be \"slip (%)\"");
  }
  if (point.load <= 0) return Invalid("load is ", point.load, "; it must be above 0 (newtons)");
  if (std::abs(point.slip_angle_deg) > 90.1) {
    return Invalid("the slip angle is ", point.slip_angle_deg, " degrees; it must be within ±90");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSlipAngle(rig, point.slip_angle_deg), "the slip angle "));
  const double radius = rig.wheel().radius();
  if (const double sinkage = measured.readings[0].value_or(0); std::abs(sinkage) > 2 * radius) {
    return Invalid("sinkage is ", sinkage,
                   " m, more than the wheel's diameter; if it is in "
                   "millimetres, name its column sinkage_mm");
  }
  for (const Measure measure : {Measure::kDrawbar, Measure::kTorque, Measure::kSideForce}) {
    const double reading = measured.readings[static_cast<int>(measure)].value_or(0);
    const double scale = measure == Measure::kTorque ? point.load * radius : point.load;
    if (std::abs(reading) <= kMaxForce * scale) continue;
    return Invalid(NameOf(measure), " is ", reading, " under a load of ", point.load,
                   " N, which no soil gives; check its unit, and the rig's load");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Measurements> ReadMeasurements(const std::string& bytes, const std::string& file,
                                              const v1::Rig& rig) {
  using enum Measure;
  const absl::StatusOr<MeasuredTable> read =
      ReadMeasuredTable(bytes, file, std::array{kSinkage, kDrawbar, kTorque, kSideForce},
                        std::array{kSlipAngle, kLoad});
  if (!read.ok() && ReadSlopeMeasurements(bytes, file).ok()) {
    return Invalid(file,
                   " gives a rover's slip against slope; calibrate with that rover's scenario, and "
                   "not a rig file");
  }
  RODASOLO_RETURN_IF_ERROR(read.status());
  const MeasuredTable& table = *read;
  Measurements out{.warnings = table.warnings};
  for (const MeasuredRow& row : table.rows) {
    Measurement measured{{*row[kSlip], row[kSlipAngle].value_or(rig.slip_angle_deg()),
                          row[kLoad].value_or(rig.load())}};
    for (int i = 0; i < kReadings; ++i) {
      if (!row.values[i]) continue;
      measured.readings[i] = *row.values[i] * (table.over_load[i] ? measured.point.load : 1);
    }
    if (!row[kSlipAngle] && !rig.slip_angles_deg().empty()) {
      return Invalid(
          row.location,
          "the row has no slip angle, and the rig has several; add a slip_angle_deg column");
    }
    RODASOLO_RETURN_IF_ERROR(Prefixed(CheckMeasurement(measured, rig), row.location));
    measured.point.slip = std::clamp(measured.point.slip, -1.0, 1.0);
    if (std::ranges::count(measured.readings, std::optional<double>()) < kReadings)
      out.rows.push_back(measured);
  }
  if (out.rows.empty()) return Invalid(table.location, "no measurements follow the header");
  return out;
}

absl::StatusOr<SlopeMeasurements> ReadSlopeMeasurements(const std::string& bytes,
                                                        const std::string& file) {
  RODASOLO_ASSIGN_OR_RETURN(
      const MeasuredTable table,
      ReadMeasuredTable(bytes, file, std::array{Measure::kSlope}, std::array{Measure::kHeading}));
  SlopeMeasurements out{.warnings = table.warnings};
  std::optional<double> heading;
  for (const MeasuredRow& row : table.rows) {
    if (!row[Measure::kSlope]) continue;
    const SlopeMeasurement measured{*row[Measure::kSlope], *row[Measure::kSlip]};
    if (std::abs(measured.slope_deg) > kMaxSlope) {
      return Invalid(row.location, "the slope is ", measured.slope_deg,
                     " degrees; it must be within ±", kMaxSlope);
    }
    // A rover that slides backward slips by more than 1.
    if (measured.slip < -1 - kSlipNoise || measured.slip > 2) {
      return Invalid(row.location, "slip is ", measured.slip,
                     "; it must be from -1 to 2, or its column be \"slip (%)\"");
    }
    if (!heading) heading = row[Measure::kHeading];
    if (heading && std::abs(row[Measure::kHeading].value_or(*heading) - *heading) > kSameHeading) {
      return Invalid(row.location,
                     "the heading differs from the first row's; only driving straight up or down "
                     "the slope can be fitted, so keep just those rows");
    }
    out.rows.push_back(measured);
  }
  if (out.rows.empty()) return Invalid(table.location, "no measurements follow the header");
  if (heading) {
    out.warnings.push_back(absl::StrCat(table.location, "a heading of ", *heading,
                                        " degrees is taken to be straight uphill"));
  }
  return out;
}

}  // namespace rodasolo
