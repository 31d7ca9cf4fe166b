// The keys with which a scenario orients a shape or a mesh file.
#pragma once

#include "io/terrain_files/mesh_file.h"
#include "io/wire/geometry.h"
#include "rodasolo/v1/terrain.pb.h"

namespace rodasolo {

// A `rotation_deg` turns about the fixed X, then Y, then Z:  R = Rz(z) · Ry(y) · Rx(x).
inline Quat OrientationOfAngles(const v1::Vec3& degrees) {
  const Vec3 angles = FromProto(degrees) * Radians(1);
  return Eigen::AngleAxisd(angles.z(), Vec3::UnitZ()) *
         Eigen::AngleAxisd(angles.y(), Vec3::UnitY()) *
         Eigen::AngleAxisd(angles.x(), Vec3::UnitX());
}

// The inverse. At y = ±90°, only the sum or difference of x and z matters, and z is 0.
inline Vec3 AnglesOfOrientation(const Mat3& axes) {
  const double cos_y = std::hypot(axes(0, 0), axes(1, 0));
  const double y = std::atan2(-axes(2, 0), cos_y);
  if (cos_y < 1e-8) return Degrees(1) * Vec3(std::atan2(-axes(1, 2), axes(1, 1)), y, 0);
  return Degrees(1) *
         Vec3(std::atan2(axes(2, 1), axes(2, 2)), y, std::atan2(axes(1, 0), axes(0, 0)));
}

// `in` is a v1::Body, a v1::Collider or a v1::Heightfield.
template <typename Shape>
MeshOptions MeshOptionsOf(const Shape& in) {
  MeshOptions options{.scale = in.has_mesh_scale() ? in.mesh_scale() : 1};
  if (in.mesh_up() != v1::UP_AXIS_UNSPECIFIED) options.y_is_up = in.mesh_up() == v1::UP_AXIS_Y;
  return options;
}

// m; the height of a body's origin, if the body is solid, fixed and not tilted, as ground is.
inline std::optional<double> StandingHeightOf(const v1::Body& in) {
  const bool is_tilted = in.rotation_deg().x() != 0 || in.rotation_deg().y() != 0;
  if (in.has_mass() || in.sensor() || is_tilted) return std::nullopt;
  return in.position().z();
}

}  // namespace rodasolo
