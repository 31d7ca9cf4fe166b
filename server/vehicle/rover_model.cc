#include "vehicle/rover_model.h"

#include <algorithm>

#include "boundary/speculative_margin.h"

namespace rodasolo {

void CompleteRoverModel(RoverModel& model) {
  for (const WheelModel& wheel : model.wheels) {
    model.length = std::max(model.length, wheel.position.norm() + wheel.radius);
    model.joints[wheel.spin].lever = wheel.radius;
    if (wheel.steer) model.joints[*wheel.steer].lever = wheel.radius;
    model.colliders.push_back({.id = static_cast<int>(model.colliders.size()),
                               .link = wheel.spin,
                               .margin = SpeculativeMargin(wheel.radius, 0, 0),
                               .round = wheel.probe,
                               .radius = wheel.radius,
                               .width = wheel.width,
                               .min_cos_slope = wheel.min_cos_slope,
                               .mount = wheel.carrier,
                               .strut = wheel.strut});
  }
  if (model.box_collides) {
    model.colliders.push_back(
        {.friction = model.box_friction, .margin = 0.01 * model.length, .box = model.box});
  }
  std::vector<std::vector<int>> linked_joints;
  for (const MotorModel& motor : model.motors) {
    std::vector<int>& spins = linked_joints.emplace_back();
    for (const int wheel : motor.wheels) spins.push_back(model.wheels[wheel].spin);
  }
  for (const auto& [a, b] : model.tracks) {
    linked_joints.push_back({model.wheels[a].spin, model.wheels[b].spin});
  }
  CompleteModel(model, linked_joints);
}

}  // namespace rodasolo
