#pragma once

#include <optional>

#include "boundary/geometry.h"

namespace rodasolo::bekker {

// A convex shape at a pose, for tests against lines. All is in the world frame.
class PosedShape {
 public:
  PosedShape(const Geometry& geometry, const Motion& pose)
      : geometry_(&geometry),
        position_(pose.position),
        axes_(pose.orientation.toRotationMatrix()) {}

  const Vec3& position() const { return position_; }

  // m; the greatest coordinate of any of its points along a unit direction.
  double Extent(const Vec3& direction) const {
    const Vec3 local = axes_.transpose() * direction;
    return position_.dot(direction) + SupportPoint(*geometry_, local).dot(local);
  }

  Eigen::AlignedBox3d Bounds() const {
    return {Vec3(-Extent(-Vec3::UnitX()), -Extent(-Vec3::UnitY()), -Extent(-Vec3::UnitZ())),
            Vec3(Extent(Vec3::UnitX()), Extent(Vec3::UnitY()), Extent(Vec3::UnitZ()))};
  }

  // Its `entry` and `exit` are world z.
  std::optional<Chord> VerticalChord(const Vec2& point) const {
    std::optional<Chord> chord = ChordAlong({point.x(), point.y(), 0}, Vec3::UnitZ());
    if (chord) chord->exit_normal = axes_ * chord->exit_normal;
    return chord;
  }

  // Whether it meets the segment between two points.
  bool Blocks(const Vec3& from, const Vec3& to) const {
    const double length = (to - from).norm();
    const std::optional<Chord> chord = ChordAlong(from, (to - from) / length);
    return chord && chord->entry < length && chord->exit > 0;
  }

  // The same for a level segment, at the world height `z`.
  bool Blocks(const Vec2& from, const Vec2& to, double z) const {
    return Blocks({from.x(), from.y(), z}, {to.x(), to.y(), z});
  }

 private:
  std::optional<Chord> ChordAlong(const Vec3& origin, const Vec3& direction) const {
    return ChordThrough(*geometry_, axes_.transpose() * (origin - position_),
                        axes_.transpose() * direction);
  }

  const Geometry* geometry_;
  Vec3 position_;
  Mat3 axes_;
};

}  // namespace rodasolo::bekker
