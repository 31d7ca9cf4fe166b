// One rover of a world: its constant model, its state, and its workspace.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "boundary/contact_result.h"
#include "boundary/wheel_geometry.h"
#include "vehicle/rover_model.h"
#include "vehicle/rover_state.h"

namespace rodasolo {

struct StepSettings : DynamicsSettings {
  double floor_depth = 0;         // The sinkage, in wheel radii, at which a rigid floor lies.
  bool ignores_grousers = false;  // The soil treats every wheel as smooth.
  bool retries = false;           // The soil is asked again until the velocities agree.
};

struct RoverWorkspace : MultibodyWorkspace {
  std::span<WheelState> wheels;  // Its part of the query to the soil.
  // The soil's answers that are not rigid surfaces, completed and sorted by wheel.
  std::vector<const ContactResult*> soil_contacts;
  Wrench ray_wrench;  // On the chassis of a raycast vehicle, about its centre of mass.
};

struct Rover {
  // At rest at the origin, with every joint as near to 0 as its limits and couplings allow.
  Rover(std::string rover_name, std::shared_ptr<const RoverModel> rover_model);

  MultibodyView Body() { return {*model, state.body, workspace}; }
  const Kinematics::Link& link(int index) const { return workspace.kinematics.link(index); }
  void UpdateKinematics() { workspace.kinematics.Update(*model, state.body); }

  // Call it after the rover has been teleported.
  void ClearContactHistory();

  Motion MotionOf(int index) const { return workspace.kinematics.MotionOf(index, state.body); }
  Motion Hub(int wheel) const { return MotionOf(model->wheels[wheel].spin); }

  WheelSpeeds SpeedsOver(int wheel, const SupportSurface& support) const;

  std::string name;
  std::shared_ptr<const RoverModel> model;
  RoverState state;
  RoverWorkspace workspace;
};

}  // namespace rodasolo
