#include "vehicle/soil/body_constraints.h"

#include <algorithm>
#include <array>

#include "boundary/speculative_margin.h"
#include "coupling/body_coupling.h"
#include "coupling/tuning.h"
#include "vehicle/contact_tallies.h"
#include "vehicle/soil/law_rows.h"

namespace rodasolo {
namespace {

// Adds a row for each unit wrench, which is given about `point` (m, world frame).
ConstraintRow* AddRowsAt(const ConstraintKey& key, const Collider& collider, const Vec3& point,
                         const Vec3& ground_velocity, std::span<const Wrench> wrenches,
                         ConstraintBuilder& builder) {
  const MultibodyView& body = builder.body;
  ContactSite site{.collider = &collider, .surface_velocity = ground_velocity, .from_soil = true};
  if (collider.span) site.on_belt = BeltPointOf(body, collider, point, wrenches[kNormal].force);
  const Vec3 arm = (point - body.state.base.position) - body.link(collider.link).origin;
  std::array<Wrench, kAxes> about_link;
  std::ranges::transform(wrenches, about_link.begin(), [&](const Wrench& unit) {
    return Wrench{unit.force, unit.torque + arm.cross(unit.force)};
  });
  return builder.AddContactRows(key, site, std::span(about_link).first(wrenches.size()));
}

// Stores an impulse (N·s, and N·m·s about `point`) that the soil has applied to a body.
void RecordBodyImpulse(int index, const Vec3& point, const Vec3& normal, const Wrench& impulse,
                       double dt, Rover& rover) {
  SoilHistory& history = rover.state.bodies[index].soil;
  const Vec3 arm = point - rover.workspace.bodies[index].position;
  history.applied.force += impulse.force / dt;
  history.applied.torque += (impulse.torque + arm.cross(impulse.force)) / dt;
  history.window_residual -= impulse.force;
  if (impulse.force.isZero(0)) return;
  TallyImpulse({.collider = rover.BodyCollider(index),
                .point = point,
                .normal = normal,
                .impulse = impulse.force,
                .from_soil = true,
                .guards = history.guards},
               dt, rover);
}

// A belt's wheels report the soil's answer for it.
void ShareWithWheels(const Collider& belt, const ContactResult& contact, double dt, Rover& rover) {
  const double front = BeltPointOf(rover.Body(), belt, *contact.point, *contact.normal).front_share;
  for (const auto& [w, share] :
       {std::pair(belt.span->front, front), {belt.span->rear, 1 - front}}) {
    WheelData& wheel = rover.state.wheels[w];
    wheel.impulses.returned.force += share * dt * contact.force;
    wheel.returned_impulse += share * dt * contact.force;
    double& sinkage = wheel.soil.coupling.normal.sinkage;
    if (share >= 0.5) sinkage = std::max(sinkage, *contact.sinkage);
  }
}

}  // namespace

void BodyConstraints::Linearize(const Substep& substep, double island_mass, Rover& rover,
                                std::vector<ContactLaw>& laws) {
  law_counts_.clear();
  floors_.clear();
  if (rover.workspace.queried.empty()) return;
  substep_ = substep;
  substep_.repays = true;  // Further attempts update only the wheels' velocities.
  const double max_force =
      kTuning.max_body_force * island_mass * std::max(substep.gravity, kEarthGravity);
  WheelContacts rest = rover.workspace.body_contacts;
  for (const int index : rover.workspace.queried) {
    const BodyState& body = rover.workspace.bodies[index];
    SoilHistory& history = rover.state.bodies[index].soil;
    size_t count = 0;
    while (count < rest.size() && rest[count]->body_id == body.id) ++count;
    const size_t before = laws.size();
    LinearizeBody(body, rover.BodyCollider(index).solid->radius(), rest.first(count), substep_,
                  max_force, history.coupling, rover.state.bodies[index].tilt, laws);
    law_counts_.push_back(static_cast<int>(laws.size() - before));
    rest = rest.subspan(count);
  }
}

void BodyConstraints::AddLaws(Rover& rover, std::span<const ContactLaw> laws,
                              std::vector<int>& first_rows, ConstraintBuilder& builder) const {
  for (size_t k = 0; k < law_counts_.size(); ++k) {
    const Collider& collider = rover.BodyCollider(rover.workspace.queried[k]);
    for (int i = 0; i < law_counts_[k]; ++i) {
      const ContactLaw& law = laws[first_rows.size()];
      first_rows.push_back(builder.rows.size());
      CopyLaws(law, AddRowsAt({ConstraintKind::kSoil, collider.id, i * kAxes}, collider, law.point,
                              law.axes.ground_velocity,
                              std::span(law.axes.wrench).first(law.axes.count), builder));
    }
  }
}

double BodyConstraints::AddFloors(Rover& rover, const StepSettings& settings,
                                  ConstraintBuilder& builder) {
  const RoverModel& model = *rover.model;
  const double floor = model.is_loose()
                           ? settings.floor_depth * (2 * model.radius + settings.largest_wheel) +
                                 settings.deepest_cut
                           : settings.floor_depth * model.radius;
  double deepest = 0;
  for (const int index : rover.workspace.queried) {
    const BodyState& body = rover.workspace.bodies[index];
    if (!body.ground || rover.state.bodies[index].soil.rigid) continue;
    deepest = std::max(deepest, -body.ground->gap);
    const Collider& collider = rover.BodyCollider(index);
    int slot = 0;
    const auto add = [&](const Ground& ground) {
      const Vec3 point = ground.point + ground.gap * ground.normal;
      const double travel =
          TravelBound(body.VelocityAt(point).norm(), builder.dt, substep_.gravity);
      if (floor + ground.gap > floor / 4 + travel) return;
      floors_.push_back({index, builder.rows.size(), point, ground.normal});
      AddRowsAt({ConstraintKind::kFloor, collider.id, slot++}, collider, point, ground.velocity,
                std::array{Wrench{ground.normal}}, builder)
          ->SetHard(substep_.max_slope, builder.ClosingVelocity(floor + ground.gap), 0, kInfinity);
    };
    add(*body.ground);
    std::ranges::for_each(body.more_ground, add);
  }
  return deepest;
}

void BodyConstraints::Record(const ConstraintSet& rows, std::span<ContactLaw> laws,
                             std::span<const int> first_rows, Rover& rover) const {
  if (law_counts_.empty()) return;
  const double dt = substep_.dt;
  for (const int index : rover.workspace.queried) rover.state.bodies[index].soil.applied = {};
  for (const ContactResult* contact : rover.workspace.body_contacts) {
    const int index = static_cast<int>(*contact->body_id - rover.workspace.bodies.front().id);
    rover.state.bodies[index].soil.window_residual += dt * contact->force;
    const Collider& collider = rover.BodyCollider(index);
    if (collider.span) ShareWithWheels(collider, *contact, dt, rover);
  }
  for (const auto& [index, row, point, normal] : floors_) {
    const double impulse = rows.rows[row].impulse;
    if (impulse <= 0) continue;
    rover.state.bodies[index].soil.guards.Add(Guard::kFloor);
    RecordBodyImpulse(index, point, normal, {impulse * normal}, dt, rover);
  }
  WheelContacts rest = rover.workspace.body_contacts;
  for (size_t k = 0, next = 0; k < law_counts_.size(); next += law_counts_[k++]) {
    const int index = rover.workspace.queried[k];
    SoilHistory& history = rover.state.bodies[index].soil;
    const std::span<ContactLaw> own = laws.subspan(next, law_counts_[k]);
    for (size_t i = 0; i < own.size(); ++i) {
      ContactLaw& law = own[i];
      Wrench impulse{ReadImpulses(&rows.rows[first_rows[next + i]], law)};
      for (int axis = kBodyForces; axis < law.axes.count; ++axis) {
        impulse.torque += law.impulse[axis] * law.axes.wrench[axis].torque;
      }
      history.guards.Add(law.guards);
      RecordBodyImpulse(index, law.point, law.axes.wrench[kNormal].force, impulse, dt, rover);
    }
    history.coupling.Record(own, dt, history.guards.Any());
    // A declared law is the soil's own force at the new velocity, so unless a guard has changed it,
    // its difference from `force` is no error. In a steady turn, that difference does not average
    // out.
    bool is_exact = !substep_.is_explicit && !history.guards.Any();
    Vec3 returned = Vec3::Zero();
    for (; !rest.empty() && rest[0]->body_id == rover.workspace.bodies[index].id;
         rest = rest.subspan(1)) {
      const ContactResponse& response = rest[0]->response;
      is_exact &=
          response.normal.HasSlopes() && response.traction.HasSlopes() && response.side.HasSlopes();
      returned += rest[0]->force;
    }
    if (is_exact) history.window_residual -= dt * (returned - history.applied.force);
    const std::optional<Ground>& ground = rover.workspace.bodies[index].ground;
    if (ground && rover.state.bodies[index].touched && !rover.BodyCollider(index).span) {
      rover.state.coupling.deepest_cut = std::max(rover.state.coupling.deepest_cut, -ground->gap);
    }
  }
}

}  // namespace rodasolo
