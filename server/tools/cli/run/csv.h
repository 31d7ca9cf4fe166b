#pragma once

#include <string>
#include <vector>

#include "io/table/csv_writer.h"
#include "rodasolo/v1/state.pb.h"

namespace rodasolo::cli {

// The CSV of a run: a row per rover per step. It has columns for every rover's wheels, in order of
// appearance, and a rover leaves empty those of wheels that it lacks.
class RunCsv {
 public:
  // Writes the header, unless the kept bytes have it, and the rows of `start`.
  static absl::StatusOr<RunCsv> Create(const std::string& path, const v1::SimulationState& start,
                                       uint64_t kept_bytes);

  absl::Status Add(const v1::SimulationState& state);
  absl::Status Sync() { return file_.Sync(); }
  absl::Status Close() { return file_.Close(); }

 private:
  explicit RunCsv(CsvWriter file) : file_(std::move(file)) {}

  CsvWriter file_;
  std::vector<std::vector<int>> wheel_of_;  // By rover, then by group of columns; -1 for none.
};

}  // namespace rodasolo::cli
