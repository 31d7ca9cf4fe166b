#include "tools/cli/run/csv.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "tools/cli/outputs.h"

namespace rodasolo::cli {
namespace {

constexpr std::array kRoverColumns = {"step", "time", "rover", "x",  "y",  "z",  "qw", "qx",
                                      "qy",   "qz",   "vx",    "vy", "vz", "wx", "wy", "wz"};

struct WheelColumn {
  const char* suffix;
  double (v1::WheelReport::*value)() const;
};

constexpr std::array<WheelColumn, 6> kWheelColumns = {{
    {".load", &v1::WheelReport::load},
    {".sinkage", &v1::WheelReport::sinkage},
    {".slip", &v1::WheelReport::slip},
    {".spin", &v1::WheelReport::spin},
    {".torque", &v1::WheelReport::torque},
    {".compression", &v1::WheelReport::compression},
}};

template <typename Vector>
void WriteXyz(const Vector& vector, CsvWriter& file) {
  for (const double value : {vector.x(), vector.y(), vector.z()}) file.Number(value);
}

}  // namespace

absl::StatusOr<RunCsv> RunCsv::Create(const std::string& path, const v1::SimulationState& start,
                                      uint64_t kept_bytes) {
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  RODASOLO_ASSIGN_OR_RETURN(CsvWriter file, CsvWriter::Create(path, kept_bytes));
  RunCsv csv(std::move(file));

  std::vector<std::string> names;
  for (const v1::RoverState& rover : start.rovers()) {
    std::vector<int>& wheel_of = csv.wheel_of_.emplace_back();
    for (int i = 0; i < rover.wheels_size(); ++i) {
      const size_t group = std::ranges::find(names, rover.wheels(i).name()) - names.begin();
      if (group == names.size()) names.push_back(rover.wheels(i).name());
      wheel_of.resize(names.size(), -1);
      wheel_of[group] = i;
    }
  }
  for (std::vector<int>& wheel_of : csv.wheel_of_) wheel_of.resize(names.size(), -1);

  if (kept_bytes == 0) {
    for (const char* column : kRoverColumns) csv.file_.Text(column);
    for (const std::string& name : names) {
      for (const WheelColumn& column : kWheelColumns) csv.file_.Text(name + column.suffix);
    }
    RODASOLO_RETURN_IF_ERROR(csv.file_.EndRow());
  }
  RODASOLO_RETURN_IF_ERROR(csv.Add(start));
  return csv;
}

absl::Status RunCsv::Add(const v1::SimulationState& state) {
  for (int i = 0; i < state.rovers_size(); ++i) {
    const v1::RoverState& rover = state.rovers(i);
    file_.Integer(state.step());
    file_.Number(state.time());
    file_.Text(rover.name());
    WriteXyz(rover.chassis().position(), file_);
    file_.Number(rover.chassis().orientation().w());
    WriteXyz(rover.chassis().orientation(), file_);
    WriteXyz(rover.chassis().linear_velocity(), file_);
    WriteXyz(rover.chassis().angular_velocity(), file_);
    for (const int wheel : wheel_of_[i]) {
      for (const WheelColumn& column : kWheelColumns) {
        wheel < 0 ? file_.Text("") : file_.Number((rover.wheels(wheel).*column.value)());
      }
    }
    RODASOLO_RETURN_IF_ERROR(file_.EndRow());
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::cli
