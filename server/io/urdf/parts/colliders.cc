#include "io/urdf/parts/colliders.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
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

bool LooksLikeMillimetres(const Eigen::AlignedBox3d& bounds, const WheelBase& base) {
  return !base.hubs.isEmpty() &&
         bounds.sizes().maxCoeff() > 20 * (base.hubs.diagonal().norm() + 2 * base.radius);
}

}  // namespace

UrdfColliderReader::UrdfColliderReader(const UrdfWheels& wheels, UrdfMeshes& meshes,
                                       ImportNotes& notes)
    : base_(MeasureWheelBase(wheels)), meshes_(meshes), notes_(notes) {
  for (const UrdfWheel& found : wheels) names_.insert(found.wheel.name());
}

UrdfColliders UrdfColliderReader::Read(const UrdfBody& body, bool carries_wheels) {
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
    } else if (absl::StatusOr<v1::Mesh> hull = meshes_.HullOf(shape); hull.ok()) {
      *collider.mutable_hull() = *std::move(hull);
    } else {
      out.lacks_a_mesh = true;
      if (!unread_.insert(shape.mesh).second) continue;
      notes_.Add("left out meshes", absl::StrCat(shape.mesh, " (", hull.status().message(), ")"));
      continue;
    }
    const Vec3 position = shape.center - body.joint.position;
    ToProto(position, collider.mutable_position());
    if (!shape.axes.isIdentity(0)) {
      ToProto(AnglesOfOrientation(shape.axes), collider.mutable_rotation_deg());
    }
    const Eigen::AlignedBox3d bounds = BoundsOfCollider(collider).translate(body.joint.position);
    if (collider.has_hull() && LooksLikeMillimetres(bounds, base_)) {
      out.lacks_a_mesh = true;
      notes_.Add(
          "left out meshes that are far larger than the rover; if they are in millimetres, "
          "they need scale=\"0.001 0.001 0.001\"",
          shape.mesh);
      continue;
    }
    if (!IsUsableShape(shape, bounds, position)) {
      notes_.Add("left out collision shapes that are flat or over 1000 m", shape.link);
      continue;
    }
    // Files mark frames such as base_footprint with a speck, which is no part of the robot.
    if (bounds.sizes().maxCoeff() < base_.radius / 10) continue;
    const bool reaches_ground = bounds.min().z() < base_.clear_height();
    if (IsCaster(shape, bounds)) {
      constexpr double kCasterFriction = 0.02;  // Assumed; it stands for rolling resistance.
      collider.set_friction(kCasterFriction);
      notes_.Add(absl::StrCat("took these as casters, with a friction of ", kCasterFriction),
                 shape.link);
    } else if (reaches_ground && carries_wheels && collider.has_hull()) {
      if (bounds.max().z() < base_.clear_height() + base_.radius / 10) continue;
      RaiseHull(shape, collider);
      notes_.Add("raised the undersides of these meshes off the ground", shape.link);
    } else if (reaches_ground) {
      notes_.Add("these shapes reach the ground, and will drag", shape.link);
    }
    collider.set_name(TakeName(shape.link));
    out.colliders.push_back(std::move(collider));
  }
  LevelBallCasters(body.joint.position, out.colliders);
  return out;
}

// Casters ahead of and behind a rover's only axle would otherwise hold its wheels in the air.
void UrdfColliderReader::LevelBallCasters(const Vec3& origin,
                                          std::vector<v1::Collider>& colliders) {
  std::vector<std::pair<v1::Collider*, double>> lower;  // With their depths, in m.
  bool is_ahead = false;
  bool is_behind = false;
  for (v1::Collider& collider : colliders) {
    if (base_.is_stable || !collider.has_friction()) continue;
    const Eigen::AlignedBox3d bounds = BoundsOfCollider(collider).translate(origin);
    const double depth = base_.ground - bounds.min().z();
    if (depth < 1e-9 || depth > base_.level_tolerance()) continue;
    lower.emplace_back(&collider, depth);
    (bounds.center().x() > base_.hubs.center().x() ? is_ahead : is_behind) = true;
  }
  if (!is_ahead || !is_behind) return;
  for (const auto& [collider, depth] : lower) {
    collider->mutable_position()->set_z(collider->position().z() + depth +
                                        base_.caster_clearance());
    notes_.Add("raised these casters slightly, so that the driven wheels reach the ground",
               collider->name());
  }
}

// Files model a caster as a fixed ball or block, and leave its low friction to an element for
// Gazebo. A rover on one axle tips until something touches, and that can only be meant to slide.
bool UrdfColliderReader::IsCaster(const UrdfShape& shape, const Eigen::AlignedBox3d& bounds) const {
  const std::string name = absl::AsciiStrToLower(shape.link);
  const bool is_hinted = shape.kind == UrdfShape::Kind::kSphere || shape.is_slippery ||
                         absl::StrContains(name, "caster") || absl::StrContains(name, "castor");
  const bool is_small = bounds.sizes().head<2>().maxCoeff() < 2 * base_.radius;
  if (!base_.is_stable && (is_hinted || is_small)) {
    return bounds.min().z() < base_.ground + base_.radius / 2;
  }
  const bool is_support = is_hinted || (!base_.is_stable && shape.kind == UrdfShape::Kind::kMesh);
  return is_support && bounds.min().z() < base_.clear_height();
}

// A CAD mesh may include the wheels, a skirt or a brush, which its hull would turn into a skid.
void UrdfColliderReader::RaiseHull(const UrdfShape& shape, v1::Collider& collider) const {
  auto& vertices = *collider.mutable_hull()->mutable_vertices();
  for (int i = 0; i < vertices.size(); i += 3) {
    Eigen::Map<Vec3> vertex(vertices.mutable_data() + i);
    vertex = shape.axes * Vec3(vertex);
    vertex.z() = std::max(vertex.z(), base_.clear_height() - shape.center.z());
  }
  collider.clear_rotation_deg();
}

std::string UrdfColliderReader::TakeName(const std::string& stem) {
  std::string name = stem;
  for (int number = 2; !names_.insert(name).second; ++number)
    name = absl::StrCat(stem, "_", number);
  return name;
}

}  // namespace rodasolo
