#include "io/urdf/parts/swivels.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace rodasolo {
namespace {

// An upright joint, and the wheels that it turns directly.
struct UrdfSwivel {
  // A hub that is ahead of or behind the axis makes the ground turn the joint. One beside it, as on
  // a kingpin, does not.
  bool has_trail() const { return trail > 0.15 * radius; }
  bool is_long() const { return trail > 2 * radius; }

  std::vector<const UrdfWheel*> wheels;
  double radius = 0;  // m; the largest.
  double trail = 0;   // m along their heading, between the axis and the middle of their hubs.
};

std::map<int, UrdfSwivel> MeasureSwivels(const UrdfBodies& bodies, const UrdfWheels& wheels) {
  std::map<int, UrdfSwivel> swivels;
  for (const UrdfWheel& wheel : wheels) {
    const int i = NearestSwivel(bodies, wheel.carrier);
    if (i > 0) swivels[i].wheels.push_back(&wheel);
  }
  const double nominal = NominalRadius(wheels);
  for (auto& [i, swivel] : swivels) {
    Vec3 middle = Vec3::Zero();
    for (const UrdfWheel* wheel : swivel.wheels) {
      middle += wheel->hub / static_cast<double>(swivel.wheels.size());
      swivel.radius = std::max(swivel.radius, wheel->radius > 0 ? wheel->radius : nominal);
    }
    const Vec3 heading = swivel.wheels[0]->axle.cross(Vec3::UnitZ()).normalized();
    swivel.trail = std::abs(bodies[i].joint.RadialTo(middle).dot(heading));
  }
  return swivels;
}

// Whether the file gives motors to both the joint and its wheels.
bool IsMotorised(const UrdfBodies& bodies, int body, const UrdfSwivel& swivel) {
  return bodies[body].joint.effort > 0 &&
         std::ranges::any_of(swivel.wheels, [&](const UrdfWheel* wheel) {
           return bodies[wheel->body].joint.is_actuated || bodies[wheel->body].joint.effort > 0;
         });
}

// A trailer has the geometry of an articulated frame, but its tractor stands without it.
bool IsHitch(const UrdfBodies& bodies, int body, const UrdfWheels& wheels) {
  if (bodies[body].joint.is_continuous() && bodies[body].joint.effort == 0) return true;
  UrdfWheels tractor;
  for (const UrdfWheel& wheel : wheels) {
    if (IsBeyond(bodies, wheel.body, body)) continue;
    tractor.push_back({.hub = wheel.hub, .radius = wheel.radius});
  }
  return MeasureWheelBase(tractor).is_stable;
}

// If `all_trail`, every wheel is mounted like a caster, so these joints must be what steers.
bool IsFreeSwivel(const UrdfBodies& bodies, int index, const UrdfSwivel& swivel,
                  const UrdfWheels& wheels, bool all_trail) {
  const UrdfBody& body = bodies[index];
  const UrdfJoint& joint = body.joint;
  // Some files give every joint a transmission, so that alone does not overrule this name.
  if (joint.turns_fully() && body.NameContains({"caster", "castor", "swivel"})) {
    return !(joint.is_actuated && all_trail);
  }
  if (joint.is_actuated || joint.mimic || joint.is_mimicked || !swivel.has_trail()) return false;
  if (joint.is_marked_passive() || body.NameContains({"hitch", "trailer"})) return true;
  if (body.NameContains({"steer", "articul"}) || IsMotorised(bodies, index, swivel)) return false;
  return swivel.is_long() ? IsHitch(bodies, index, wheels) : joint.turns_fully() && !all_trail;
}

// A ball hitch also pitches, about a joint next to the upright one.
void AddHitchJoints(const UrdfBodies& bodies, int hitch, double radius, std::set<int>& free) {
  const auto add = [&](int i) {
    const UrdfJoint& joint = bodies[i].joint;
    if (joint.is_prismatic || joint.is_actuated || bodies[i].children.empty() ||
        bodies[hitch].joint.RadialTo(joint.position).norm() > radius) {
      return false;
    }
    free.insert(i);
    return true;
  };
  for (int i = bodies[hitch].parent; i > 0 && bodies[i].children.size() == 1 && add(i);) {
    i = bodies[i].parent;
  }
  for (int i = hitch; bodies[i].children.size() == 1 && add(bodies[i].children[0]);) {
    i = bodies[i].children[0];
  }
}

}  // namespace

std::set<int> FindFreeSwivels(const UrdfBodies& bodies, const UrdfWheels& wheels,
                              const v1::Rover& changes, ImportNotes& notes) {
  const std::map<int, UrdfSwivel> swivels = MeasureSwivels(bodies, wheels);
  size_t trailing = 0;
  for (const auto& [i, swivel] : swivels) {
    const bool is_caster_like = swivel.has_trail() || bodies[i].NameContains({"caster", "castor"});
    trailing += is_caster_like ? swivel.wheels.size() : 0;
  }
  std::set<int> free;
  for (const auto& [i, swivel] : swivels) {
    const UrdfBody& body = bodies[i];
    const v1::Link* change = FindNamed(changes.links(), body.name);
    if ((change != nullptr && change->has_servo()) ||
        !IsFreeSwivel(bodies, i, swivel, wheels, trailing == wheels.size())) {
      continue;
    }
    free.insert(i);
    if (swivel.is_long()) AddHitchJoints(bodies, i, swivel.radius, free);
    notes.Add(swivel.is_long() ? "took these as free hitches, with undriven wheels"
              : swivel.has_trail()
                  ? "took these as free casters, with undriven wheels"
                  : "took these as free casters, but they have no trail, so they may scrub",
              body.name);
  }
  return free;
}

}  // namespace rodasolo
