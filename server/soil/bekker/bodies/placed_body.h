// A body's facets in the world, with each vertex's depth in the soil.
#pragma once

#include <vector>

#include "boundary/body_state.h"
#include "soil/bekker/bodies/facets.h"
#include "soil/bekker/bodies/state.h"
#include "soil/bekker/earthworks/surface.h"

namespace rodasolo::bekker {

// m that a wheel's berm may stand above the ground beside it.
inline constexpr double kMaxBermHeight = 0.1;

// Lengths are along the terrain's normal.
struct PlacedVertex {
  Vec3 arm;               // m from the body's origin, in world axes.
  double height = 0;      // m above the undisturbed terrain.
  double depth = 0;       // m below the present surface.
  double compaction = 0;  // m, of the soil there.
};

// How a facet meets the soil.
struct FacetRole {
  Vec3 normal;         // Unit, outward, in world axes.
  double bearing = 0;  // The share of it that presses the soil down.
  double cutting = 0;  // The share of it that pushes a wedge of soil ahead.
};

class PlacedBody {
 public:
  // It reads the pose, `up` and `heading` of `state`, and keeps its vertices in `storage`.
  PlacedBody(const ColliderShape& shape, const FacetMesh& mesh, const BodyFootprint& state,
             const SoilSurface& surface, std::vector<PlacedVertex>& storage);

  const ColliderShape& shape() const { return shape_; }
  const FacetMesh& mesh() const { return mesh_; }
  const SoilSurface& surface() const { return surface_; }
  const Vec3& position() const { return position_; }
  const Vec3& up() const { return up_; }
  const Vec3& heading() const { return heading_; }
  const Vec3& side() const { return side_; }
  const std::vector<PlacedVertex>& vertices() const { return vertices_; }

  double deepest() const { return deepest_; }  // m below the present surface; negative above it.
  double lowest() const { return lowest_; }    // m above the undisturbed terrain.

  // Whether any soil may stand as high as the facet.
  bool IsLow(const Facet& facet) const;
  FacetRole RoleOf(const Facet& facet) const;
  // The outward normal at a point of a facet, which for a round one is the curved surface's.
  Vec3 NormalAt(const Facet& facet, const Vec3& arm) const;
  // Which of the walls a steep facet belongs to.
  int WallOf(const Facet& facet, const Vec3& normal) const;

  // m/s of its outline at a point. Spin that leaves the outline in place does not count.
  Vec3 OutlineVelocity(const Vec3& arm) const { return velocity_ + spin_.cross(arm); }
  // m/s at which its material passes through its outline, as it rolls.
  double rolling_speed() const { return rolling_speed_; }

 private:
  const ColliderShape& shape_;
  const FacetMesh& mesh_;
  const SoilSurface& surface_;
  std::vector<PlacedVertex>& vertices_;
  Vec3 position_;
  Vec3 up_;
  Vec3 heading_;
  Vec3 side_;
  Mat3 axes_;  // Of the mesh.
  Vec3 velocity_;
  Vec3 spin_;
  double rolling_speed_ = 0;
  double travel_sign_;
  double soil_top_;  // m above the undisturbed terrain.
  double deepest_ = -kInfinity;
  double lowest_ = kInfinity;
};

}  // namespace rodasolo::bekker
