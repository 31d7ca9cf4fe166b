// A terrain's rigid bodies, arranged so that a probe pays only for the fixed ones that are near.
#pragma once

#include <optional>
#include <vector>

#include "collision/body.h"
#include "collision/bvh.h"
#include "collision/ray.h"
#include "collision/search.h"

namespace rodasolo {

// Times are in seconds. A body's surface id is its index plus 1.
class BodySet {
 public:
  explicit BodySet(std::vector<TerrainBody> bodies);

  const std::vector<TerrainBody>& all() const { return bodies_; }
  double max_speed() const { return max_speed_; }

  // m; no point of a solid body is below this height. Infinite if there is none.
  double BottomAt(double time) const;

  void Probe(double time, Search& search) const;

  // The surface id of the body that now ends the ray, if one does.
  std::optional<uint32_t> Cast(double time, Ray& ray) const;

  // Gives a contact at `point` (m, world frame) its body's id, friction and velocity.
  void Label(uint32_t surface_id, double time, const Vec3& point, Ground& ground) const;

  std::optional<uint32_t> SensorAt(const Vec3& point, double time) const;

 private:
  void ProbeBody(uint32_t index, double time, Search& search) const;

  std::vector<TerrainBody> bodies_;
  std::vector<double> radii_;  // m; each body lies within this of its origin.
  Bvh fixed_;
  std::vector<uint32_t> moving_;
  std::vector<uint32_t> sensors_;
  double max_speed_ = 0;             // m/s.
  double fixed_bottom_ = kInfinity;  // m.
};

}  // namespace rodasolo
