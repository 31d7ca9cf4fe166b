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

absl::Status CheckMeasurement(const Measurement& measured, const v1::Rig& rig,
                              const MeasuredTable& table) {
  const RigPoint& point = measured.point;
  if (std::abs(point.slip) > 1 + kSlipNoise) {
    return Invalid("slip is ", point.slip,
                   "; it must be from -1 to 1. If the column is in percent, add ",
                   table.Flag(Measure::kSlip, "pct"));
  }
  if (point.load <= 0) {
    return Invalid("load is ", point.load, "; it must be above 0 (newtons)",
                   point.load < 0
                       ? ". To flip the column's sign, add " + table.FlippingFlag(Measure::kLoad)
                       : "");
  }
  if (std::abs(point.slip_angle_deg) > 90.1) {
    return Invalid("the slip angle is ", point.slip_angle_deg, " degrees; it must be within ±90");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSlipAngle(rig, point.slip_angle_deg), "the slip angle "));
  const double radius = rig.wheel().radius();
  if (const double sinkage = measured.readings[0].value_or(0); std::abs(sinkage) > 2 * radius) {
    return Invalid("sinkage is ", sinkage,
                   " m, more than the wheel's diameter; if it is in "
                   "millimetres, name its column sinkage_mm, or add ",
                   table.Flag(Measure::kSinkage, "mm"));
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

// A driving wheel's sinkage and torque are positive, and its pull is positive or rises with slip.
// So a reading that is negative on average, and has a negative covariance with slip, is reversed.
bool LooksReversed(const std::vector<Measurement>& rows, Measure measure) {
  double count = 0;
  double slips = 0;
  double readings = 0;
  double products = 0;
  for (const Measurement& row : rows) {
    const std::optional<double>& reading = row.readings[static_cast<int>(measure)];
    if (!reading || row.point.slip <= 0) continue;
    ++count;
    slips += row.point.slip;
    readings += *reading;
    products += row.point.slip * *reading;
  }
  return readings < 0 && count * products < slips * readings;
}

void WarnOfDoubtfulColumns(const MeasuredTable& table, const v1::Rig& rig, Measurements& out) {
  using enum Measure;
  for (const Measure measure : {kSinkage, kDrawbar, kTorque}) {
    if (!LooksReversed(out.rows, measure)) continue;
    out.warnings.push_back(absl::StrCat(table.location, NameOf(measure),
                                        " is negative and falls as the slip rises; if its sign is "
                                        "reversed, add ",
                                        table.FlippingFlag(measure)));
  }
  for (const auto& [measure, value] :
       {std::pair{kLoad, rig.load()}, std::pair{kSlipAngle, rig.slip_angle_deg()}}) {
    if (!table.columns[static_cast<int>(measure)]) continue;
    const auto lacks = [measure](const MeasuredRow& row) { return !row[measure]; };
    const auto first = std::ranges::find_if(table.rows, lacks);
    if (first == table.rows.end()) continue;
    out.warnings.push_back(
        absl::StrCat(first->location, NameOf(measure), " is empty, so the rig's ", value,
                     " is used; rows like this: ", std::ranges::count_if(table.rows, lacks)));
  }
}

}  // namespace

absl::StatusOr<Measurements> ReadMeasurements(const TableSource& source, const v1::Rig& rig) {
  using enum Measure;
  const absl::StatusOr<MeasuredTable> read =
      ReadMeasuredTable(source, {{kSinkage, kDrawbar, kTorque, kSideForce}, {kLoad, kSlipAngle}});
  if (absl::IsNotFound(read.status()) && ReadSlopeMeasurements(source).ok()) {
    return Invalid(source.file,
                   " gives a rover's slip against slope; calibrate with that rover's scenario, and "
                   "not a rig file");
  }
  RODASOLO_RETURN_IF_ERROR(read.status());
  const MeasuredTable& table = *read;
  Measurements out{.warnings = table.warnings, .summary = table.summary};
  for (const MeasuredRow& row : table.rows) {
    Measurement measured{{*row[kSlip], row[kSlipAngle].value_or(rig.slip_angle_deg()),
                          row[kLoad].value_or(rig.load())}};
    for (int i = 0; i < kReadings; ++i) {
      if (!row.values[i]) continue;
      measured.readings[i] =
          *row.values[i] * (table.columns[i]->type.over_load ? measured.point.load : 1);
    }
    if (!row[kSlipAngle] && !rig.slip_angles_deg().empty()) {
      return Invalid(
          row.location,
          "the row has no slip angle, and the rig has several; add a slip_angle_deg column");
    }
    RODASOLO_RETURN_IF_ERROR(Prefixed(CheckMeasurement(measured, rig, table), row.location));
    measured.point.slip = std::clamp(measured.point.slip, -1.0, 1.0);
    if (std::ranges::count(measured.readings, std::optional<double>()) < kReadings)
      out.rows.push_back(measured);
  }
  WarnOfDoubtfulColumns(table, rig, out);
  return out;
}

absl::StatusOr<SlopeMeasurements> ReadSlopeMeasurements(const TableSource& source) {
  RODASOLO_ASSIGN_OR_RETURN(const MeasuredTable table,
                            ReadMeasuredTable(source, {{Measure::kSlope}, {Measure::kHeading}}));
  SlopeMeasurements out{.warnings = table.warnings, .summary = table.summary};
  std::optional<double> heading;
  for (const MeasuredRow& row : table.rows) {
    if (!row[Measure::kSlope]) {
      out.warnings.push_back(row.location + "left out, since its slope is empty");
      continue;
    }
    const SlopeMeasurement measured{*row[Measure::kSlope], *row[Measure::kSlip]};
    if (std::abs(measured.slope_deg) > kMaxSlope) {
      return Invalid(row.location, "the slope is ", measured.slope_deg,
                     " degrees; it must be within ±", kMaxSlope);
    }
    // A rover that slides backward slips by more than 1.
    if (measured.slip < -1 - kSlipNoise || measured.slip > 2) {
      return Invalid(row.location, "slip is ", measured.slip,
                     "; it must be from -1 to 2. If the column is in percent, add ",
                     table.Flag(Measure::kSlip, "pct"));
    }
    if (!heading) heading = row[Measure::kHeading];
    if (heading && std::abs(row[Measure::kHeading].value_or(*heading) - *heading) > kSameHeading) {
      return Invalid(row.location,
                     "the heading differs from the first row's; only driving straight up or down "
                     "the slope can be fitted, so keep just those rows");
    }
    out.rows.push_back(measured);
  }
  if (heading) {
    out.warnings.push_back(absl::StrCat(table.location, "a heading of ", *heading,
                                        " degrees is taken to be straight uphill"));
  }
  return out;
}

}  // namespace rodasolo
