// Reads a laboratory's table, with any separator, decimal mark and units.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/rig/measurements/columns.h"

namespace rodasolo {

inline constexpr double kSlipNoise = 0.05;  // A measured slip may exceed ±1 by this.

struct MeasuredRow {
  std::string location;                                 // "file:line: ", for messages.
  std::array<std::optional<double>, kMeasures> values;  // By Measure, in SI units and degrees.

  const std::optional<double>& operator[](Measure measure) const {
    return values[static_cast<int>(measure)];
  }
};

struct MeasuredTable {
  std::string location;                        // Of the header.
  std::vector<MeasuredRow> rows;               // Each has a slip.
  std::array<bool, kMeasures> over_load = {};  // The column is divided by the load.
  std::vector<std::string> warnings;           // What was left out or assumed.
};

// The header is the first row that names the slip and one of `readings`. Columns that are none of
// those, nor of `conditions`, are ignored. `file` names the text in messages.
absl::StatusOr<MeasuredTable> ReadMeasuredTable(const std::string& bytes, const std::string& file,
                                                std::span<const Measure> readings,
                                                std::span<const Measure> conditions);

}  // namespace rodasolo
