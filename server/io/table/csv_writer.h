#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/disk.h"

namespace rodasolo {

// The shortest text that reads back as the same bits.
std::string ShortestDecimal(double value);

// Writes a CSV file. Rows are buffered, so call Close even after a failure.
class CsvWriter {
 public:
  // The path "-" is stdout. The rows follow the first `kept_bytes` of the existing file.
  static absl::StatusOr<CsvWriter> Create(const std::string& path, uint64_t kept_bytes = 0);

  void Number(double value);
  void Integer(uint64_t value);
  // Quoted if necessary, and with a ' in front if a spreadsheet would run or convert it.
  void Text(const std::string& text);
  absl::Status EndRow();

  // Both wait until the finished rows are on the disk.
  absl::Status Sync();
  absl::Status Close();

 private:
  absl::Status Flush();

  std::optional<GrowingFile> file_;  // None for stdout.
  std::string row_;                  // Each cell is followed by a comma.
  std::string buffer_;
};

}  // namespace rodasolo
