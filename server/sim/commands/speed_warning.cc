#include "sim/commands/speed_warning.h"

#include <cmath>

#include "absl/strings/str_format.h"

namespace rodasolo {

std::optional<std::string> TopSpeedWarning(const RoverModel& model, const CheckedCommand& orders,
                                           const std::string& path) {
  constexpr double kTolerance = 1.001;  // A command for the top speed itself may round above it.
  RoverState state;
  state.wheels.resize(model.wheels.size());
  state.body.servo_targets.resize(model.joints.size());
  orders.Apply(model, state);
  for (const MotorModel& motor : model.motors) {
    double asked = 0;
    for (const int wheel : motor.wheels) {
      const WheelTarget& target = state.wheels[wheel].target;
      if (target.mode != MotorMode::kSpeed) continue;
      asked += target.value / static_cast<double>(motor.wheels.size());
    }
    if (std::abs(asked) <= kTolerance * motor.max_speed) continue;
    return absl::StrFormat(
        "%s asks wheel \"%s\" for %.4g rad/s, but its motor's top speed is %.4g rad/s; "
        "raise the wheel's max_speed to drive faster",
        path, model.wheels[motor.wheels[0]].name, std::abs(asked), motor.max_speed);
  }
  return std::nullopt;
}

}  // namespace rodasolo
