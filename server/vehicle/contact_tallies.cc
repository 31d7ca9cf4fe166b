#include "vehicle/contact_tallies.h"

#include <algorithm>
#include <cmath>

#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

void AddTo(Wrench& sum, const Vec6& more) {
  sum.force += more.linear();
  sum.torque += more.angular();
}

// `wrench` is an impulse about the hub, and `normal` (N·s) is its part along the contact's normal.
void LoadWheel(const Vec6& wrench, double normal, bool from_soil, double dt, WheelData& wheel) {
  const double rate = 1 / dt;
  AddTo(wheel.impulses.applied, wrench);
  wheel.impulses.normal += normal;
  wheel.load += normal * rate;
  if (!from_soil) return;
  wheel.applied_impulse += wrench.linear();
  AddTo(wheel.soil.applied, rate * wrench);
}

// For a share of an impulse that does not come from the wheel's own rows.
void LoadWheel(const ContactImpulse& contact, int w, double share, double dt, Rover& rover) {
  const Vec3 impulse = share * contact.impulse;
  const Vec3 arm = -rover.model->wheels[w].radius * contact.normal;
  WheelData& wheel = rover.state.wheels[w];
  LoadWheel(Vec6::Of(impulse, arm.cross(impulse)), impulse.dot(contact.normal), false, dt, wheel);
  if (contact.from_soil) wheel.applied_impulse += impulse;
  wheel.impulses.guards.Add(contact.guards);
}

Obstacle ObstacleOf(const Rover& rover, const Collider& collider) {
  if (rover.model->is_loose()) return {.id = rover.model->surface_id};
  return {true, static_cast<uint32_t>(rover.workspace.index), collider.id};
}

void RecordRigidRow(const ContactRow& row, double impulse, double dt, Rover& rover,
                    std::span<Rover> all) {
  const auto& [collider, surface, other, from_soil, on_rim] = *row.rigid;
  const Vec3 force = impulse * row.wrench.linear();
  const Vec3 point = surface.point + surface.gap * surface.normal;
  const Obstacle obstacle = other ? ObstacleOf(all[other->multibody], *other->collider)
                                  : Obstacle{.id = surface.surface_id};
  TallyImpulse({*collider, obstacle, point, surface.normal, force}, dt, rover);
  if (!other) return;
  Rover& second = all[other->multibody];
  const ContactImpulse reaction{*other->collider, ObstacleOf(rover, *collider), point,
                                -surface.normal, -force};
  TallyImpulse(reaction, dt, second);
  if (other->collider->is_wheel()) LoadWheel(reaction, other->collider->id, 1, dt, second);
}

}  // namespace

void TallyImpulse(const ContactImpulse& contact, double dt, Rover& rover) {
  const Collider& collider = contact.collider;
  RoverStatistics& stats = rover.state.stats;
  if (collider.span) {
    const double front =
        BeltPointOf(rover.Body(), collider, contact.point, contact.normal).front_share;
    LoadWheel(contact, collider.span->front, front, dt, rover);
    LoadWheel(contact, collider.span->rear, 1 - front, dt, rover);
    if (contact.other == Obstacle{}) return;
  } else if (collider.link == kBase && !IsBallCaster(*rover.model, collider)) {
    stats.chassis_contact = contact.other;
  }
  auto tally = std::ranges::find_if(stats.contacts, [&](const ContactTally& each) {
    return each.collider_id == collider.id && each.other == contact.other;
  });
  if (tally == stats.contacts.end()) {
    tally = stats.contacts.insert(tally, {collider.id, contact.other, Vec3::Zero(), contact.point});
  }
  const double weight = std::abs(contact.impulse.dot(contact.normal));
  tally->impulse += contact.impulse;
  tally->weight += weight;
  if (weight > 0) tally->point += weight / tally->weight * (contact.point - tally->point);
  tally->guards.Add(contact.guards);
}

void RecordContacts(const ConstraintSet& set, std::span<const ContactRow> contacts, double dt,
                    Rover& rover, std::span<Rover> all) {
  // Each run of rows acts on one collider, and comes from one source.
  for (auto it = contacts.begin(); it != contacts.end();) {
    const ContactRow& first = *it;
    const bool on_wheel = first.collider_id >= 0;
    Vec6 sum{};
    double normal = 0;
    for (; it != contacts.end() && it->collider_id == first.collider_id &&
           it->from_soil == first.from_soil;
         ++it) {
      const double impulse = set.rows[it->row].impulse;
      sum += impulse * it->wrench;
      if (impulse == 0) continue;
      if (it->is_normal) normal += impulse;
      // A contact that does not push has a trace of friction, which keeps its direction defined.
      const int group = set.rows[it->row].group;
      if (it->rigid != nullptr && !(on_wheel && first.from_soil) &&
          (it->is_normal || (group >= 0 && set.CountFree(set.groups[group].begin,
                                                         set.groups[group].first_friction) > 0))) {
        RecordRigidRow(*it, impulse, dt, rover, all);
      }
    }
    if (on_wheel)
      LoadWheel(sum, normal, first.from_soil, dt, rover.state.wheels[first.collider_id]);
  }
}

}  // namespace rodasolo
