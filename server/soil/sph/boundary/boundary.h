// A wheel or a body as a moving, rigid boundary of the particles. A wheel with no mesh is a
// cylinder, with plates for large grousers.
#pragma once

#include <array>

#include "boundary/body_state.h"
#include "soil/sph/boundary/shape.h"
#include "soil/sph/coupling/tyre.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

// The shear stress on a surface is at most friction × pressure + adhesion.
struct InterfaceStrength {
  double friction = 0;           // Against undisturbed soil.
  double residual_friction = 0;  // Against soil that has been sheared.
  double adhesion = 0;           // Pa.

  // `damage` is a particle's, from 0 to 1.
  double FrictionAt(double damage) const {
    return friction + damage * (residual_friction - friction);
  }
};

struct BoundarySurface {
  InterfaceStrength smooth;  // Of a shape, a wheel's side faces, and grousers that are plates.
  InterfaceStrength rim;     // With the effect of any grousers that are not plates.
  // Of the rim as it slides along the axle. Its edge then cuts the soil, at depths too small for
  // the side face to meet a particle, so the soil shears against soil.
  InterfaceStrength sideways;
  // The fraction of the rim's velocity at which those grousers carry the particles against it.
  double entrainment = 0;
  int plates = 0;  // Grousers that are large enough for the particles to flow around.
};

// The particles' reaction on a boundary, integrated over time.
struct Reaction {
  Reaction& operator+=(const Reaction& other);
  // The mean of (n · axis)² over the contact normals n.
  double FabricAlong(const Vec3& axis) const;

  Wrench impulse;               // N·s and N·m·s, about its origin.
  double area = 0;              // m²·s of contact.
  Mat3 fabric = Mat3::Zero();   // m²·s; the fabric tensor, Σ area × n nᵀ over contact normals n.
  Vec3 normals = Vec3::Zero();  // m²·s; Σ area × n, which points into the soil.
  Vec3 arms = Vec3::Zero();     // m³·s; Σ area × the contact's offset from the origin.
};

// A wheel uses only the first.
using PatchReactions = std::array<Reaction, kPatches>;

struct Boundary {
  struct Pose {
    Mat3 exact_axes;           // From its own axes to the world's.
    Eigen::Matrix3f axes;      // The same, rounded.
    Eigen::Vector3f hub;       // m from the domain's origin.
    Eigen::Vector3f velocity;  // m/s, in its own axes.
    Eigen::Vector3f spin;      // rad/s, in its own axes.
    Eigen::Vector3f down;      // Unit, in its own axes; toward a tyre's flat patch.
    float flat_distance;       // m from the hub to that patch.
  };

  // Flattens a wheel against ground with this unit normal.
  void Flatten(const Tyre& tyre, const Vec3& normal);

  // `mesh` may be null. Shapes must outlive the boundary.
  Boundary(const WheelState& wheel, const Shape* mesh, const Motion& motion,
           const Settings& settings);
  Boundary(const ColliderShape& body, const Shape& outline, const Motion& motion, double belt,
           const Settings& settings);

  // The maximum speed at which any part of it moves into the soil, in m/s.
  double Speed() const;
  // `time` is in s from the start of the step.
  Pose PoseAt(double time) const;

  Motion path;     // The pose at time 0, from the domain's origin, and constant velocities.
  double spacing;  // m, of the particles.
  const Shape* shape = nullptr;  // If it is null, the next three give a wheel's.
  float radius = 0;              // m.
  float half_width = 0;          // m.
  float tip = 0;                 // m; the radius of the grousers' tips.
  float belt_speed = 0;          // m/s, as in BodyState.
  Vec3 down = Vec3::Zero();      // Unit, toward a tyre's flat patch; zero if there is none.
  double flat_distance = 0;      // m from the hub, at time 0.
  float flat_rate = 0;           // m/s at which that shrinks.
  uint32_t patch_count = 1;
  BoundarySurface surface;
  PatchReactions patches;
};

}  // namespace rodasolo::sph
