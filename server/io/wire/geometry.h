// Vectors, rotations and motions, to and from their messages. Nothing is checked here.
#pragma once

#include <cmath>

#include "base/math.h"
#include "rodasolo/v1/geometry.pb.h"

namespace rodasolo {

inline Vec2 FromProto(const v1::Vec2& in) { return {in.x(), in.y()}; }

inline Vec3 FromProto(const v1::Vec3& in) { return {in.x(), in.y(), in.z()}; }

// A quaternion that is already unit length, within rounding, is not normalized again, so a remote
// soil gets the same bits as an embedded one.
inline Quat FromProto(const v1::Quaternion& in) {
  const Quat rotation(in.w(), in.x(), in.y(), in.z());
  return std::abs(rotation.squaredNorm() - 1) < 1e-12 ? rotation : rotation.normalized();
}

inline Wrench FromProto(const v1::Wrench& in) {
  return {FromProto(in.force()), FromProto(in.torque())};
}

// Overwrites only the fields that the message has.
inline void Merge(const v1::Motion& in, Motion& out) {
  if (in.has_position()) out.position = FromProto(in.position());
  if (in.has_orientation()) out.orientation = FromProto(in.orientation());
  if (in.has_linear_velocity()) out.linear_velocity = FromProto(in.linear_velocity());
  if (in.has_angular_velocity()) out.angular_velocity = FromProto(in.angular_velocity());
}

inline void ToProto(const Vec2& in, v1::Vec2* out) {
  out->set_x(in.x());
  out->set_y(in.y());
}

inline void ToProto(const Vec3& in, v1::Vec3* out) {
  out->set_x(in.x());
  out->set_y(in.y());
  out->set_z(in.z());
}

inline void ToProto(const Quat& in, v1::Quaternion* out) {
  out->set_w(in.w());
  out->set_x(in.x());
  out->set_y(in.y());
  out->set_z(in.z());
}

inline void ToProto(const Wrench& in, v1::Wrench* out) {
  ToProto(in.force, out->mutable_force());
  ToProto(in.torque, out->mutable_torque());
}

// `out` is a v1::Motion, or another message with the same four fields.
template <typename Message>
void MotionToProto(const Motion& in, Message* out) {
  ToProto(in.position, out->mutable_position());
  ToProto(in.orientation, out->mutable_orientation());
  ToProto(in.linear_velocity, out->mutable_linear_velocity());
  ToProto(in.angular_velocity, out->mutable_angular_velocity());
}

}  // namespace rodasolo
