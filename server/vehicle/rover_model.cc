#include "vehicle/rover_model.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "boundary/speculative_margin.h"
#include "vehicle/belts.h"

namespace rodasolo {
namespace {

void AddWheelColliders(RoverModel& model) {
  for (const WheelModel& wheel : model.wheels) {
    model.length = std::max(model.length, wheel.position.norm() + wheel.radius);
    model.joints[wheel.spin].lever = wheel.radius;
    if (wheel.steer) model.joints[*wheel.steer].lever = wheel.radius;
    model.has_tyres |= wheel.spring.has_value();
    model.has_grousers |= wheel.grousers.height > 0;
    model.colliders.push_back(
        {.id = static_cast<int>(model.colliders.size()),
         .link = wheel.spin,
         .margin = SpeculativeMargin(wheel.radius, 0, 0),
         .solid = std::make_shared<ConvexSolid>(CylinderGeometry{wheel.radius, wheel.width / 2}),
         .probe = wheel.probe,
         .radius = wheel.radius,
         .width = wheel.width,
         .min_cos_slope = wheel.min_cos_slope,
         .mount = wheel.carrier,
         .strut = wheel.strut,
         .spring = wheel.spring,
         .name = wheel.name});
    if (wheel.rollers) model.colliders.back().grip = wheel.rollers->axis;
  }
}

}  // namespace

bool HasTools(const RoverModel& model) {
  return std::ranges::any_of(model.bodies(),
                             [](const Collider& body) { return !body.is_envelope && !body.span; });
}

bool IsBallCaster(const RoverModel& model, const Collider& collider) {
  constexpr double kMaxFriction = 0.1;
  if (collider.is_envelope || collider.friction > kMaxFriction) return false;
  const Vec3 down = -collider.rotation.value_or(Mat3::Identity()).row(2).transpose();
  const double bottom =
      collider.position.z() - down.dot(SupportPoint(collider.solid->geometry(), down));
  return std::ranges::any_of(model.wheels, [&](const WheelModel& wheel) {
    return bottom < wheel.position.z() - wheel.radius / 2;
  });
}

void CompleteRoverModel(RoverModel& model, const BeltCleats& cleats) {
  std::vector<Collider> bodies = std::exchange(model.colliders, {});
  AddWheelColliders(model);
  if (model.box_collides) {
    bodies.insert(bodies.begin(),
                  {.friction = model.box_friction,
                   .solid = std::make_shared<ConvexSolid>(BoxGeometry{model.box.half_size}),
                   .position = model.box.center,
                   .is_envelope = true,
                   .name = "chassis"});
  }
  for (const Collider& body : bodies) {
    if (model.wheels.empty()) model.length = std::max(model.length, ReachOf(model, body));
  }
  double mass = model.base_mass;
  for (const JointModel& joint : model.joints) mass += joint.mass;
  for (const Collider& body : bodies) {
    model.colliders.push_back(body);
    model.body_models.push_back({mass / static_cast<double>(bodies.size()), body.link + 1});
  }
  if (model.drive.kind == DriveKind::kTracks) AddBelts(cleats, model);
  int id = 0;
  for (Collider& body : std::span(model.colliders).subspan(model.wheels.size())) {
    body.id = --id;
    body.margin = 0.01 * model.length;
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
