#include <cstdio>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "tools/cli/command.h"
#include "tools/cli/outputs.h"
#include "tools/cli/rover/formats.h"
#include "tools/cli/rover/input.h"
#include "tools/cli/rover/wording.h"
#include "tools/cli/user_limits.h"

namespace rodasolo::cli {
namespace {

struct RoverOptions {
  inspection::RoverInput input;
  bool json = false;
  std::string svg;
};

absl::StatusOr<int> InspectRover(const RoverOptions& options) {
  if (absl::EndsWithIgnoreCase(options.svg, ".png")) {
    return Invalid("--svg writes SVG, which a browser shows; end the file's name in .svg");
  }
  RODASOLO_RETURN_IF_ERROR(CheckOutput("--svg", options.svg));
  const absl::StatusOr<inspection::Inspection> found =
      inspection::Inspect(options.input, UserLimits());
  if (!found.ok()) {  // The message may quote names from the file.
    std::vector<std::string> lines = absl::StrSplit(found.status().message(), '\n');
    for (std::string& line : lines) line = inspection::Printable(line);
    return Invalid(absl::StrJoin(lines, "\n"));
  }
  if (!options.svg.empty()) {
    RODASOLO_RETURN_IF_ERROR(WriteOutput(options.svg, inspection::AsSvg(*found)));
  }
  std::fputs((options.json ? inspection::AsJson(*found) : inspection::AsText(*found)).c_str(),
             stdout);
  return 0;
}

}  // namespace

Command RoverCommand() {
  const auto options = std::make_shared<RoverOptions>();
  inspection::RoverInput& input = options->input;
  return {
      .name = "rover",
      .summary = "Describe what was understood of a robot's file, and draw it",
      .details =
          R"(It loads the rover as a run does, and lists each guess. Lengths are in metres, in the chassis
frame: x forward, y left and z up. A xacro file runs code, so open only one that you trust.

Examples:
  rodasolo rover curiosity --svg curiosity.svg
  rodasolo rover robot.urdf.xacro mecanum:=true --skip-package lidar_description
  rodasolo rover robot.urdf --set 'chassis: {mass: 20}, every_wheel: {max_torque: 5}'
  rodasolo rover scenario.yaml --json)",
      .options = {{"FILE", "A URDF or xacro file, a scenario, or a preset's name", &input.file, "",
                   true},
                  {"ARGS", "Arguments of a xacro file", &input.xacro_args, "NAME:=VALUE"},
                  {"--set", "Any keys that a scenario's rover takes", &input.keys, "YAML"},
                  {.name = "--package-path",
                   .help = "A folder that holds ROS packages; repeatable",
                   .value = &input.package_paths,
                   .value_name = "FOLDER",
                   .is_repeated = true},
                  {.name = "--skip-package",
                   .help = "A ROS package to do without; repeatable",
                   .value = &input.skip_packages,
                   .value_name = "NAME",
                   .is_repeated = true},
                  {"--json", "Print one JSON object", &options->json},
                  OutputOption("--svg", "Draw the top, side and front views, to scale",
                               &options->svg, "OUT")},
      .run = [options] { return InspectRover(*options); },
  };
}

}  // namespace rodasolo::cli
