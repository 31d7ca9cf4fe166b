#include "io/urdf/colliders.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "base/error.h"
#include "io/meshes/collider_bounds.h"
#include "io/meshes/mesh_keys.h"

namespace rodasolo {
namespace {

bool IsUsableShape(const UrdfShape& shape, const Eigen::AlignedBox3d& bounds,
                   const Vec3& position) {
  constexpr double kMaxLength = 1000;  // m; the bound in the rules of Collider.
  return (shape.kind == UrdfShape::Kind::kMesh || shape.half.minCoeff() > 0) &&
         bounds.volume() > 0 && bounds.diagonal().norm() <= kMaxLength &&
         position.norm() <= kMaxLength;
}

}  // namespace

UrdfColliderReader::UrdfColliderReader(const UrdfSource& source, const UrdfWheels& wheels,
                                       HullReader& hulls, ImportNotes& notes,
                                       const ResourceLimits& limits)
    : source_(source),
      base_(MeasureWheelBase(wheels)),
      hulls_(hulls),
      notes_(notes),
      limits_(limits) {
  for (const UrdfWheel& found : wheels) names_.insert(found.wheel.name());
}

absl::StatusOr<UrdfColliders> UrdfColliderReader::Read(const UrdfBody& body) {
  UrdfColliders out;
  for (const UrdfShape& shape : body.collisions) {
    v1::Collider collider;
    if (shape.kind == UrdfShape::Kind::kBox) {
      ToProto(Vec3(2 * shape.half), collider.mutable_box());
    } else if (shape.kind == UrdfShape::Kind::kSphere) {
      collider.set_sphere(shape.half.x());
    } else if (shape.kind == UrdfShape::Kind::kCylinder) {
      collider.mutable_cylinder()->set_radius(shape.half.x());
      collider.mutable_cylinder()->set_length(2 * shape.half.z());
    } else if (absl::StatusOr<v1::Mesh> hull = ReadHull(shape); hull.ok()) {
      *collider.mutable_hull() = *std::move(hull);
    } else if (absl::IsCancelled(hull.status()) || absl::IsResourceExhausted(hull.status())) {
      return Prefixed(hull.status(), shape.mesh, " ");
    } else {
      out.lacks_a_mesh = true;
      if (!unread_.insert(shape.mesh).second) continue;
      notes_.Add("left out collision meshes",
                 absl::StrCat(shape.mesh, " (", hull.status().message(), ")"));
      continue;
    }
    const Vec3 position = shape.center - body.joint.position;
    ToProto(position, collider.mutable_position());
    if (!shape.axes.isIdentity(0)) {
      ToProto(AnglesOfOrientation(shape.axes), collider.mutable_rotation_deg());
    }
    const Eigen::AlignedBox3d bounds = BoundsOfCollider(collider).translate(body.joint.position);
    if (!IsUsableShape(shape, bounds, position)) {
      notes_.Add("left out collision shapes that are flat or over 1000 m", shape.link);
      continue;
    }
    // Files mark frames such as base_footprint with a speck, which is no part of the robot.
    if (bounds.sizes().maxCoeff() < base_.radius / 10) continue;
    if (bounds.min().z() < base_.clear_height()) SetCasterFriction(shape, collider);
    collider.set_name(TakeName(shape.link));
    out.colliders.push_back(std::move(collider));
  }
  return out;
}

// The error does not name the file, since the server's path would mean nothing to a client.
absl::StatusOr<v1::Mesh> UrdfColliderReader::ReadHull(const UrdfShape& shape) {
  const std::optional<std::string> path = source_.Find(shape.mesh);
  if (!path) return absl::NotFoundError("not found");
  absl::StatusOr<v1::Mesh> hull = hulls_.Read(*path, {}, limits_);
  if (!hull.ok()) {
    const absl::string_view cause = absl::StripPrefix(hull.status().message(), *path);
    return absl::Status(hull.status().code(), absl::StripLeadingAsciiWhitespace(cause));
  }
  // Scaling, even unevenly or by a mirror, keeps a hull's vertices on the hull.
  for (int i = 0; i < hull->vertices_size(); ++i) {
    hull->set_vertices(i, hull->vertices(i) * shape.mesh_scale[i % 3]);
  }
  return hull;
}

// For a shape that reaches the ground. Files model a caster as a fixed ball, and leave its low
// friction to an element for Gazebo.
void UrdfColliderReader::SetCasterFriction(const UrdfShape& shape, v1::Collider& collider) {
  constexpr double kCasterFriction = 0.02;  // Assumed; it stands for rolling resistance.
  const std::string name = absl::AsciiStrToLower(shape.link);
  if (shape.kind == UrdfShape::Kind::kSphere || absl::StrContains(name, "caster") ||
      absl::StrContains(name, "castor")) {
    collider.set_friction(kCasterFriction);
    notes_.Add(absl::StrCat("took these as casters, with a friction of ", kCasterFriction),
               shape.link);
  } else {
    notes_.Add("these shapes reach the ground, and will drag", shape.link);
  }
}

std::string UrdfColliderReader::TakeName(const std::string& stem) {
  std::string name = stem;
  for (int number = 2; !names_.insert(name).second; ++number)
    name = absl::StrCat(stem, "_", number);
  return name;
}

}  // namespace rodasolo
