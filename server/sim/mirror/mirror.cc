#include "sim/mirror/mirror.h"

#include <utility>

#include "base/error.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"
#include "sim/commands/checked_command.h"
#include "sim/names.h"

namespace rodasolo {

Mirror::Mirror(std::unique_ptr<World> world, Soil& soil, const SoilTraits& traits,
               const v1::OpenBodyRequest& request)
    : world_(std::move(world)),
      soil_(soil),
      linear_damping_(request.linear_damping()),
      angular_damping_(request.angular_damping()),
      probe_terrain_(request.probe_terrain()) {
  world_->FollowClient(probe_terrain_);
  world_->UseSoil(soil, traits);
}

absl::Status Mirror::CheckWheelId(uint32_t id, const std::string& path) const {
  if (id < rover().state.wheels.size()) return absl::OkStatus();
  return InvalidField(path, " is ", id, "; the rover that was opened has wheels 0 to ",
                      rover().state.wheels.size() - 1);
}

absl::Status Mirror::ApplyTick(const v1::BodyTick& tick, const std::string& path) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(tick, path));
  if (!tick.has_chassis())
    return InvalidField(path + ".chassis", " is absent; send the body's motion");
  Rover& mirror = rover();
  const RoverModel& model = *mirror.model;
  Motion& chassis = mirror.state.body.base;
  chassis = {};
  Merge(tick.chassis(), chassis);
  for (int i = 0; i < tick.joints_size(); ++i) {
    const v1::JointState& joint = tick.joints(i);
    RODASOLO_ASSIGN_OR_RETURN(const int index,
                              FindLink(model, joint.name(), ItemPath(path, "joints", i) + ".name"));
    if (joint.has_position()) mirror.state.body.positions[index] = joint.position();
    if (joint.has_velocity()) mirror.state.body.rates[index] = joint.velocity();
  }
  if (tick.has_command()) {
    RODASOLO_ASSIGN_OR_RETURN(const CheckedCommand checked,
                              CheckedCommand::Build(tick.command(), mirror, path + ".command"));
    checked.Apply(mirror);
  }
  mirror.UpdateKinematics();
  Wrench& external = mirror.workspace.external_wrench;
  external = FromProto(tick.other_wrench());
  external.force -= linear_damping_ * model.base_mass * chassis.linear_velocity;
  external.torque -= angular_damping_ * (mirror.link(kBase).inertia * chassis.angular_velocity);
  return absl::OkStatus();
}

GroundList& Mirror::ResetGround(int wheel, const Vec3& hub, double time) const {
  GroundCache& cache = rover().state.wheels[wheel].ground_cache;
  cache.grounds.clear();
  cache.hub = hub;
  cache.axle = rover().link(rover().model->wheels[wheel].spin).axis;
  cache.time = time;
  cache.uses_left = 0;
  return cache.grounds;
}

absl::Status Mirror::Step(const MirrorStep& step) {
  return Prefixed(world_->Step(step.soil_id, step.time(), step.dt, step.stop), "step ",
                  step.soil_id.step, ": ");
}

}  // namespace rodasolo
