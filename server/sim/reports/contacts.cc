#include "sim/reports/contacts.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "sim/reports/report.h"

namespace rodasolo {
namespace {

std::string NameOfObstacle(const World& world, const Obstacle& obstacle) {
  if (!obstacle.is_rover) return world.terrain().NameOf(obstacle.id);
  const Rover& rover = world.rovers()[obstacle.id];
  const RoverModel& model = *rover.model;
  // A snapshot may name any collider.
  if (obstacle.collider_id >= model.wheel_count ||
      obstacle.collider_id < -std::ssize(model.bodies())) {
    return rover.name;
  }
  return FullName(rover, model.ColliderWithId(obstacle.collider_id));
}

void ReportTallies(const World& world, const Rover& member,
                   google::protobuf::RepeatedPtrField<v1::ContactReport>* out) {
  const RoverState& state = member.state;
  for (const ContactTally& tally : state.stats.contacts) {
    v1::ContactReport* contact = out->Add();
    contact->set_collider(member.model->ColliderWithId(tally.collider_id).name);
    contact->set_other(NameOfObstacle(world, tally.other));
    ToProto(tally.point, contact->mutable_point());
    ToProto(MeanOverStep({tally.impulse}, state).force, contact->mutable_force());
    ToProto(tally.guards, contact->mutable_guards());
    if (tally.collider_id < 0 && tally.other == Obstacle{} && !state.bodies.empty()) {
      contact->set_sinkage(state.bodies[-1 - tally.collider_id].soil.coupling.normal.sinkage);
    }
  }
}

}  // namespace

void ReportContacts(const World& world, v1::SimulationState* out) {
  for (int i = 0; i < out->rovers_size(); ++i) {
    ReportTallies(world, world.rovers()[i], out->mutable_rovers(i)->mutable_contacts());
  }
  for (const Rover& body : world.loose_bodies()) {
    const MultibodyState& state = body.state.body;
    v1::LooseBodyState* report = out->add_bodies();
    Motion motion = state.base;
    if (state.asleep) motion.linear_velocity = motion.angular_velocity = Vec3::Zero();
    const Vec3 origin = motion.position + motion.orientation * body.model->shape_origin;
    motion.linear_velocity = motion.VelocityAt(origin);
    motion.position = origin;
    report->set_name(body.name);
    MotionToProto(motion, report->mutable_motion());
    report->set_asleep(state.asleep);
    report->set_out_of_bounds(state.frozen);
    ReportTallies(world, body, report->mutable_contacts());
  }
}

void FindScannedBodies(const World& world, std::vector<PosedSolid>& out) {
  out.clear();
  const auto scans = [](const Rover& rover) { return rover.model->scan.size() > 0; };
  if (world.loose_bodies().empty() || std::ranges::none_of(world.rovers(), scans)) return;
  for (const Rover& body : world.loose_bodies()) {
    if (body.state.body.frozen) continue;
    out.push_back(
        {body.BodyCollider(0).solid.get(), body.state.body.base.position, body.link(kBase).axes});
  }
}

void WarnOfRigidGround(const World& world, const std::string& soil,
                       std::vector<std::string>& warnings) {
  if (world.settings().takes_bodies) return;
  const auto has = [&](const auto& test) {
    return std::ranges::any_of(world.members(),
                               [&](const Rover& each) { return test(*each.model); });
  };
  if (has(HasTools)) {
    warnings.push_back(
        absl::StrCat("soil ", soil,
                     " answers only for wheels, so the other colliders and any loose bodies meet ",
                     world.traits().owns_geometry ? "no ground" : "rigid ground",
                     "; a solver that can answer for them declares `takes_bodies`"));
  } else if (has([](const RoverModel& model) { return !model.belts.empty(); })) {
    warnings.push_back(
        absl::StrCat("soil ", soil,
                     " answers only for wheels, so the tracks' belts do not spread their load; "
                     "a solver that can answer for them declares `takes_bodies`"));
  }
}

void WarnOfRigidTyres(const World& world, const std::string& soil,
                      std::vector<std::string>& warnings) {
  const auto has_tyres = [](const Rover& rover) { return rover.model->has_tyres; };
  if (world.traits().flattens_tyres || std::ranges::none_of(world.rovers(), has_tyres)) return;
  warnings.push_back(
      absl::StrCat("soil ", soil,
                   " treats compliant wheels as rigid, so they flatten only on rigid "
                   "surfaces; a solver that flattens them declares `flattens_tyres`"));
}

void WarnOfRigidBellies(const std::string& soil, v1::SimulationState* out) {
  const auto is_grounding = [](const v1::EventTally& tally) {
    return tally.first().kind() == v1::EVENT_KIND_CHASSIS_CONTACT &&
           tally.first().other() == "terrain";
  };
  for (v1::RoverState& rover : *out->mutable_rovers()) {
    if (std::ranges::none_of(rover.event_tallies(), is_grounding)) continue;
    rover.mutable_coupling()->set_warning(absl::StrCat(
        "the chassis has met rigid ground, since soil ", soil, " answers only for wheels"));
  }
}

}  // namespace rodasolo
