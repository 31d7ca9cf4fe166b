// A rover in a step: its model, its state, and what follows from them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "boundary/contact_result.h"
#include "boundary/wheel_geometry.h"
#include "dynamics/kinematics.h"
#include "dynamics/rover_model.h"
#include "dynamics/rover_state.h"

namespace rodasolo {

struct RigidContact {
  int wheel = kChassis;
  Ground ground;             // With its friction.
  std::optional<int> rover;  // The other rover, whose chassis this ground is.
  bool from_soil = false;
};

struct Rover {
  // At rest at the origin, with every joint as near to 0 as its stops and couplings allow.
  explicit Rover(std::shared_ptr<const RoverModel> rover_model);

  void UpdateKinematics() { kinematics.Update(*model, state); }

  // Drops what it remembers of its contacts, after it was moved by hand.
  void ForgetContacts();

  // The frame of a joint's link, or of the chassis.
  Motion MotionOf(int joint) const;
  Motion Hub(int wheel) const { return MotionOf(model->wheels[wheel].spin); }

  // Relative to the wheel's footing; all 0 if it has none.
  WheelSpeeds SpeedsOverGround(int wheel) const;
  WheelSpeeds SpeedsOver(int wheel, const Footing& footing) const;

  std::shared_ptr<const RoverModel> model;
  RoverState state;
  Kinematics kinematics;

  // The input of the coming substep.
  std::span<WheelState> wheels;  // Its part of the query to the soil.
  std::vector<RigidContact> rigid_contacts;
  std::vector<const ContactResult*>
      soil_contacts;      // Completed, sorted by wheel, and none is rigid.
  Wrench outside_wrench;  // On the chassis, about its centre of mass.
  Wrench ray_wrench;      // The same, from a soil that holds the suspension.
};

}  // namespace rodasolo
