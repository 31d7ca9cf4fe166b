#include <algorithm>
#include <cmath>

#include "collision/narrow_phase.h"
#include "collision/shapes/ellipse.h"
#include "collision/shapes/shape.h"

namespace rodasolo {
namespace {

// Parts 0 and 1 are the rims, at -axle and +axle. Further points of a rim add 2, 4 and 6.
constexpr int kTreadPart = 8;

// Sines of the angle between the axle and the ground.
constexpr double kMaxFarRimTilt = 0.7;  // Beyond it, the far rim cannot be the next to touch.
constexpr double kMinFlatTilt = 0.9;    // Beyond it, any point of the near rim can.

}  // namespace

CylinderShape::CylinderShape(const Vec3& axle, const Vec3& down, double rim_radius, double width)
    : Shape(std::sqrt(Square(rim_radius) + Square(width / 2)), ConeTolerance::kTread),
      axle_(axle),
      down_(down),
      rim_radius_(rim_radius),
      half_width_(width / 2) {}

Convex CylinderShape::AsConvex() const {
  Mat3 axes;
  axes << down_, axle_.cross(down_), axle_;
  return Convex::Cylinder(Vec3::Zero(), axes, rim_radius_, half_width_);
}

double CylinderShape::Support(const Vec3& direction) const {
  const double axial = axle_.dot(direction);
  return half_width_ * std::abs(axial) + rim_radius_ * (direction - axial * axle_).norm();
}

Vec3 CylinderShape::HalfExtents() const {
  return half_width_ * axle_.cwiseAbs() +
         rim_radius_ * (Vec3::Ones() - axle_.cwiseAbs2()).cwiseMax(0).cwiseSqrt();
}

MapRectangle CylinderShape::FootprintNear(const Vec3& normal, double spread) const {
  const double lean = axle_.dot(normal);
  if (std::abs(lean) + spread >= kMinFlatTilt) return {Vec2::Zero(), HalfExtents().head<2>()};
  // The contact radius turns faster than the normal, the more so as the wheel leans.
  const double turn = spread / std::sqrt(1 - Square(std::abs(lean) + spread));
  const Vec3 spoke = (lean * axle_ - normal) * (rim_radius_ / std::sqrt(1 - lean * lean));
  return {spoke.head<2>(),
          half_width_ * axle_.head<2>().cwiseAbs() + Vec2::Constant(rim_radius_ * turn)};
}

SupportPoints CylinderShape::SupportPointsOn(const Vec3& normal) const {
  const double lean = axle_.dot(normal);
  Vec3 spoke = lean * axle_ - normal;
  const double length = spoke.norm();
  spoke = length > 1e-7 ? Vec3(spoke * (rim_radius_ / length)) : Vec3(down_ * rim_radius_);
  const int near_rim = lean > 0 ? 0 : 1;
  const Vec3 side = axle_ * (lean > 0 ? -half_width_ : half_width_);
  SupportPoints support;
  support.points[0] = side + spoke;
  support.parts = {near_rim, near_rim + 2, near_rim + 4, near_rim + 6};
  support.count = 1;
  if (std::abs(lean) < kMaxFarRimTilt) {
    support.points[1] = spoke - side;
    support.parts[1] = 1 - near_rim;
    support.count = 2;
  } else if (std::abs(lean) > kMinFlatTilt) {
    support.points[1] = side + axle_.cross(spoke);
    support.points[2] = side - axle_.cross(spoke);
    support.points[3] = side - spoke;
    support.count = 4;
  }
  return support;
}

void CylinderShape::CollideEdge(const Edge& edge, NarrowPhase& narrow) const {
  Vec3 across = edge.direction.cross(axle_);
  const double skew = across.norm();
  const bool parallel = skew < 1e-9;
  across = parallel ? down_ : Vec3(across / skew);

  if (!parallel) {
    const bool flip = narrow.one_sided() ? across.z() < 0 : across.dot(edge.start) > 0;
    const Vec3 normal = flip ? Vec3(-across) : across;
    if (narrow.AcceptsNormal(edge, normal, ConeTolerance::kTread)) {
      narrow.AddEdgeCrossing(edge, normal, -rim_radius_ * normal, axle_, half_width_, kTreadPart);
    }
    if (skew > 0.98) CollideEdgeWithCap(edge, across, narrow);
  }

  if (edge.rims == 0) return;
  const double slant = axle_.dot(edge.direction);
  const Vec3 minor_axis = edge.direction.cross(across);
  const Vec3 minor_spoke = axle_.cross(across) * std::copysign(1.0, slant);
  const Ellipse ellipse{rim_radius_, rim_radius_ * std::clamp(std::abs(slant), 1e-9, 1.0)};
  for (int rim = 0; rim < 2; ++rim) {
    if ((edge.rims >> rim & 1) == 0) continue;
    const Vec3 outward = rim == 0 ? Vec3(-axle_) : axle_;
    const Vec3 from_rim = edge.start - half_width_ * outward;
    const Vec2 point(from_rim.dot(across), from_rim.dot(minor_axis));
    std::optional<Vec2> unit;
    if (narrow.one_sided()) unit = ellipse.Exit(point, Vec2(across.z(), minor_axis.z()));
    if (!unit) {
      if (std::abs(point.x()) - ellipse.major > narrow.margin() ||
          std::abs(point.y()) - ellipse.minor > narrow.margin()) {
        continue;
      }
      unit = ellipse.ClosestPoint(point);
    }
    const Vec2 out = ellipse.Outward(*unit);
    const Vec3 normal = -out.x() * across - out.y() * minor_axis;
    if (normal.dot(outward) < kMaxFarRimTilt &&
        narrow.AcceptsNormal(edge, normal, ConeTolerance::kNone)) {
      const Vec3 spoke = unit->x() * across + unit->y() * minor_spoke;
      narrow.AddEdgePoint(edge, normal, half_width_ * outward + rim_radius_ * spoke, rim);
    }
  }
}

// An edge that lies along an end cap has a contact at each end of the chord.
void CylinderShape::CollideEdgeWithCap(const Edge& edge, const Vec3& across,
                                       NarrowPhase& narrow) const {
  Vec3 normal = edge.direction.cross(across);
  if (narrow.one_sided() ? normal.z() < 0 : normal.dot(edge.start) > 0) normal = -normal;
  const double offset = across.dot(edge.start);
  if (std::abs(offset) >= rim_radius_ || !narrow.AcceptsNormal(edge, normal, ConeTolerance::kFlat))
    return;
  const int rim = normal.dot(axle_) > 0 ? 0 : 1;
  const Vec3 middle = axle_ * (rim == 0 ? -half_width_ : half_width_) + offset * across;
  const Vec3 half_chord = axle_.cross(across) * std::sqrt(Square(rim_radius_) - Square(offset));
  for (int end = 0; end < 2; ++end) {
    const Vec3 point = end == 0 ? Vec3(middle - half_chord) : Vec3(middle + half_chord);
    // An upright wheel that has sunk past the edge stands on it with its tread.
    const bool sunk = narrow.one_sided() && normal.dot(point - edge.start) < 0;
    if (sunk && normal.z() < kMinFlatTilt) continue;
    narrow.AddEdgePoint(edge, normal, point, rim + 2 + 2 * end);
  }
}

ShapeContact CylinderShape::ClosestPoint(const Vec3& point) const {
  const double axial = axle_.dot(point);
  Vec3 spoke = point - axial * axle_;
  const double radial = spoke.norm();
  spoke = radial > 1e-12 ? Vec3(spoke / radial) : down_;
  const Vec3 outward = axial < 0 ? Vec3(-axle_) : axle_;
  const double past_tread = radial - rim_radius_;
  const double past_side = std::abs(axial) - half_width_;
  ShapeContact contact;
  if (past_tread > 0 && past_side > 0) {
    contact.gap = std::sqrt(Square(past_tread) + Square(past_side));
    contact.normal = (past_tread * spoke + past_side * outward) / -contact.gap;
  } else {
    contact.gap = std::max(past_tread, past_side);
    contact.normal = past_tread >= past_side ? -spoke : -outward;
  }
  contact.on_shape = point + contact.gap * contact.normal;
  contact.part = past_side < past_tread && past_side <= 0 ? kTreadPart : (axial < 0 ? 0 : 1);
  return contact;
}

std::optional<ShapeContact> CylinderShape::LowerSurface(const Vec3& point) const {
  // Intersect the vertical line with the infinite cylinder, and with the slab between the caps.
  const double axial = axle_.dot(point);
  const Vec3 spoke = point - axial * axle_;
  const Vec3 up = Vec3::UnitZ() - axle_.z() * axle_;
  double tread_entry = -kInfinity;
  double side_entry = -kInfinity;
  double exit = kInfinity;
  if (const double up2 = up.squaredNorm(); up2 > 1e-18) {
    const double middle = -spoke.dot(up) / up2;
    const double half2 = (Square(rim_radius_) - (spoke + middle * up).squaredNorm()) / up2;
    if (half2 <= 0) return std::nullopt;
    tread_entry = middle - std::sqrt(half2);
    exit = middle + std::sqrt(half2);
  } else if (spoke.norm() > rim_radius_) {
    return std::nullopt;
  }
  if (std::abs(axle_.z()) > 1e-9) {
    side_entry = -axial / axle_.z() - half_width_ / std::abs(axle_.z());
    exit = std::min(exit, -axial / axle_.z() + half_width_ / std::abs(axle_.z()));
  } else if (std::abs(axial) > half_width_) {
    return std::nullopt;
  }
  const double entry = std::max(tread_entry, side_entry);
  if (entry > exit) return std::nullopt;
  const bool on_tread = tread_entry >= side_entry;
  const Vec3 normal = on_tread ? Vec3((spoke + entry * up) / -rim_radius_)
                               : Vec3(axle_ * std::copysign(1.0, axle_.z()));
  return ShapeContact{point + Vec3(0, 0, entry), normal, entry * normal.z(),
                      on_tread ? kTreadPart : (axle_.z() > 0 ? 0 : 1)};
}

bool CylinderShape::IsCurvedBetween(const Vec3& first, const Vec3& second) const {
  return std::abs(axle_.dot(first.cross(second))) > kSameDirection;
}

}  // namespace rodasolo
