// Convex solids that move: the colliders of multibodies.

#pragma once

#include <memory>

#include "base/math.h"
#include "boundary/geometry.h"
#include "collision/probe.h"

namespace rodasolo {

class Polyhedron;

// A constant shape, with whatever speeds up its collisions.
class ConvexSolid {
 public:
  explicit ConvexSolid(Geometry geometry);

  const Geometry& geometry() const { return geometry_; }
  double radius() const { return radius_; }  // m, of its bounding sphere about its origin.
  const Eigen::AlignedBox3d& bounds() const { return bounds_; }       // m, in its own frame.
  const Polyhedron* polyhedron() const { return polyhedron_.get(); }  // Null unless it is a hull.

 private:
  Geometry geometry_;
  double radius_;
  Eigen::AlignedBox3d bounds_;
  std::shared_ptr<const Polyhedron> polyhedron_;
};

// In the world frame.
struct PosedSolid {
  const ConvexSolid* solid = nullptr;
  Vec3 center = Vec3::Zero();    // m; its origin.
  Mat3 axes = Mat3::Identity();  // Its columns are the solid's axes.
};

// These append the contacts within the speculative margin (m), nearest first, with enough points to
// support a flat face. They set `point`, `normal` (out of `obstacle`), `gap` and `feature_id`, and
// leave the rest to the caller. Solids that overlap, however deeply, have a negative gap.
void ProbeSolidOnSolid(const PosedSolid& solid, double margin, const PosedSolid& obstacle,
                       GroundList& out);
void ProbeWheelOnSolid(const WheelProbe& probe, const PosedSolid& obstacle, GroundList& out);

// Returns whether it shortened the ray. A ray that starts inside does not hit.
bool CastOnSolid(const PosedSolid& solid, Ray& ray);

}  // namespace rodasolo
