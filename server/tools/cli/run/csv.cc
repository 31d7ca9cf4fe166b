#include "tools/cli/run/csv.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <set>

#include "base/error.h"
#include "io/scenario/size_limits.h"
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

// Gives each name one column, in order of first use.
class ColumnNames {
 public:
  size_t Find(const std::string& name) {
    const auto [entry, is_new] = indices_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(name);
    return entry->second;
  }

  std::vector<size_t> Find(const std::string& part, std::initializer_list<const char*> suffixes) {
    std::vector<size_t> columns;
    for (const char* suffix : suffixes) columns.push_back(Find(part + suffix));
    return columns;
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::map<std::string, size_t> indices_;
  std::vector<std::string> names_;
};

// The chassis's box has columns only beside colliders or loose bodies, or with no wheels.
std::vector<std::string> ReportedColliders(const v1::Rover& rover, bool has_loose_bodies) {
  std::vector<std::string> names;
  if (!rover.wheels().empty() && CountColliders(rover) == 0 && !has_loose_bodies) return names;
  const v1::Chassis& chassis = rover.chassis();
  if (!chassis.has_collides() || chassis.collides()) names.emplace_back("chassis");
  for (const v1::Collider& collider : chassis.colliders()) names.push_back(collider.name());
  for (const v1::Link& link : rover.links()) {
    for (const v1::Collider& collider : link.colliders()) names.push_back(collider.name());
  }
  return names;
}

}  // namespace

absl::StatusOr<RunCsv> RunCsv::Create(const std::string& path, const v1::Scenario& scenario,
                                      const v1::SimulationState& start, uint64_t kept_bytes) {
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  RODASOLO_ASSIGN_OR_RETURN(CsvWriter file, CsvWriter::Create(path, kept_bytes));
  RunCsv csv(std::move(file));
  const std::vector<std::string> names = csv.ChooseColumns(scenario, start);
  csv.cells_.resize(names.size());
  if (kept_bytes == 0) {
    for (const char* column : kRoverColumns) csv.file_.Text(column);
    for (const std::string& name : names) csv.file_.Text(name);
    RODASOLO_RETURN_IF_ERROR(csv.file_.EndRow());
  }
  RODASOLO_RETURN_IF_ERROR(csv.Add(start));
  return csv;
}

std::vector<std::string> RunCsv::ChooseColumns(const v1::Scenario& scenario,
                                               const v1::SimulationState& start) {
  ColumnNames columns;
  for (const v1::RoverState& rover : start.rovers()) {
    RoverColumns& own = rovers_.emplace_back();
    for (const v1::WheelReport& wheel : rover.wheels()) {
      Columns& of_wheel = own.wheels.emplace_back();
      for (const WheelColumn& column : kWheelColumns) {
        of_wheel.push_back(columns.Find(wheel.name() + column.suffix));
      }
    }
  }
  for (int r = 0; r < start.rovers_size(); ++r) {
    const v1::Rover& rover = scenario.rovers(r);
    for (int w = 0; w < rover.wheels_size(); ++w) {
      if (rover.wheels(w).compliance_case() == v1::Wheel::COMPLIANCE_NOT_SET) continue;
      rovers_[r].wheels[w].push_back(columns.Find(rover.wheels(w).name() + ".deflection"));
    }
    for (const std::string& name : ReportedColliders(rover, !start.bodies().empty())) {
      rovers_[r].colliders[name] = columns.Find(name, {".fx", ".fy", ".fz", ".sinkage"});
    }
  }

  // There may be thousands of rocks, so only the first that the scenario lists are followed.
  constexpr int64_t kMaxBodies = 32;
  const int64_t listed = std::ranges::count_if(scenario.terrain().bodies(), &v1::Body::has_mass);
  std::set<std::string> taken;
  for (int i = 0; i < std::min<int64_t>({listed, kMaxBodies, start.bodies_size()}); ++i) {
    std::string name = start.bodies(i).name();
    while (!taken.insert(name).second) absl::StrAppend(&name, "_", i);
    bodies_.push_back(columns.Find(name, {".x", ".y", ".z"}));
  }
  if (!start.bodies().empty()) awake_ = columns.Find("bodies_awake");
  return columns.names();
}

void RunCsv::FillRoverCells(const v1::RoverState& rover, const RoverColumns& columns) {
  for (int w = 0; w < rover.wheels_size(); ++w) {
    const Columns& of_wheel = columns.wheels[w];
    for (size_t i = 0; i < kWheelColumns.size(); ++i) {
      cells_[of_wheel[i]] = (rover.wheels(w).*kWheelColumns[i].value)();
    }
    if (of_wheel.size() > kWheelColumns.size()) {
      cells_[of_wheel.back()] = rover.wheels(w).deflection();
    }
  }
  for (const auto& [name, of_collider] : columns.colliders) {
    for (const size_t column : of_collider) cells_[column] = 0;
  }
  for (const v1::ContactReport& contact : rover.contacts()) {
    const auto found = columns.colliders.find(contact.collider());
    if (found == columns.colliders.end()) continue;
    const Columns& at = found->second;
    *cells_[at[0]] += contact.force().x();
    *cells_[at[1]] += contact.force().y();
    *cells_[at[2]] += contact.force().z();
    cells_[at[3]] = std::max(*cells_[at[3]], contact.sinkage());
  }
}

void RunCsv::FillBodyCells(const v1::SimulationState& state) {
  for (int i = 0; i < std::min<int64_t>(std::ssize(bodies_), state.bodies_size()); ++i) {
    const v1::Vec3& at = state.bodies(i).motion().position();
    cells_[bodies_[i][0]] = at.x();
    cells_[bodies_[i][1]] = at.y();
    cells_[bodies_[i][2]] = at.z();
  }
  if (!awake_) return;
  cells_[*awake_] = std::ranges::count_if(state.bodies(), [](const v1::LooseBodyState& body) {
    return !body.asleep() && !body.out_of_bounds();
  });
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
    std::ranges::fill(cells_, std::nullopt);
    FillRoverCells(rover, rovers_[i]);
    FillBodyCells(state);
    for (const std::optional<double>& cell : cells_) cell ? file_.Number(*cell) : file_.Text("");
    RODASOLO_RETURN_IF_ERROR(file_.EndRow());
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::cli
