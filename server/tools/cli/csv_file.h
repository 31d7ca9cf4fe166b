#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace rodasolo::cli {

// The shortest text that reads back as the same bits.
std::string CsvNumber(double value);

// A CSV file, written a whole row at a time. Rows that were ended are kept, whatever follows.
class CsvFile {
 public:
  // The path "-" is stdout. The rows follow the first `kept_bytes` of the file that is there.
  static absl::StatusOr<CsvFile> Create(const std::string& path, uint64_t kept_bytes = 0);

  void Number(double value);  // As CsvNumber.
  void Integer(uint64_t value);
  // Quoted if need be, and with a ' in front if a spreadsheet would run or convert it.
  void Text(const std::string& text);
  absl::Status EndRow();

  // Waits until the rows so far are on the disk.
  absl::Status Sync();

  // Only this finds a failure to write the last rows.
  absl::Status Close();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  CsvFile(std::string path, File file) : path_(std::move(path)), file_(std::move(file)) {}

  std::string path_;
  File file_;
  std::string row_;  // Each cell is followed by a comma.
};

}  // namespace rodasolo::cli
