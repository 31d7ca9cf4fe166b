// Results that go to a terminal, and to a CSV file if one is named.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/csv_writer.h"
#include "net/grpc/signals.h"

namespace rodasolo::cli {

class ResultTable {
 public:
  // `csv` may be empty; if it is "-", stdout gets the CSV alone. Nothing is written until the
  // first row, so that a run that cannot start does not wipe an earlier one's file.
  ResultTable(std::vector<std::string> columns, std::string csv)
      : columns_(std::move(columns)), path_(std::move(csv)) {}

  absl::Status Add(const std::vector<double>& row);
  // Closes the file, and returns the exit code of a sweep that ended with `status`.
  absl::StatusOr<int> Finish(const absl::Status& status, const StopSignals& signals);

 private:
  std::vector<std::string> columns_;
  std::string path_;
  bool has_header_ = false;
  std::optional<CsvWriter> file_;
};

}  // namespace rodasolo::cli
