// The lines and numbers of a grid that is written as text.
// libcsv is not used, since it cannot take a run of blanks as one separator, and a grid may be too
// large to hold as strings.
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"

namespace rodasolo {

// Reads a file in pieces, so that a window can be cut from one that is too large for memory.
class GridLines {
 public:
  static absl::StatusOr<GridLines> Open(const std::string& path, const ResourceLimits& limits);

  // Reads the next line that is not blank, with plain spaces and minus signs. False at the end.
  absl::StatusOr<bool> Next(std::string& line);

  int64_t number() const { return number_; }  // Of that line, from 1.

 private:
  GridLines(std::unique_ptr<std::istream> in, const ResourceLimits& limits)
      : in_(std::move(in)), limits_(&limits) {}

  std::unique_ptr<std::istream> in_;
  const ResourceLimits* limits_;
  int64_t number_ = 0;
};

// A `separator` of ' ' stands for any run of white space. Cells lose their quotes and padding.
void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

// NaN for an empty cell or a word such as NA, and nothing for other text. A comma is a decimal one.
std::optional<double> NumberInCell(std::string_view cell);

// Reads the cells of one file, and checks that a comma in them cannot be a thousands separator.
class CellReader {
 public:
  absl::StatusOr<double> Read(std::string_view cell, int64_t line);
  absl::Status Finish() const;

 private:
  std::string first_grouped_;  // The first cell such as 1,234, with its line.
  bool has_decimal_comma_ = false;
  bool has_point_or_hundreds_ = false;
};

}  // namespace rodasolo
