// Sums the solved contact impulses into what the state reports.

#pragma once

#include <span>

#include "multibody/constraint_builder.h"
#include "vehicle/rover.h"

namespace rodasolo {

struct ContactImpulse {
  const Collider& collider;
  Obstacle other;  // By default, the terrain surface.
  Vec3 point;      // m, world frame.
  Vec3 normal;     // Unit, into the collider.
  Vec3 impulse;    // N·s, on the collider.
  bool from_soil = false;
  GuardSet guards;
};

// Adds it to the rover's contacts. An impulse on a belt also counts for the span's two wheels, and
// one on the chassis as a chassis contact. `dt` (s) is the substep.
void TallyImpulse(const ContactImpulse& contact, double dt, Rover& rover);

// Records the rows of one rover: the loads on its wheels, its rigid contacts, and their reactions
// on the other rovers and loose bodies of its island. `all` is indexed as the world's multibodies
// are.
void RecordContacts(const ConstraintSet& set, std::span<const ContactRow> contacts, double dt,
                    Rover& rover, std::span<Rover> all);

}  // namespace rodasolo
