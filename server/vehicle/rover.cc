#include "vehicle/rover.h"

#include <algorithm>
#include <utility>

namespace rodasolo {

Rover::Rover(std::string rover_name, std::shared_ptr<const RoverModel> rover_model)
    : name(std::move(rover_name)), model(std::move(rover_model)) {
  for (const JointModel& joint : model->joints) {
    state.body.positions.push_back(std::clamp(0.0, joint.lower, joint.upper));
  }
  for (const CouplingModel& coupling : model->couplings) {
    state.body.positions[coupling.joint] =
        coupling.ratio * state.body.positions[coupling.follows] + coupling.offset;
  }
  state.body.rates.resize(model->joints.size());
  state.body.servo_targets = state.body.positions;
  state.wheels.resize(model->wheels.size());
  UpdateKinematics();
}

void Rover::ClearContactHistory() {
  state.body.cache.rows.clear();
  state.body.cache.velocity_change.clear();
  state.coupling.energy_credit.reset();
  for (WheelData& wheel : state.wheels) {
    wheel.ground_cache.grounds.clear();
    wheel.ground_cache.uses_left = 0;
    wheel.soil = {};
  }
}

WheelSpeeds Rover::SpeedsOver(int wheel, const SupportSurface& support) const {
  WheelState hub;
  static_cast<Motion&>(hub) = Hub(wheel);
  hub.radius = model->wheels[wheel].radius;
  if (!support.on_rim) hub.grousers = model->wheels[wheel].grousers;
  return SpeedsOf(hub, FrameOf(hub.Axle(), support.normal), support.velocity);
}

}  // namespace rodasolo
