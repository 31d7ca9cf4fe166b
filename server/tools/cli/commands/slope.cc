#include "tools/rig/slope.h"

#include <cmath>
#include <memory>

#include "base/error.h"
#include "net/grpc/signals.h"
#include "service/call/call.h"
#include "tools/cli/command.h"
#include "tools/cli/console/result_table.h"
#include "tools/cli/soils.h"
#include "tools/cli/user_limits.h"

namespace rodasolo::cli {
namespace {

struct SlopeOptions {
  std::string scenario;
  std::vector<double> slopes = {0, 2.5, 5, 7.5, 10, 12.5, 15, 20, 25, 30};
  double speed = 0.1;
  std::string csv;
};

const char* WarningFor(SlopeOutcome outcome) {
  if (outcome == SlopeOutcome::kStuck) return "the rover cannot climb it";
  if (outcome == SlopeOutcome::kRolledOver) return "the rover rolled over";
  return "the slip did not settle; the row is the mean over the last half";
}

absl::Status SweepSlopes(const LoadedScenario& scenario, const SlopeOptions& options,
                         const std::stop_token& stop, ResultTable& table) {
  for (const double slope : options.slopes) {
    const std::string where = absl::StrCat("slope ", slope, "°: ");
    const absl::StatusOr<SlopeReading> reading =
        RunSlope(scenario, {slope, options.speed}, AllSoils(stop), RandomId("slope-"), stop);
    if (!reading.ok()) return Prefixed(reading.status(), where);
    const bool climbs =
        reading->outcome == SlopeOutcome::kSteady || reading->outcome == SlopeOutcome::kUnsteady;
    RODASOLO_RETURN_IF_ERROR(
        table.Add({slope, reading->slip, reading->sinkage, reading->drawbar, reading->torque,
                   reading->load, reading->speed, climbs ? 1.0 : 0.0}));
    if (reading->outcome != SlopeOutcome::kSteady)
      PrintWarnings({where + WarningFor(reading->outcome)});
  }
  return absl::OkStatus();
}

absl::StatusOr<int> RunSlopes(const SlopeOptions& options) {
  for (const double slope : options.slopes) {
    if (std::abs(slope) <= 60) continue;
    return Invalid("--slopes has ", slope, "; each must be within ±60 (degrees)");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSlopeSpeed(options.speed), "--speed "));
  RODASOLO_ASSIGN_OR_RETURN(const LoadedScenario scenario,
                            LoadScenarioFile(options.scenario, UserLimits()));
  if (scenario.scenario.rovers(0).wheels().empty()) {
    return scenario.source.Locate(InvalidField("rovers[0]", " has no wheels, so it cannot climb"));
  }
  PrintWarnings(scenario.warnings);
  const StopSignals signals;
  ResultTable table(
      {"slope_deg", "slip", "sinkage", "drawbar", "torque", "load", "speed", "climbs"},
      options.csv);
  return table.Finish(SweepSlopes(scenario, options, signals.token(), table), signals);
}

}  // namespace

Command SlopeCommand() {
  const auto options = std::make_shared<SlopeOptions>();
  return {
      .name = "slope",
      .summary = "Drive a rover up planes, to find its steady slip on each",
      .details =
          R"(It takes the scenario's first rover, soil, gravity and rate. Each figure is the mean over the
wheels, in the units of `rodasolo rig`.

Example:
  echo '{soil: {bekker: {preset: lunar}}, rovers: [{preset: cart}]}' > cart.yaml
  rodasolo slope cart.yaml --slopes 0,5,10,15,20 --csv cart.csv)",
      .options = {{"SCENARIO", "A YAML or JSON file", &options->scenario, "", true},
                  {"--slopes", "Degrees, positive uphill; 0 to 30 if absent", &options->slopes,
                   "A,B,..."},
                  {"--speed", "Rim speed in m/s, not counting grousers", &options->speed, "SPEED"},
                  OutputOption("--csv", "Write a row per slope; - is stdout", &options->csv,
                               "OUT")},
      .run = [options] { return RunSlopes(*options); },
      .is_networked = true,
  };
}

}  // namespace rodasolo::cli
