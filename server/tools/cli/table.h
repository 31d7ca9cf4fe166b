// Results that go to a terminal, and to a CSV file if one is named.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/csv_writer.h"

namespace rodasolo::cli {

class ResultTable {
 public:
  // `csv` may be empty; if it is "-", stdout gets the CSV alone. Nothing is written until the
  // first row, so that a run that cannot start does not wipe an earlier one's file.
  ResultTable(std::vector<std::string> columns, std::string csv)
      : columns_(std::move(columns)), path_(std::move(csv)) {}

  absl::Status Add(const std::vector<double>& row);
  absl::Status Close();

 private:
  absl::Status Open();

  std::vector<std::string> columns_;
  std::string path_;
  bool open_ = false;
  std::optional<CsvWriter> file_;
};

}  // namespace rodasolo::cli
