// Reads a laboratory's table, with any separator, decimal mark and units.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/rig/measurements/selection.h"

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
  std::string location;           // Of the header.
  std::vector<MeasuredRow> rows;  // Each has a slip, and one or more have a reading.
  std::vector<std::string> header;
  SelectedColumns columns;
  std::vector<std::string> warnings;  // What was left out or assumed.
  std::string summary;                // Lines that say which columns were used, and which were not.

  // For messages: the flag that gives the quantity's column a unit, and the one that flips its
  // sign.
  std::string Flag(Measure measure, const std::string& unit) const;
  std::string FlippingFlag(Measure measure) const;
};

// Of a workbook's sheets, it reads the only one that has the columns that the schema needs.
absl::StatusOr<MeasuredTable> ReadMeasuredTable(const TableSource& source,
                                                const TableSchema& schema);

}  // namespace rodasolo
