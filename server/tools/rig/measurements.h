// A laboratory's wheel tests, or a rover's slope tests, from a CSV file as it was saved.
#pragma once

#include <array>
#include <compare>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/rig/lab_columns.h"
#include "tools/rig/rig.h"

namespace rodasolo {

struct Measurement {
  RigPoint point;
  std::array<std::optional<double>, kReadings> readings;  // By Measure, in the rig's units.
};

struct Measurements {
  std::vector<Measurement> rows;      // Each has a reading.
  std::vector<std::string> warnings;  // What was left out or assumed.
};

// Rows that give no load or slip angle have the rig's. `file` names the text in messages.
absl::StatusOr<Measurements> ReadMeasurements(const std::string& bytes, const std::string& file,
                                              const v1::Rig& rig);
absl::StatusOr<Measurements> ReadMeasurementsFile(const std::filesystem::path& path,
                                                  const v1::Rig& rig);

// A rover's steady slip as it drives straight up a slope.
struct SlopeMeasurement {
  double slope_deg = 0;
  double slip = 0;

  auto operator<=>(const SlopeMeasurement&) const = default;
};

struct SlopeMeasurements {
  std::vector<SlopeMeasurement> rows;
  std::vector<std::string> warnings;
};

absl::StatusOr<SlopeMeasurements> ReadSlopeMeasurements(const std::string& bytes,
                                                        const std::string& file);

}  // namespace rodasolo
