#include "vehicle/rover.h"

#include <algorithm>
#include <utility>

namespace rodasolo {

Rover::Rover(std::string rover_name, std::shared_ptr<const RoverModel> rover_model)
    : name(std::move(rover_name)), model(std::move(rover_model)) {
  state.body = StartOf(*model);
  state.wheels.resize(model->wheels.size());
  UpdateKinematics();
}

void Rover::ClearContactHistory() {
  state.body.cache.rows.clear();
  state.body.cache.velocity_change.clear();
  state.coupling.energy_credit.reset();
  state.bodies.clear();
  state.body.asleep = false;
  state.body.rest_time = 0;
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
  WheelSpeeds speeds = SpeedsOf(hub, FrameOf(hub.Axle(), support.normal), support.velocity);
  // What the rollers take up is no slip. Soft soil knows nothing of them.
  const std::optional<RollerModel>& rollers = model->wheels[wheel].rollers;
  if (rollers && support.on_rim) {
    speeds.hub += std::exchange(speeds.side, 0) * rollers->axis.y() / rollers->axis.x();
  }
  return speeds;
}

}  // namespace rodasolo
