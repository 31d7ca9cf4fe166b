#include "soil/bekker/bodies/placed_body.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {
namespace {

// The soil fails in the weaker way. A face that overhangs by under 20° pushes a wedge, and one that
// overhangs by over 45° compresses the soil. These are the sines.
constexpr double kCuttingOverhang = 0.35;
constexpr double kBearingOverhang = 0.7;
constexpr double kMaxUpward = 0.985;  // A face within 10° of looking straight up lifts no wedge.
constexpr double kMinArcSlope = 0.01;
constexpr double kAligned = 0.999;  // The cosine within which a belt's face is along an axis.

}  // namespace

PlacedBody::PlacedBody(const ColliderShape& shape, const FacetMesh& mesh,
                       const BodyFootprint& state, const SoilSurface& surface,
                       std::vector<PlacedVertex>& storage)
    : shape_(shape),
      mesh_(mesh),
      surface_(surface),
      vertices_(storage),
      position_(state.motion.position),
      up_(state.up),
      heading_(state.heading),
      side_(up_.cross(heading_)),
      axes_(state.motion.orientation.toRotationMatrix()),
      velocity_(state.motion.linear_velocity),
      spin_(state.motion.angular_velocity),
      travel_sign_(state.travel_sign),
      soil_top_(kMaxBermHeight +
                (surface.earthworks != nullptr ? surface.earthworks->highest : 0)) {
  if (const auto* sphere = std::get_if<SphereGeometry>(&shape.geometry)) {
    axes_ << heading_, side_, up_;
    rolling_speed_ = sphere->radius * spin_.cross(up_).norm();
    spin_.setZero();
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&shape.geometry)) {
    const Vec3 axis = axes_.col(2);
    const double upright = axis.dot(up_);
    // An upright cylinder has no lowest line, so its mesh then stays with the body.
    const Vec3 down = upright * axis - up_ + 0.05 * Square(upright) * axes_.col(0);
    if (down.norm() > 1e-9) axes_ << down.normalized(), axis.cross(down.normalized()), axis;
    rolling_speed_ = cylinder->radius * std::abs(spin_.dot(axis)) * (1 - Square(upright));
    spin_ -= spin_.dot(axis) * axis;
  }

  vertices_.resize(mesh.vertices.size());
  for (size_t i = 0; i < vertices_.size(); ++i) {
    PlacedVertex& vertex = vertices_[i];
    vertex.arm = axes_ * mesh.vertices[i];
    const Vec3 point = position_ + vertex.arm;
    vertex.height = up_.z() * (point.z() - surface.Height(point.head<2>()));
    const SoilColumn soil = vertex.height < soil_top_ ? surface.At(point.head<2>()) : SoilColumn{};
    vertex.depth = up_.z() * soil.offset - vertex.height;
    vertex.compaction = soil.compaction;
    deepest_ = std::max(deepest_, vertex.depth);
    lowest_ = std::min(lowest_, vertex.height);
  }
}

bool PlacedBody::IsLow(const Facet& facet) const {
  return std::ranges::any_of(mesh_.CornersOf(facet),
                             [&](uint32_t i) { return vertices_[i].height < soil_top_; });
}

FacetRole PlacedBody::RoleOf(const Facet& facet) const {
  const Vec3 normal = axes_ * facet.normal;
  const double overhang = -normal.dot(up_);
  if (shape_.is_belt && std::abs(facet.normal.y()) < kAligned) {
    // A belt draws the soil under itself, and its flat ends abut other spans. Its trailing arc
    // rises out of the rut, and carries nothing.
    const double forward = facet.normal.x();
    if (overhang <= 0 || std::abs(forward) > kAligned) return {normal};
    const double sign = std::copysign(1, forward);
    const double hub = sign * mesh_.bounds.center().x() +
                       (mesh_.bounds.sizes().x() - 1.01 * mesh_.bounds.sizes().z()) / 2;
    const bool is_arc = std::abs(forward) > kMinArcSlope &&
                        std::ranges::all_of(mesh_.CornersOf(facet), [&](uint32_t i) {
                          return sign * mesh_.vertices[i].x() > hub;
                        });
    return {normal, is_arc ? 1 - std::max(0.0, -sign * travel_sign_) : 1};
  }
  const double bearing =
      std::clamp((overhang - kCuttingOverhang) / (kBearingOverhang - kCuttingOverhang), 0.0, 1.0);
  return {normal, bearing, overhang > -kMaxUpward ? 1 - bearing : 0};
}

Vec3 PlacedBody::NormalAt(const Facet& facet, const Vec3& arm) const {
  if (!facet.is_round) return axes_ * facet.normal;
  if (std::holds_alternative<SphereGeometry>(shape_.geometry)) return arm.normalized();
  return (arm - arm.dot(axes_.col(2)) * axes_.col(2)).normalized();
}

int PlacedBody::WallOf(const Facet& facet, const Vec3& normal) const {
  const double along = normal.dot(heading_);
  const double across = normal.dot(side_);
  const bool is_end = std::abs(along) >= std::abs(across);
  double lateral = 0;
  for (const uint32_t i : mesh_.CornersOf(facet)) {
    lateral += vertices_[i].arm.dot(is_end ? side_ : heading_);
  }
  return (is_end ? 0 : 4) + ((is_end ? along : across) > 0 ? 0 : 2) + (lateral > 0 ? 1 : 0);
}

}  // namespace rodasolo::bekker
