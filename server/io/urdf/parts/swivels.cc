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
    int i = wheel.carrier;
    while (i > 0 && !IsSwivelJoint(bodies[i].joint)) i = bodies[i].parent;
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

// A trailer has the geometry of an articulated frame, but its tractor stands without it, and either
// its hitch or its wheels have no motor.
bool IsHitch(const UrdfBodies& bodies, int body, const UrdfSwivel& swivel,
             const UrdfWheels& wheels) {
  const UrdfJoint& joint = bodies[body].joint;
  if (bodies[body].NameContains({"hitch", "trailer"})) return true;
  if (joint.is_continuous() && joint.effort == 0) return true;
  const bool has_motors = std::ranges::any_of(swivel.wheels, [&](const UrdfWheel* wheel) {
    return bodies[wheel->body].joint.is_actuated || bodies[wheel->body].joint.effort > 0;
  });
  UrdfWheels tractor = wheels;
  std::erase_if(tractor,
                [&](const UrdfWheel& wheel) { return IsBeyond(bodies, wheel.body, body); });
  return !(has_motors && joint.effort > 0) && MeasureWheelBase(tractor).is_stable;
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
  for (const auto& [i, swivel] : swivels) trailing += swivel.has_trail() ? swivel.wheels.size() : 0;

  std::set<int> free;
  for (const auto& [i, swivel] : swivels) {
    const UrdfBody& body = bodies[i];
    const UrdfJoint& joint = body.joint;
    const v1::Link* change = FindNamed(changes.links(), body.name);
    if (joint.is_actuated || joint.mimic || joint.is_mimicked ||
        (change != nullptr && change->has_servo())) {
      continue;
    }
    bool is_free = joint.turns_fully() && body.NameContains({"caster", "castor", "swivel"});
    if (!is_free && swivel.has_trail()) {
      // If every wheel trails, then the swivels are driven, or nothing could move the rover.
      is_free = joint.is_marked_passive() ||
                (!body.NameContains({"steer", "articul"}) &&
                 (swivel.is_long() ? IsHitch(bodies, i, swivel, wheels)
                                   : joint.turns_fully() && trailing < wheels.size()));
    }
    if (!is_free) continue;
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
