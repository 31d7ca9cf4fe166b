#include "collision/convex/patch.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Cosines between a face's normal and the direction.
constexpr double kMinFaceCosine = 0.1;
constexpr double kMinCapCosine = 0.7;

// Of a tread's radius; further to the side of its nearest line, it curves away.
constexpr double kMaxTreadOffset = 0.3;

// Narrows a range of t to where  past + t · rate <= 0.
void ClipRange(double past, double rate, Vec2& range) {
  if (rate > 0) {
    if (past + range[1] * rate > 0) range[1] = -past / rate;
  } else if (rate < 0) {
    if (past + range[0] * rate > 0) range[0] = -past / rate;
  } else if (past > 0) {
    range[1] = -1;
  }
}

}  // namespace

Patch::Patch(const Convex& shape, const Vec3& direction) : shape_(shape), direction_(direction) {
  if (shape.kind == Convex::Kind::kCylinder) {
    SetCylinder();
  } else if (shape.kind == Convex::Kind::kBox) {
    SetBox();
  } else {
    SetHull();
  }
  if (kind_ == Kind::kPolygon) SetSides();
  if (!has_area()) {
    std::ranges::copy(edge_, points_.begin());
    count_ = 2;
  }
}

void Patch::SetBox() {
  const Vec3 local = shape_.axes.transpose() * direction_;
  int face = 0;
  local.cwiseAbs().maxCoeff(&face);
  int level = (face + 1) % 3;
  int steep = (face + 2) % 3;
  if (std::abs(local[level]) > std::abs(local[steep])) std::swap(level, steep);
  const auto arm = [&](int axis) {
    return Vec3(shape_.axes.col(axis) * std::copysign(shape_.half_size[axis], local[axis]));
  };
  normal_ = shape_.axes.col(face) * std::copysign(1.0, local[face]);
  origin_ = shape_.center + arm(face);
  const Vec3 x = arm(steep);
  const Vec3 y = arm(level) * std::copysign(1.0, x.cross(arm(level)).dot(normal_));
  points_[0] = edge_[0] = origin_ + x - y;
  points_[1] = edge_[1] = origin_ + x + y;
  points_[2] = origin_ - x + y;
  points_[3] = origin_ - x - y;
  count_ = 4;
}

void Patch::SetHull() {
  const Polyhedron::Features features =
      shape_.hull->FeaturesToward(shape_.axes.transpose() * direction_);
  const auto position = [&](int corner) {
    return Vec3(shape_.center + shape_.axes * shape_.hull->corners()[corner]);
  };
  normal_ = shape_.axes * features.face->normal;
  origin_ = shape_.center + features.face->offset * normal_;
  edge_ = {position(features.edge->corners[0]), position(features.edge->corners[1])};
  for (const int corner : features.face->outline) points_[count_++] = position(corner);
  for (const int corner : features.next) {
    if (corner >= 0) next_[next_count_++] = position(corner);
  }
  if (count_ < 3 || normal_.dot(direction_) < kMinFaceCosine) kind_ = Kind::kEdge;
}

void Patch::SetCylinder() {
  const Vec3 axis = shape_.axis();
  const double cosine = axis.dot(direction_);
  const Vec2 lean = shape_.axes.leftCols<2>().transpose() * direction_;
  const double sine = lean.norm();
  const Vec3 outward = shape_.axes.leftCols<2>() * (sine > 1e-9 ? Vec2(lean / sine) : Vec2(1, 0));
  const Vec3 spoke = shape_.rim_radius() * outward;
  if (std::abs(cosine) < kMinCapCosine) {
    kind_ = Kind::kTread;
    normal_ = outward;
    origin_ = shape_.center + spoke;
    edge_ = {origin_ - shape_.half_length() * axis, origin_ + shape_.half_length() * axis};
    return;
  }
  kind_ = Kind::kDisc;
  normal_ = axis * std::copysign(1.0, cosine);
  origin_ = shape_.center + shape_.half_length() * normal_;
  points_[0] = origin_ + spoke;
  points_[1] = origin_ + axis.cross(spoke);
  points_[2] = origin_ - spoke;
  points_[3] = origin_ - axis.cross(spoke);
  count_ = 4;
}

void Patch::SetSides() {
  for (size_t i = 0; i < count_; ++i) {
    sides_[i] = (points_[i + 1 == count_ ? 0 : i + 1] - points_[i]).cross(direction_).normalized();
  }
}

std::optional<Vec3> Patch::Project(const Vec3& point) const {
  const Vec3 rise = direction_ / normal_.dot(direction_);
  Vec3 on_plane = point + rise * normal_.dot(origin_ - point);
  if (kind_ != Kind::kTread) return on_plane;
  const double radius = shape_.rim_radius();
  const double offset = shape_.axis().cross(normal_).dot(point - origin_);
  if (std::abs(offset) > kMaxTreadOffset * radius) return std::nullopt;
  const Vec3 on_tread = on_plane - rise * (radius - std::sqrt(Square(radius) - Square(offset)));
  const double past_rim = std::abs(shape_.axis().dot(on_tread - origin_)) - shape_.half_length();
  return past_rim < 1e-5 * radius ? std::optional(on_tread) : std::nullopt;
}

std::optional<Vec2> Patch::Clip(const Vec3& start, const Vec3& along, double slack) const {
  Vec2 range(0, 1);
  if (kind_ == Kind::kPolygon) {
    for (size_t i = 0; i < count_ && range[0] <= range[1]; ++i) {
      ClipRange(sides_[i].dot(start - points_[i]) - slack, sides_[i].dot(along), range);
    }
    return range[0] <= range[1] ? std::optional(range) : std::nullopt;
  }
  const auto flatten = [&](const Vec3& vector) {
    return Vec3(vector - direction_ * (normal_.dot(vector) / normal_.dot(direction_)));
  };
  const Vec3 from = flatten(start - origin_);
  const Vec3 rate = flatten(along);
  if (kind_ == Kind::kTread) {
    for (const Vec3& end : {shape_.axis(), Vec3(-shape_.axis())}) {
      ClipRange(end.dot(from) - shape_.half_length() - slack, end.dot(rate), range);
    }
  } else {
    const double rate2 = rate.squaredNorm();
    const double middle = rate2 > 0 ? -from.dot(rate) / rate2 : 0;
    const double room = Square(shape_.rim_radius() + slack) - (from + middle * rate).squaredNorm();
    if (room < 0) return std::nullopt;
    const double half = rate2 > 0 ? std::sqrt(room / rate2) : 1;
    range = {std::max(0.0, middle - half), std::min(1.0, middle + half)};
  }
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

FeatureKind Patch::KindAt(const Vec3& point, const NarrowPhase& narrow) const {
  if (kind_ == Kind::kEdge || !IsLevel()) return FeatureKind::kEdge;
  const Vec3 arm = point - origin_;
  bool border = false;
  if (kind_ == Kind::kPolygon) {
    for (size_t i = 0; i < count_ && !border; ++i) {
      border = narrow.IsAtBorder(sides_[i].dot(point - points_[i]), sides_[i]);
    }
  } else if (kind_ == Kind::kDisc) {
    border = narrow.IsAtBorder(arm.norm() - shape_.rim_radius(), arm.normalized());
  } else {
    const Vec3 end = shape_.axis() * std::copysign(1.0, shape_.axis().dot(arm));
    border = narrow.IsAtBorder(end.dot(arm) - shape_.half_length(), end);
  }
  return border ? FeatureKind::kBorder : FeatureKind::kFace;
}

}  // namespace rodasolo
