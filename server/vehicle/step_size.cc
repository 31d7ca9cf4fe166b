#include "vehicle/step_size.h"

#include <algorithm>

#include "coupling/step_control.h"

namespace rodasolo {
namespace {

// Calls visit(wheel, torque) for each driven wheel, with the N·m that its command asks for. That is
// 0 unless it is a torque or a throttle.
template <typename Visit>
void ForEachAskedTorque(const Rover& rover, Visit visit) {
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      const WheelTarget& target = rover.state.wheels[w].target;
      const double unit = target.mode == MotorMode::kTorque     ? 1
                          : target.mode == MotorMode::kThrottle ? motor.TorquePerWheel()
                                                                : 0;
      visit(w, (1 - target.brake) * target.value * unit);
    }
  }
}

bool IsOnSoil(const Rover& rover, size_t wheel) {
  return rover.workspace.wheels[wheel].ground && !rover.state.wheels[wheel].soil.rigid;
}

}  // namespace

double LongestSubstep(const Rover& rover, double step, double gravity, double longest) {
  const RoverState& state = rover.state;
  const bool falling = std::ranges::all_of(state.wheels, [](auto& w) { return w.load == 0; });
  const StepContext context{step, gravity, falling, state.coupling.budget};
  ForEachAskedTorque(rover, [&](int w, double torque) {
    if (torque == 0 || !IsOnSoil(rover, w)) return;
    const WheelData& data = state.wheels[w];
    longest = LimitSpeedError(rover.workspace.wheels[w], data.soil.coupling,
                              torque - data.asked_torque, context, longest);
  });
  for (size_t w = 0; w < rover.workspace.wheels.size(); ++w) {
    const WheelCoupling& coupling = state.wheels[w].soil.coupling;
    longest = ResolveRipple(coupling, step, longest);
    if (IsOnSoil(rover, w))
      longest = LimitDepthError(rover.workspace.wheels[w], coupling, context, longest);
  }
  return longest;
}

void RecordSubstepStart(double share, Rover& rover) {
  rover.state.coupling.budget.Spend(share);
  ForEachAskedTorque(rover,
                     [&](int w, double torque) { rover.state.wheels[w].asked_torque = torque; });
}

}  // namespace rodasolo
