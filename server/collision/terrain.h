// The static world: one surface, and rigid bodies whose poses are functions of time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boundary/surface.h"
#include "collision/body.h"
#include "collision/convex/solid.h"
#include "collision/probe.h"

namespace rodasolo {

class BodySet;
class Heightfield;

class Terrain {
 public:
  explicit Terrain(Surface surface, std::vector<TerrainBody> bodies = {});

  const Surface& surface() const { return surface_; }
  const std::vector<TerrainBody>& bodies() const;

  // m; world z of the surface, bodies aside. Absent past its edge, and over a hole.
  std::optional<double> HeightAt(const Vec2& point) const;

  // m; world z of the highest ground at `time` (s), bodies included. Sensors are skipped.
  std::optional<double> TopAt(const Vec2& point, double time) const;

  // m; world z below which an object falling at that point can hit nothing. Absent with no ground.
  std::optional<double> BottomAt(const Vec2& point, double time) const;

  // Appends the contacts at `time` (s), nearest first. The surface has id 0 and no friction; a body
  // has its index plus 1, its friction and its velocity. Sensors are skipped.
  void ProbeWheel(const WheelProbe& probe, double time, GroundList& out) const;

  // The same for a box, with enough points to support it. Beside a valley, a contact other than the
  // nearest may have its point a little under the ground, on the plane of the far side.
  void ProbeBox(const OrientedBox& box, double margin, double time, GroundList& out) const;
  void ProbeSolid(const PosedSolid& solid, double margin, double time, GroundList& out) const;

  // The surface id of a body, other than a sensor or a loose one, that the solid is more than
  // `depth` (m) inside, if any. It also finds a solid that is wholly within a closed mesh.
  std::optional<uint32_t> BodyOverlapping(const PosedSolid& solid, double depth, double time) const;

  // Whether a body that moves comes within `radius` (m) of the point. It may err toward true.
  bool HasMovingBodyNear(const Vec3& point, double radius, double time) const;

  // The surface id of a sensor volume that contains the point, if any.
  std::optional<uint32_t> SensorAt(const Vec3& point, double time) const;

  // m/s; no point of any body moves faster.
  double MaxBodySpeed() const;

  // "terrain", or a body's name.
  std::string NameOf(uint32_t surface_id) const;

 private:
  void ProbeRay(const WheelProbe& probe, double time, GroundList& out) const;

  Surface surface_;
  std::shared_ptr<const Heightfield> heightfield_;  // If the surface is a grid.
  std::shared_ptr<const BodySet> bodies_;
};

}  // namespace rodasolo
