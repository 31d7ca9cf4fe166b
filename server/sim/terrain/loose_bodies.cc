#include "sim/terrain/loose_bodies.h"

#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "collision/convex/hull.h"
#include "collision/mesh/mesh.h"
#include "sim/terrain/resting.h"

namespace rodasolo {
namespace {

struct CentredSolid {
  ConvexSolid solid;
  Vec3 centroid = Vec3::Zero();  // m, in the body's frame.
};

// Computes the hull of each mesh once.
class SolidCache {
 public:
  absl::StatusOr<CentredSolid> SolidOf(const TerrainBody& body) {
    return std::visit([this](const auto& shape) { return this->Of(shape); }, body.shape);
  }

 private:
  static absl::StatusOr<CentredSolid> Of(const Geometry& geometry) {
    return CentredSolid{ConvexSolid(geometry)};
  }

  absl::StatusOr<CentredSolid> Of(const std::shared_ptr<const TriangleMesh>& mesh) {
    if (const auto known = hulls_.find(mesh.get()); known != hulls_.end()) return known->second;
    std::vector<Vec3> points;
    for (uint32_t face = 0; face < mesh->size(); ++face) {
      for (const Vec3& corner : mesh->CornersOf(face)) points.push_back(corner);
    }
    RODASOLO_ASSIGN_OR_RETURN(const PlacedHull hull, ConvexHullOf(points));
    return hulls_.emplace(mesh.get(), CentredSolid{ConvexSolid(hull.geometry), hull.centroid})
        .first->second;
  }

  std::map<const TriangleMesh*, CentredSolid> hulls_;
};

// Rounded up, so that a user who copies it gets no further warning.
std::string HeightText(double height) {
  return absl::StrFormat("%.10g", std::ceil(height * 1e4 - 1e-4) / 1e4 + 0.0);
}

}  // namespace

absl::Status LiftOntoSurface(const Terrain& surface, std::span<TerrainBody> bodies,
                             std::vector<std::string>& warnings, const ResourceLimits& limits) {
  constexpr double kRounding = 1e-9;  // m.
  SolidCache solids;
  int lifted = 0;
  for (int i = 0; i < std::ssize(bodies); ++i) {
    if (!bodies[i].mass) continue;
    const std::string path = IndexPath("terrain.bodies", i);
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), path, " "));
    const absl::StatusOr<CentredSolid> shape = solids.SolidOf(bodies[i]);
    RODASOLO_RETURN_IF_ERROR(AtField(shape.status(), path + ".mesh"));
    Vec3& position = bodies[i].motion.position;
    const Mat3 axes = bodies[i].motion.orientation.toRotationMatrix();
    PosedSolid posed{&shape->solid, position + axes * shape->centroid, axes};

    const std::optional<double> ground = surface.HeightAt(posed.center.head<2>());
    if (const double depth = ground.value_or(-kInfinity) - posed.center.z(); depth > kRounding) {
      posed.center.z() = *ground;
      return InvalidField(
          path + ".position",
          absl::StrFormat(" puts the body's centre %.4g m under the surface", depth),
          "; to rest it there, give it a z of ",
          HeightText(position.z() + depth + RiseToSurface(surface, posed)));
    }
    const double rise = RiseToSurface(surface, posed);
    if (rise <= kRounding) continue;
    position.z() += rise;
    if (rise < 0.01 * 2 * shape->solid.radius() || ++lifted > 1) continue;
    warnings.push_back(
        absl::StrFormat("%s: it started %.4g m into the surface, so it was lifted to "
                        "a z of %s",
                        path, rise, HeightText(position.z())));
  }
  if (lifted > 1) absl::StrAppend(&warnings.back(), "; ", lifted - 1, " more were lifted too");
  return absl::OkStatus();
}

}  // namespace rodasolo
