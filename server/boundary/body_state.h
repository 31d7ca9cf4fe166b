// A query's input for colliders other than wheels: bellies, blades, belts and loose rocks.
// proto/rodasolo/v1/contact.proto has the same fields.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/math.h"
#include "boundary/geometry.h"
#include "boundary/wheel_state.h"

namespace rodasolo {

// What the set-up says of a body.
struct ColliderShape {
  uint32_t id = 0;
  std::string name;  // "rover/collider", or a loose body's name.
  Geometry geometry;
  double friction = 0;    // The Coulomb coefficient of its surface.
  uint32_t link = 0;      // Equal for colliders that are fixed to each other, or form one belt.
  bool is_belt = false;   // It is a span of a track's belt.
  Grousers grousers;      // A belt's cleats, on this span.
  bool is_loose = false;  // It is a loose body of the terrain, and not part of a rover.
};

// One body at the start of a substep. The Motion is that of its shape's origin. A body that is
// missing from a query is at rest where it was last seen, and gets no answer.
struct BodyState : Motion {
  uint32_t id = 0;  // Bodies and wheels are numbered separately.

  // The undisturbed terrain under its deepest point, which is at point + gap · normal, and under
  // its other low points. With none in range, it may still touch a heap, or carry soil.
  std::optional<Ground> ground;
  std::vector<Ground> more_ground;

  double carried_mass = 0;  // kg; about how much mass moves with it.
  Wrench applied;           // Applied by the soil in the last substep; about `position`.
  GuardSet guards;          // Those that acted in the last substep.
  double belt_speed = 0;    // m/s of a belt around the shape's Y; positive drives forward.

  // The axis that takes the place of a wheel's axle in a ContactFrame.
  Vec3 Axle() const { return orientation * Vec3::UnitY(); }

  // m/s of its surface at a point where the unit `normal` points out of the soil, into the body.
  Vec3 SurfaceVelocity(const Vec3& point, const Vec3& normal) const {
    return VelocityAt(point) + belt_speed * normal.cross(Axle());
  }
};

}  // namespace rodasolo
