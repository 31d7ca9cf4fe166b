#include "io/scenario/rover_shapes.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "boundary/geometry.h"
#include "io/meshes/collider_bounds.h"
#include "io/meshes/mesh_keys.h"
#include "io/meshes/wheel_surface.h"
#include "io/scenario/size_limits.h"

namespace rodasolo {
namespace {

constexpr double kMaxShapeSide =
    1000;  // m; the bound in the rules of Chassis.size and Collider.box.

class ShapeCompleter {
 public:
  ShapeCompleter(HullReader& hulls, std::vector<std::string>& warnings,
                 const ResourceLimits& limits)
      : hulls_(hulls), warnings_(warnings), limits_(limits) {}

  // `part` is a v1::Chassis or a v1::Link.
  template <typename Part>
  absl::Status CompleteColliders(Part& part, const std::string& path) {
    for (int i = 0; i < part.colliders_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(
          CompleteCollider(*part.mutable_colliders(i), ItemPath(path, "colliders", i)));
    }
    return absl::OkStatus();
  }

  absl::Status CompleteWheel(v1::Wheel& wheel, const std::string& path) {
    RODASOLO_ASSIGN_OR_RETURN(const v1::Mesh* surface, wheels_.Read(wheel, path, limits_));
    triangles_ += surface->triangles_size() / 3;
    RODASOLO_RETURN_IF_ERROR(CheckWheelTriangleTotal(triangles_, path, limits_));
    wheel.mutable_mesh()->Clear();
    *wheel.mutable_mesh()->mutable_surface() = *surface;
    return absl::OkStatus();
  }

 private:
  absl::Status CompleteCollider(v1::Collider& collider, const std::string& path) {
    if (collider.has_mesh()) return ReadMesh(collider, path);
    if (collider.has_mesh_scale() || collider.mesh_up() != v1::UP_AXIS_UNSPECIFIED) {
      return InvalidField(path + (collider.has_mesh_scale() ? ".mesh_scale" : ".mesh_up"),
                          " applies only to a mesh file");
    }
    return collider.has_hull() ? ReduceHull(*collider.mutable_hull(), path + ".hull")
                               : absl::OkStatus();
  }

  absl::Status ReadMesh(v1::Collider& collider, const std::string& path) {
    if (collider.mesh().empty()) {
      return InvalidField(path + ".mesh", " is empty; it must name a file");
    }
    const absl::StatusOr<v1::Mesh>& hull =
        hulls_.Read(collider.mesh(), MeshOptionsOf(collider), limits_);
    RODASOLO_RETURN_IF_ERROR(AtField(hull.status(), path + ".mesh", ": "));
    constexpr double kSuspectSide = 20;  // m; longer than any part of a rover.
    const double side = BoundsOfVertices(*hull).sizes().maxCoeff();
    if (side > (collider.has_mesh_scale() ? kMaxShapeSide : kSuspectSide)) {
      const std::string doubt = absl::StrFormat(
          " is %.4g m across; if it is in millimetres, set mesh_scale: 0.001", side);
      if (side > kMaxShapeSide) return InvalidField(path + ".mesh", ": ", collider.mesh(), doubt);
      const std::string warning =
          std::filesystem::path(collider.mesh()).filename().string() + doubt;
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    }
    *collider.mutable_hull() = *hull;
    collider.clear_mesh_scale();
    collider.clear_mesh_up();
    return absl::OkStatus();
  }

  static absl::Status ReduceHull(v1::Mesh& hull, const std::string& path) {
    if (hull.vertices_size() % 3 != 0 || hull.vertices_size() < 12) {
      return InvalidField(path + ".vertices", " has ", hull.vertices_size(),
                          " numbers; it must have x, y and z of at least four points");
    }
    if (BoundsOfVertices(hull).sizes().maxCoeff() > kMaxShapeSide) {
      return InvalidField(path, " is over ", kMaxShapeSide, " m across; its vertices are metres");
    }
    hull.clear_triangles();
    if (hull.vertices_size() / 3 <= static_cast<int>(kMaxHullVertices)) return absl::OkStatus();
    std::vector<Vec3> points;
    for (int i = 0; i < hull.vertices_size(); i += 3) {
      points.emplace_back(hull.vertices().data() + i);
    }
    absl::StatusOr<v1::Mesh> reduced = HullVerticesOf(points);
    RODASOLO_RETURN_IF_ERROR(AtField(reduced.status(), path));
    hull = *std::move(reduced);
    return absl::OkStatus();
  }

  HullReader& hulls_;
  WheelSurfaceReader wheels_;
  std::vector<std::string>& warnings_;
  const ResourceLimits& limits_;
  uint64_t triangles_ = 0;  // Of the wheels so far.
};

// A rover with no wheels is as large as its chassis's colliders, or else its links'. That box only
// gives the default inertia, since it would hide the shapes inside it.
void SizeChassisByColliders(v1::Rover& rover) {
  v1::Chassis& chassis = *rover.mutable_chassis();
  Eigen::AlignedBox3d bounds = BoundsOfColliders(chassis.colliders(), Vec3::Zero());
  for (int i = 0; chassis.colliders().empty() && i < rover.links_size(); ++i) {
    const v1::Link& link = rover.links(i);
    bounds.extend(BoundsOfColliders(link.colliders(), FromProto(link.position())));
  }
  constexpr double kMinSide = 0.001;  // m.
  ToProto(Vec3(bounds.sizes().cwiseMax(kMinSide).cwiseMin(kMaxShapeSide)), chassis.mutable_size());
  if (!chassis.has_box_center()) ToProto(Vec3(bounds.center()), chassis.mutable_box_center());
  if (!chassis.has_collides()) chassis.set_collides(false);
}

// Stores the default size, so that viewers need not derive it.
void FillChassisSize(v1::Rover& rover) {
  if (rover.chassis().has_size()) return;
  if (rover.wheels().empty()) return SizeChassisByColliders(rover);
  Eigen::AlignedBox3d hubs;
  double radius = 0;
  for (const v1::Wheel& wheel : rover.wheels()) {
    hubs.extend(FromProto(wheel.position()));
    radius = std::max(radius, wheel.radius());
  }
  const Vec3 size(hubs.sizes().x(), 0.8 * hubs.sizes().y(), 0);
  ToProto(Vec3(size.cwiseMax(radius).cwiseMin(kMaxShapeSide)),
          rover.mutable_chassis()->mutable_size());
}

}  // namespace

absl::Status CompleteRoverShapes(v1::Scenario& scenario, HullReader& hulls,
                                 std::vector<std::string>& warnings, const ResourceLimits& limits) {
  ShapeCompleter completer(hulls, warnings, limits);
  for (int r = 0; r < scenario.rovers_size(); ++r) {
    v1::Rover& rover = *scenario.mutable_rovers(r);
    const std::string path = IndexPath("rovers", r);
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), path, " "));
    RODASOLO_RETURN_IF_ERROR(
        completer.CompleteColliders(*rover.mutable_chassis(), path + ".chassis"));
    for (int i = 0; i < rover.links_size(); ++i) {
      RODASOLO_RETURN_IF_ERROR(
          completer.CompleteColliders(*rover.mutable_links(i), ItemPath(path, "links", i)));
    }
    for (int i = 0; i < rover.wheels_size(); ++i) {
      if (!rover.wheels(i).has_mesh()) continue;
      RODASOLO_RETURN_IF_ERROR(
          completer.CompleteWheel(*rover.mutable_wheels(i), ItemPath(path, "wheels", i) + ".mesh"));
    }
    FillChassisSize(rover);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
