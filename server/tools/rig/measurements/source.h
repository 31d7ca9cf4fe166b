// A file of measurements, as text, with what the user has said about it.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "tools/rig/measurements/column_flags.h"

namespace rodasolo {

// A CSV file, or one sheet of a workbook.
struct TableText {
  std::string file;
  std::string text;  // As DecodeText gives it.
  bool is_sheet = false;
  std::string sheet;

  std::string Name() const;              // `m.csv`, or `m.xlsx, sheet "A"`.
  std::string Location(int line) const;  // `m.csv:3: `, or `m.xlsx, sheet "A", row 3: `.
};

struct TableSource {
  std::string file;
  std::vector<TableText> texts;  // One or more, of which one should hold the measurements.
  std::vector<ColumnFlag> flags;
};

// `sheet` and `columns` are the values of `--sheet`, which may be empty, and of `--column`.
absl::StatusOr<TableSource> LoadTableSource(const std::string& path, const std::string& sheet,
                                            const std::vector<std::string>& columns,
                                            const ResourceLimits& limits);

}  // namespace rodasolo
