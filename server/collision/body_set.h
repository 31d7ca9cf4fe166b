// The broad phase for a terrain's bodies: a BVH of the fixed ones, and a list of the moving ones.
#pragma once

#include <optional>
#include <vector>

#include "collision/body.h"
#include "collision/bvh.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

// Times are in seconds. A body's surface id is its index plus 1.
class BodySet {
 public:
  explicit BodySet(std::vector<TerrainBody> bodies);

  const std::vector<TerrainBody>& all() const { return bodies_; }
  double max_speed() const { return max_speed_; }

  // m; no point of a solid body is below this height. Infinite if there is none.
  double BottomAt(double time) const;

  void Collide(double time, NarrowPhase& narrow) const;

  // The lowest surface id of the bodies that the shape is more than `depth` (m) inside.
  std::optional<uint32_t> Overlapping(double time, double depth, NarrowPhase& narrow) const;

  // Shortens the ray to the first body that it hits, and returns that body's surface id.
  std::optional<uint32_t> Cast(double time, Ray& ray) const;

  // Gives a contact at `point` (m, world frame) its body's id, friction and velocity.
  void SetSurface(uint32_t surface_id, double time, const Vec3& point, Ground& ground) const;

  bool HasMovingNear(const Vec3& point, double radius, double time) const;
  std::optional<uint32_t> SensorAt(const Vec3& point, double time) const;

 private:
  // Calls visit(index) for each solid body that may be within the shape's margin.
  template <typename Visit>
  void ForEachNear(double time, const NarrowPhase& narrow, const Visit& visit) const;

  void CollideBody(uint32_t index, double time, NarrowPhase& narrow) const;

  std::vector<TerrainBody> bodies_;
  std::vector<double> radii_;  // m; bounding radii about the origins.
  Bvh fixed_;
  std::vector<uint32_t> moving_;
  std::vector<uint32_t> sensors_;
  double max_speed_ = 0;             // m/s.
  double fixed_bottom_ = kInfinity;  // m.
};

}  // namespace rodasolo
