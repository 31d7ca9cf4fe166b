#include <memory>

#include "base/error.h"
#include "net/grpc/signals.h"
#include "service/call/call.h"
#include "tools/cli/command.h"
#include "tools/cli/console/result_table.h"
#include "tools/cli/soils.h"
#include "tools/rig/wheel_rig.h"

namespace rodasolo::cli {
namespace {

struct RigOptions {
  std::string file;
  std::string csv;
};

absl::Status SweepRig(const v1::Rig& rig, Soil& soil, const std::stop_token& stop,
                      ResultTable& table) {
  const std::string simulation = RandomId("rig-");
  uint64_t epoch = 0;
  for (const RigPoint& point : PointsOf(rig)) {
    std::string where = absl::StrCat("slip ", point.slip);
    if (point.slip_angle_deg != 0) absl::StrAppend(&where, " at ", point.slip_angle_deg, "°");
    const absl::StatusOr<RigReading> reading = RunRig(rig, point, soil, simulation, epoch++, stop);
    if (!reading.ok()) return Prefixed(reading.status(), where, ": ");

    std::vector<double> row = {point.slip, reading->sinkage, reading->drawbar, reading->torque,
                               reading->side_force};
    if (!rig.slip_angles_deg().empty()) row.push_back(point.slip_angle_deg);
    RODASOLO_RETURN_IF_ERROR(table.Add(row));
    if (reading->bottomed) {
      PrintWarnings({where + ": the soil does not bear the load, and the wheel sank to its hub"});
    } else if (!reading->steady) {
      PrintWarnings({absl::StrCat(where, ": not steady after max_distance, ", rig.max_distance(),
                                  " radii; the row is the mean over the last half")});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<int> RunRigFile(const RigOptions& options) {
  RODASOLO_ASSIGN_OR_RETURN(const LoadedRig loaded, LoadRigFile(options.file));
  const StopSignals signals;
  const absl::StatusOr<std::unique_ptr<Soil>> soil =
      AllSoils(signals.token())(loaded.rig.soil(), ResourceLimits::Unlimited());
  if (!soil.ok()) return loaded.source.Locate(soil.status());

  std::vector<std::string> columns = {"slip", "sinkage", "drawbar", "torque", "side_force"};
  if (!loaded.rig.slip_angles_deg().empty()) columns.emplace_back("slip_angle_deg");
  ResultTable table(columns, options.csv);
  return table.Finish(SweepRig(loaded.rig, **soil, signals.token(), table), signals);
}

}  // namespace

Command RigCommand() {
  const auto options = std::make_shared<RigOptions>();
  return {
      .name = "rig",
      .summary = "Run one wheel in a soil bin to steady state, at each slip",
      .details =
          R"(Sinkage is in metres, forces in newtons and torque in N·m. The soil may be a remote one.

Example:
  rodasolo rig wheel.yaml --csv wheel.csv

A rig file:
  soil: {bekker: {preset: dry_sand}}
  gravity: earth
  wheel: {radius: 0.225, width: 0.2, grousers: {count: 24, height: 0.025}}
  load: 170
  speed: 0.2
  slips: [-0.2, 0, 0.1, 0.2, 0.4, 0.8]
  slip_angle_deg: 0)",
      .options = {{"RIG", "A YAML or JSON file", &options->file, "", true},
                  OutputOption("--csv", "Write a row per slip; - is stdout", &options->csv, "OUT")},
      .run = [options] { return RunRigFile(*options); },
      .is_networked = true,
  };
}

}  // namespace rodasolo::cli
