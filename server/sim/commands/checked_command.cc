#include "sim/commands/checked_command.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/wire/rules.h"
#include "sim/names.h"
#include "vehicle/drive/layout.h"

namespace rodasolo {
namespace {

absl::StatusOr<DriveCommand> BuildDriveCommand(const v1::Command& command, const Rover& rover,
                                               const std::string& path) {
  const RoverModel& model = *rover.model;
  const bool is_twist = command.has_speed() || command.has_yaw_rate() || command.has_side_speed();
  const std::initializer_list<bool> modes = {is_twist, command.has_wheel_speed(),
                                             command.has_torque(), command.has_throttle()};
  if (std::ranges::count(modes, true) > 1 || (is_twist && command.has_steer())) {
    return InvalidField(path,
                        " drives in two modes at once; use one of wheel_speed, torque, speed with "
                        "yaw_rate, or throttle with steer");
  }
  if (command.side_speed() != 0 && !CanMoveSideways(model)) {
    return InvalidField(path + ".side_speed", " needs every wheel of \"", rover.name,
                        "\" to steer, or to have rollers (`drive: mecanum` or `omni`)");
  }
  if (is_twist) {
    return DriveCommand{PlanarTwist{{command.speed(), command.side_speed()}, command.yaw_rate()},
                        command.brake()};
  }
  WheelDrive drive{MotorMode::kThrottle, command.throttle(), command.steer()};
  if (command.has_wheel_speed())
    drive = {MotorMode::kSpeed, command.wheel_speed(), command.steer()};
  if (command.has_torque()) drive = {MotorMode::kTorque, command.torque(), command.steer()};
  return DriveCommand{drive, command.brake()};
}

}  // namespace

absl::StatusOr<CheckedCommand> CheckedCommand::Build(const v1::Command& command, const Rover& rover,
                                                     const std::string& path) {
  const RoverModel& model = *rover.model;
  RODASOLO_RETURN_IF_ERROR(CheckSettings(command, path));
  CheckedCommand checked;
  RODASOLO_ASSIGN_OR_RETURN(checked.drive_, BuildDriveCommand(command, rover, path));
  for (int i = 0; i < command.wheels_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(
        checked.AddWheel(command.wheels(i), model, ItemPath(path, "wheels", i)));
  }
  for (int i = 0; i < command.joints_size(); ++i) {
    const std::string& name = command.joints(i).name();
    const std::string item = ItemPath(path, "joints", i) + ".name";
    RODASOLO_ASSIGN_OR_RETURN(const int joint, FindLink(model, name, item));
    if (!model.joints[joint].servo) {
      return InvalidField(item, " is \"", name, "\"; give that link a `servo` to command it");
    }
    checked.AddServoTarget(model, joint, command.joints(i).position());
  }
  return checked;
}

absl::Status CheckedCommand::AddWheel(const v1::WheelCommand& command, const RoverModel& model,
                                      const std::string& path) {
  WheelOverride& own = wheels_.emplace_back();
  RODASOLO_ASSIGN_OR_RETURN(own.wheel, FindWheel(model, command.name(), path + ".name"));
  if (command.has_brake()) own.brake = command.brake();
  if (command.drive_case() != v1::WheelCommand::DRIVE_NOT_SET) {
    if (std::ranges::find(model.motors, std::vector{own.wheel}, &MotorModel::wheels) ==
        model.motors.end()) {
      return InvalidField(path, " drives \"", command.name(),
                          "\", which has no motor of its own; it is undriven or in a differential");
    }
    own.mode = command.has_torque() ? MotorMode::kTorque : MotorMode::kSpeed;
    own.value = command.has_torque() ? command.torque() : command.wheel_speed();
  }
  if (command.has_steer_angle()) {
    const std::optional<int>& joint = model.wheels[own.wheel].steer;
    if (!joint) {
      return InvalidField(path + ".steer_angle", " is for \"", command.name(),
                          "\"; give that wheel `steering` to steer it");
    }
    AddServoTarget(model, *joint, command.steer_angle());
    own.steers = true;
  }
  return absl::OkStatus();
}

void CheckedCommand::AddServoTarget(const RoverModel& model, int joint, double position) {
  servo_targets_.emplace_back(
      joint, std::clamp(position, model.joints[joint].lower, model.joints[joint].upper));
}

void CheckedCommand::Apply(Rover& rover) const {
  const RoverModel& model = *rover.model;
  RoverState& state = rover.state;
  ApplyDrive(model, drive_, state);
  if (!rover.workspace.soil_drives) KeepToPath(model, state);
  ApplyOverrides(model, state);
}

void CheckedCommand::KeepToPath(const RoverModel& model, RoverState& state) const {
  // A plain wheel_speed asks for no path, so each motor does what it can.
  const auto* wheels = std::get_if<WheelDrive>(&drive_.drive);
  if (wheels != nullptr && (wheels->mode != MotorMode::kSpeed || !drive_.Turns())) return;
  // A wheel with a target of its own does not hold the others back.
  bool has_own_targets = false;
  for (const WheelOverride& own : wheels_) {
    if (!own.mode) continue;
    state.wheels[own.wheel].target.mode = MotorMode::kCoast;
    has_own_targets = true;
  }
  ScaleToTopSpeed(model, state);
  if (drive_.Turns() && !has_own_targets) FollowFadingMotors(model, state);
}

void CheckedCommand::ApplyOverrides(const RoverModel& model, RoverState& state) const {
  for (const WheelOverride& own : wheels_) {
    WheelTarget& target = state.wheels[own.wheel].target;
    if (own.mode) target = {*own.mode, own.value, target.brake, target.steer};
    if (own.steers) target.steer.reset();
    if (own.brake) target.brake = *own.brake;
  }
  for (const auto& [joint, position] : servo_targets_) {
    state.body.servo_targets[joint] = position;
    const auto is_steered_by_it = [servo = joint](const Swivel& swivel) {
      return swivel.steering && swivel.steering->servo == servo;
    };
    if (std::ranges::any_of(model.drive.swivels, is_steered_by_it)) state.steers_swivels = false;
  }
}

std::optional<std::string> CheckedCommand::TopSpeedWarning(const RoverModel& model,
                                                           const std::string& path) const {
  constexpr double kTolerance = 1.001;  // A command for the top speed itself may round above it.
  RoverState state;
  state.wheels.resize(model.wheels.size());
  state.body.servo_targets.resize(model.joints.size());
  ApplyDrive(model, drive_, state);
  ApplyOverrides(model, state);
  for (const MotorModel& motor : model.motors) {
    const double speed = TargetSpeedOf(motor, state);
    if (std::abs(speed) <= kTolerance * motor.max_speed) continue;
    return absl::StrFormat(
        "%s asks wheel \"%s\" for %.4g rad/s, but its motor's top speed is %.4g rad/s; "
        "raise the wheel's max_speed to drive faster",
        path, model.wheels[motor.wheels[0]].name, std::abs(speed), motor.max_speed);
  }
  return std::nullopt;
}

}  // namespace rodasolo
