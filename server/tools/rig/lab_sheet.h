// The numbers in a laboratory's table, by what each column measures.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/rig/lab_columns.h"

namespace rodasolo {

inline constexpr double kSlipNoise = 0.05;  // A measured slip may pass ±1 by this.

struct SheetRow {
  std::string place;                                    // "file:line: ", for messages.
  std::array<std::optional<double>, kMeasures> values;  // By Measure, in SI units and degrees.

  const std::optional<double>& operator[](Measure measure) const {
    return values[static_cast<int>(measure)];
  }
};

struct SheetValues {
  std::string place;                           // Of the header.
  std::vector<SheetRow> rows;                  // Each has a slip.
  std::array<bool, kMeasures> over_load = {};  // The column is a share of the load.
  std::vector<std::string> warnings;           // What was left out or assumed.
};

// The header is the first row that names the slip and one of `readings`. Columns that are none of
// those, nor of `conditions`, are ignored. `file` names the text in messages.
absl::StatusOr<SheetValues> ReadSheet(const std::string& bytes, const std::string& file,
                                      std::span<const Measure> readings,
                                      std::span<const Measure> conditions);

}  // namespace rodasolo
