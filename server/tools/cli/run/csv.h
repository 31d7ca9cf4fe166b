#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/table/csv_writer.h"
#include "rodasolo/v1/scenario.pb.h"
#include "rodasolo/v1/state.pb.h"

namespace rodasolo::cli {

// The CSV of a run: a row per rover per step. It has columns for every rover's wheels and
// colliders, in order of appearance, and a rover leaves empty those of parts that it lacks.
class RunCsv {
 public:
  // Writes the header, unless the kept bytes have it, and the rows of `start`.
  static absl::StatusOr<RunCsv> Create(const std::string& path, const v1::Scenario& scenario,
                                       const v1::SimulationState& start, uint64_t kept_bytes);

  absl::Status Add(const v1::SimulationState& state);
  absl::Status Sync() { return file_.Sync(); }
  absl::Status Close() { return file_.Close(); }

 private:
  // Indices of `cells_`, in the order of a part's readings.
  using Columns = std::vector<size_t>;

  struct RoverColumns {
    std::vector<Columns> wheels;
    std::map<std::string, Columns> colliders;  // By name.
  };

  explicit RunCsv(CsvWriter file) : file_(std::move(file)) {}

  // Returns the names of `cells_`.
  std::vector<std::string> ChooseColumns(const v1::Scenario& scenario,
                                         const v1::SimulationState& start);
  void FillRoverCells(const v1::RoverState& rover, const RoverColumns& columns);
  void FillBodyCells(const v1::SimulationState& state);

  CsvWriter file_;
  std::vector<RoverColumns> rovers_;
  std::vector<Columns> bodies_;  // Of the first loose bodies.
  std::optional<size_t> awake_;
  std::vector<std::optional<double>> cells_;  // Those after the chassis's.
};

}  // namespace rodasolo::cli
