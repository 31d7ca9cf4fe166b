// One rover of a world: its constant model, its state, and its workspace. A loose body is stepped
// as a rover with no joints.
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

class Terrain;

struct StepSettings : DynamicsSettings {
  double floor_depth = 0;         // The sinkage, in wheel radii, at which a rigid floor lies.
  bool ignores_grousers = false;  // The soil treats every wheel as smooth.
  bool takes_bodies = false;      // The soil answers for colliders that are not wheels.
  // The soil may lie far from the terrain, in a heap or a bucket, so it is asked about every body.
  bool queries_all_bodies = false;
  bool owns_geometry = false;  // The soil finds the ground itself.
  double largest_wheel = 0;    // m; the greatest radius among all the rovers.
  double deepest_cut = 0;      // m; the deepest that any rover has dug, if they have tools.
  bool retries = false;        // The soil is asked again until the velocities agree.
};

struct RoverWorkspace : MultibodyWorkspace {
  std::span<WheelState> wheels;  // Its part of the query to the soil.
  std::span<BodyState> bodies;   // One for each of its other colliders.
  std::vector<int> queried;      // Those that are in the query.
  // The soil's answers that are not rigid surfaces, completed and sorted by wheel.
  std::vector<const ContactResult*> soil_contacts;
  std::vector<const ContactResult*> body_contacts;  // The same, for its bodies.
  bool soil_drives = false;  // The soil's own drive force replaces the motors.
  Wrench ray_wrench;         // On the chassis of a raycast vehicle, about its centre of mass.
  const Terrain* terrain = nullptr;  // That of the last collision detection, if it had one.
  double time = 0;                   // s; when that was.
};

struct Rover {
  // It starts in the state that StartOf gives.
  Rover(std::string rover_name, std::shared_ptr<const RoverModel> rover_model);

  MultibodyView Body() { return {*model, state.body, workspace}; }
  const Kinematics::Link& link(int index) const { return workspace.kinematics.link(index); }
  const Collider& BodyCollider(int body) const { return model->bodies()[body]; }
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
