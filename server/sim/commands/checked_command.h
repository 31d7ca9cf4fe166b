// A command, checked against one rover and ready to apply.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/command.pb.h"
#include "vehicle/drive/commands.h"

namespace rodasolo {

class CheckedCommand {
 public:
  static absl::StatusOr<CheckedCommand> Build(const v1::Command& command, const Rover& rover,
                                              const std::string& path);

  void Apply(Rover& rover) const;

  // Warns if it exceeds a motor's top speed, which may be a default.
  std::optional<std::string> TopSpeedWarning(const RoverModel& model,
                                             const std::string& path) const;

 private:
  struct WheelOverride {
    int wheel = 0;
    std::optional<MotorMode> mode;
    double value = 0;
    std::optional<double> brake;
    bool steers = false;
  };

  absl::Status AddWheel(const v1::WheelCommand& command, const RoverModel& model,
                        const std::string& path);
  void AddServoTarget(const RoverModel& model, int joint, double position);
  void KeepToPath(const RoverModel& model, RoverState& state) const;
  void ApplyOverrides(const RoverModel& model, RoverState& state) const;

  DriveCommand drive_;
  std::vector<WheelOverride> wheels_;
  std::vector<std::pair<int, double>> servo_targets_;  // A joint, and its position.
};

}  // namespace rodasolo
