#include "sim/commands/checked_command.h"

#include <algorithm>

#include "base/error.h"
#include "io/wire/rules.h"
#include "sim/names.h"

namespace rodasolo {
namespace {

absl::StatusOr<DriveCommand> BuildDriveCommand(const v1::Command& command, const Rover& rover,
                                               const std::string& path) {
  const RoverModel& model = *rover.model;
  const bool by_body = command.has_speed() || command.has_yaw_rate() || command.has_side_speed();
  const std::initializer_list<bool> ways = {by_body, command.has_wheel_speed(),
                                            command.has_torque(), command.has_throttle()};
  if (std::ranges::count(ways, true) > 1 || (by_body && command.has_steer())) {
    return Invalid(path,
                   " drives in two ways at once; use one of wheel_speed, torque, speed with "
                   "yaw_rate, or throttle with steer");
  }
  const auto steers = [](const WheelModel& wheel) { return wheel.steer.has_value(); };
  if (command.side_speed() != 0 && !std::ranges::all_of(model.wheels, steers)) {
    return Invalid(path, ".side_speed needs every wheel of \"", rover.name, "\" to steer");
  }
  if (by_body) {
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
  CheckedCommand orders;
  RODASOLO_ASSIGN_OR_RETURN(orders.drive_, BuildDriveCommand(command, rover, path));
  for (int i = 0; i < command.wheels_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(
        orders.AddWheel(command.wheels(i), model, ItemPath(path, "wheels", i)));
  }
  for (int i = 0; i < command.joints_size(); ++i) {
    const std::string& name = command.joints(i).name();
    const std::string item = ItemPath(path, "joints", i) + ".name";
    RODASOLO_ASSIGN_OR_RETURN(const int joint, FindLink(model, name, item));
    if (!model.joints[joint].servo) {
      return Invalid(item, " is \"", name, "\"; give that link a `servo` to command it");
    }
    orders.AddServoTarget(model, joint, command.joints(i).position());
  }
  return orders;
}

absl::Status CheckedCommand::AddWheel(const v1::WheelCommand& command, const RoverModel& model,
                                      const std::string& path) {
  WheelOrder& order = wheels_.emplace_back();
  RODASOLO_ASSIGN_OR_RETURN(order.wheel, FindWheel(model, command.name(), path + ".name"));
  if (command.has_brake()) order.brake = command.brake();
  if (command.drive_case() != v1::WheelCommand::DRIVE_NOT_SET) {
    if (std::ranges::find(model.motors, std::vector{order.wheel}, &MotorModel::wheels) ==
        model.motors.end()) {
      return Invalid(path, " drives \"", command.name(),
                     "\", which has no motor of its own; it is undriven or in a differential");
    }
    order.mode = command.has_torque() ? MotorMode::kTorque : MotorMode::kSpeed;
    order.value = command.has_torque() ? command.torque() : command.wheel_speed();
  }
  if (command.has_steer_angle()) {
    const std::optional<int>& joint = model.wheels[order.wheel].steer;
    if (!joint) {
      return Invalid(path, ".steer_angle is for \"", command.name(),
                     "\"; give that wheel `steering` to steer it");
    }
    AddServoTarget(model, *joint, command.steer_angle());
    order.steers = true;
  }
  return absl::OkStatus();
}

void CheckedCommand::AddServoTarget(const RoverModel& model, int joint, double position) {
  servo_targets_.emplace_back(
      joint, std::clamp(position, model.joints[joint].lower, model.joints[joint].upper));
}

void CheckedCommand::Apply(const RoverModel& model, RoverState& state) const {
  ApplyDrive(model, drive_, state);
  for (const WheelOrder& order : wheels_) {
    WheelTarget& target = state.wheels[order.wheel].target;
    if (order.mode) target = {*order.mode, order.value, target.brake, target.steer};
    if (order.steers) target.steer.reset();
    if (order.brake) target.brake = *order.brake;
  }
  for (const auto& [joint, position] : servo_targets_) state.body.servo_targets[joint] = position;
}

}  // namespace rodasolo
