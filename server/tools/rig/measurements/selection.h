// Decides which column of a table gives which quantity.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/rig/measurements/layout.h"

namespace rodasolo {

struct SelectedColumn {
  size_t index = 0;
  ColumnHeader type;
  bool is_flipped = false;
  bool has_flag_unit = false;  // The user gave its unit, so nothing is inferred from its values.
};

using SelectedColumns = std::array<std::optional<SelectedColumn>, kMeasures>;  // By Measure.

struct ColumnSelection {
  SelectedColumns columns;
  std::vector<size_t> ignored;  // By `--column ignore=`.
  std::vector<std::string> warnings;
};

// The result has the slip and a reading. The status is NotFound if the table lacks a column.
absl::StatusOr<ColumnSelection> SelectColumns(const TableText& text, const TableLayout& layout,
                                              const TableSchema& schema,
                                              const std::vector<ColumnFlag>& flags);

// The `missing` quantity and the `unused` column that most resemble each other, for a message to
// offer.
std::optional<std::pair<Measure, size_t>> LikeliestUse(const TableLayout& layout,
                                                       const std::vector<size_t>& unused,
                                                       const std::vector<Measure>& missing);

// The flag's NAME for a column, such as "drawbar_over_load" or "sinkage_mm".
std::string FlagName(const ColumnHeader& type, const std::string& unit);

// The labels of the columns, with commas between them.
std::string ColumnLabels(const std::vector<std::string>& header,
                         const std::vector<size_t>& indices);

}  // namespace rodasolo
