// What the soil remembers of bodies. A new field also goes in soil_state.proto, and in state.cc.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "boundary/surface.h"
#include "soil/rut_map.h"

namespace rodasolo {
class Archive;
}

namespace rodasolo::bekker {

// Quadrant 0 of a patch is its rear right, 1 its front right, 2 its rear left and 3 its front left.
inline constexpr int kQuadrants = 4;
// The steep faces that look forward, back, left and right, each in two halves.
inline constexpr int kWalls = 8;
// The stations along each side of a span of belt, at which its shear displacement is kept.
inline constexpr int kBeltStations = 6;

// A part of a body's surface that acts as one contact. Its soil is an elastic spring, in series
// with plastic flow. w is the speed at which the surface moves into the soil.
struct BodyContact {
  Vec3 arm = Vec3::Zero();     // m from the body's origin.
  Vec3 normal = Vec3::Zero();  // Unit, into the body; zero if the contact is not in use.
  double depth = 0;            // m below the present surface.
  double load = 0;             // N in the spring.
  double gap = 0;              // m to the soil, where the body has drawn back from it.
  double force = 0;            // N over the last step.
  double yield_force = 0;      // N at which the soil flows.
  double stiffness = 0;        // N/m of the spring.
  double lag = 0;              // s; the spring's damping over its stiffness.
  double feed_speed = 0;       // m/s; the part of w that is due to travel along the ground.

  // The law reported for the coming step: clamp(line_force + per_speed × w, 0, max_force).
  double line_force = 0;  // N.
  double per_speed = 0;   // N·s/m.
  double max_force = 0;   // N.

  Vec3 shear = Vec3::Zero();   // N on the body, in the tangential spring; world axes.
  double shear_stiffness = 0;  // N/m.
  double max_shear = 0;        // N.
  double slip = 0;             // m; Janosi's shear displacement.
};

// A body and the soil that it touches, as one query left them.
struct BodyFootprint {
  double dt = 0;       // s; that query's step, or 0 before the first.
  double elapsed = 0;  // s; the step before it, or 0 if the body has just been placed.
  Motion motion;
  GroundPlane plane;        // The last `ground` that it had.
  bool on_terrain = true;   // That ground is the set-up's terrain, and not a terrain body.
  bool is_near = false;     // It may touch the soil. The rest is in use only if so.
  Vec3 up = Vec3::UnitZ();  // Unit; the terrain's normal.

  // The rectangle around its bearing patch.
  Vec3 heading = Vec3::UnitX();   // Unit, along the ground.
  Vec3 center = Vec3::Zero();     // m.
  Vec2 half_size = Vec2::Zero();  // m, along and across the heading.

  std::array<BodyContact, kQuadrants> quadrants;
  std::array<BodyContact, kWalls> walls;
  double pressed = 1;    // The share of its depth that it presses down. It cuts away the rest.
  double supported = 0;  // The share of its depth that its load accounts for.
  double unwritten = 0;  // Its motion since its imprint was updated; an update is due at 1.

  // For a belt.
  double travel_sign = 0;  // From -1 to 1; the way that it last travelled.
  std::array<double, 2 * kBeltStations> belt_slip = {};  // m; right then left, each from the rear.
};

struct BodyMemory {
  BodyFootprint committed;
  BodyFootprint pending;
};

// What the colliders of one link share. It changes only when a query is committed.
struct LinkMemory {
  // m by which each cell under the link has been pressed down. A cell is written to the rut map
  // once the link has left it, so a body never meets its own imprint at the grid's resolution.
  absl::flat_hash_map<RutMap::Index, double> imprint;

  // The soil that it carries, as a bucket.
  double volume = 0;                    // m³.
  double mass = 0;                      // kg.
  double capacity = 0;                  // m³ that it can hold at `orientation`.
  Quat orientation = Quat::Identity();  // Of its first collider, when that was measured.
  Vec3 center = Vec3::Zero();           // m; the load's centre, in that collider's frame.
};

struct BodiesMemory {
  std::map<uint32_t, BodyMemory> bodies;  // Those that have been in a query, by id.
  std::map<uint32_t, LinkMemory> links;   // Those that have touched the soil.
  std::vector<uint32_t> queried;          // The bodies in the pending query.
};

void Bind(Archive& io, BodyMemory& body);
void Bind(Archive& io, LinkMemory& link);

}  // namespace rodasolo::bekker
