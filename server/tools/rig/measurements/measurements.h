// Wheel tests and rover slope tests, read from CSV or a workbook.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "tools/rig/measurements/columns.h"
#include "tools/rig/measurements/source.h"
#include "tools/rig/rig.h"

namespace rodasolo {

struct Measurement {
  RigPoint point;
  std::array<std::optional<double>, kReadings> readings;  // By Measure, in the rig's units.
};

template <typename Row>
struct Dataset {
  std::vector<Row> rows;              // Each has a reading.
  std::vector<std::string> warnings;  // What was left out or assumed.
  std::string summary;                // Lines that say which columns were used, and which were not.
};

using Measurements = Dataset<Measurement>;

// Rows that give no load or slip angle have the rig's.
absl::StatusOr<Measurements> ReadMeasurements(const TableSource& source, const v1::Rig& rig);

// A rover's steady slip as it drives straight up a slope.
struct SlopeMeasurement {
  double slope_deg = 0;
  double slip = 0;

  auto operator<=>(const SlopeMeasurement&) const = default;
};

using SlopeMeasurements = Dataset<SlopeMeasurement>;

absl::StatusOr<SlopeMeasurements> ReadSlopeMeasurements(const TableSource& source);

}  // namespace rodasolo
