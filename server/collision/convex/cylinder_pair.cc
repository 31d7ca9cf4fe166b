// For cylinders with axes a and b, radii r and half lengths h, whose centres are d apart,
//   s(n) = n · d - h_a |n · a| - r_a |n × a| - h_b |n · b| - r_b |n × b|.
// It is greatest along an axis (an end cap touches), at right angles to one (a tread touches), or
// where it is smooth (two rims touch). The first two have closed forms.
#include "collision/convex/cylinder_pair.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "collision/convex/gjk.h"
#include "collision/shapes/ellipse.h"
#include "collision/shapes/shape.h"

namespace rodasolo {
namespace {

constexpr double kParallelSine = 1e-8;
constexpr double kGapRounding = 1e-9;  // m.

double HalfWidthAlong(const Convex& cylinder, const Vec3& normal) {
  return cylinder.half_length() * std::abs(cylinder.axis().dot(normal)) +
         cylinder.rim_radius() * cylinder.axis().cross(normal).norm();
}

double GapAlong(const Convex& shape, const Convex& obstacle, const Vec3& normal) {
  return normal.dot(shape.center - obstacle.center) - HalfWidthAlong(shape, normal) -
         HalfWidthAlong(obstacle, normal);
}

Vec3 RadialPart(const Convex& cylinder, const Vec3& vector) {
  return vector - cylinder.axis() * cylinder.axis().dot(vector);
}

// The best normal of one cylinder's cap or tread. It is the answer if the other's nearest point is
// over that surface.
struct SurfaceAxis {
  Separation separation;
  double inset = 0;  // m by which that point is within the surface's rim.
  Vec3 on_other;     // m.
};

// The same, with the shape and the obstacle exchanged.
SurfaceAxis Reversed(SurfaceAxis axis) {
  axis.separation = {-axis.separation.normal, axis.separation.gap, axis.on_other};
  return axis;
}

SurfaceAxis CapAxis(const Convex& own, const Convex& other) {
  const Vec3 apart = own.center - other.center;
  const Vec3 normal = own.axis() * std::copysign(1.0, own.axis().dot(apart));
  const double cosine = other.axis().dot(normal);
  const double sine = other.axis().cross(normal).norm();
  // Where a line or a disc is nearest, take its point that is closest to the cap's centre.
  const double axial =
      std::abs(cosine) < kParallelSine
          ? std::clamp(other.axis().dot(apart), -other.half_length(), other.half_length())
          : std::copysign(other.half_length(), cosine);
  Vec3 spoke = RadialPart(other, sine < kParallelSine ? apart : normal);
  spoke *= other.rim_radius() /
           (sine < kParallelSine ? std::max(spoke.norm(), other.rim_radius()) : sine);
  const Vec3 point = other.center + axial * other.axis() + RadialPart(other, spoke);
  const double gap = normal.dot(apart) - own.half_length() -
                     other.half_length() * std::abs(cosine) - other.rim_radius() * sine;
  return {{normal, gap, point + gap * normal},
          own.rim_radius() - RadialPart(own, point - own.center).norm(),
          point};
}

// Seen along one's axis, that axis is a point, and the other is an ellipse swept along its minor
// axis.
SurfaceAxis TreadAxis(const Convex& own, const Convex& other) {
  const Vec3 apart = own.center - other.center;
  const Vec3 across = RadialPart(own, own.axis().cross(other.axis()));
  const double sine = across.norm();
  const double cosine = own.axis().dot(other.axis());
  const bool parallel = sine < kParallelSine;
  const Vec3 major = parallel ? Vec3(own.axes.col(0)) : Vec3(across / sine);
  const Vec3 minor = major.cross(own.axis());  // The other's axis projects along it.
  const double axial = std::clamp(parallel ? other.axis().dot(apart) : minor.dot(apart) / sine,
                                  -other.half_length(), other.half_length());
  const Vec2 point(major.dot(apart), minor.dot(apart) - axial * sine);
  Vec2 unit(std::copysign(1.0, point.x()), 0);
  Vec2 outward = unit;
  if (parallel) {
    if (point.squaredNorm() > 0) unit = outward = point.normalized();
  } else if (std::abs(axial) == other.half_length()) {
    const Ellipse ellipse{other.rim_radius(),
                          other.rim_radius() * std::clamp(std::abs(cosine), 1e-9, 1.0)};
    unit = ellipse.ClosestPoint(point);
    outward = ellipse.Outward(unit);
  }
  const Vec3 normal = outward.x() * major + outward.y() * minor;
  const Vec3 minor_spoke = major.cross(other.axis()) * std::copysign(1.0, cosine);
  const Vec3 on_other = other.center + axial * other.axis() +
                        other.rim_radius() * (unit.x() * major + unit.y() * minor_spoke);
  const double gap = GapAlong(own, other, normal);
  const double height = own.axis().dot(on_other - own.center);
  double inset = own.half_length() - std::abs(height);
  if (inset > -kGapRounding && sine < 0.3) {
    // The treads meet along a line, which may run much further in than its nearest point.
    const double middle = height - axial * cosine;
    inset = std::max(inset, (own.half_length() + other.half_length() - std::abs(middle)) / 4);
  }
  return {{normal, gap, on_other + gap * normal}, inset, on_other};
}

// Two rims, whose gap along n is  f(n) = n · c - r_a |n × a| - r_b |n × b|,  with c between their
// centres. Its gradient is the vector w between their nearest points. Newton's step δ on the unit
// sphere solves
//   (k_a t_a t_aᵀ + k_b t_b t_bᵀ + f I) δ = w - f n,
// where t is a rim's tangent at its nearest point, and k = r / |n × axis|.
class RimPair {
 public:
  // A side is +1 for the rim at the positive end of the axis, and -1 for the other.
  RimPair(const Convex& shape, double shape_side, const Convex& obstacle, double obstacle_side)
      : shape_(shape),
        obstacle_(obstacle),
        center_(shape.center + shape_side * shape.half_length() * shape.axis()),
        apart_(center_ - obstacle.center -
               obstacle_side * obstacle.half_length() * obstacle.axis()) {
    Suggest(apart_.normalized());
    SuggestCrossings();
  }

  // Starts from this normal, if it is the best so far.
  bool Suggest(const Vec3& normal) {
    const double first = shape_.axis().cross(normal).norm();
    const double second = obstacle_.axis().cross(normal).norm();
    const double gap =
        normal.dot(apart_) - shape_.rim_radius() * first - obstacle_.rim_radius() * second;
    if (!(std::min(first, second) > kParallelSine / 100 && gap > gap_ - 1e-15)) return false;
    normal_ = normal;
    gap_ = gap;
    return true;
  }

  std::optional<Separation> Solve() {
    for (int iteration = 0; iteration < 16 && gap_ > -kInfinity; ++iteration) {
      const Vec3 first = shape_.axis().cross(normal_);
      const Vec3 second = obstacle_.axis().cross(normal_);
      const double first_sine = first.norm();
      const double second_sine = second.norm();
      const Vec3 x = first / first_sine;
      const Vec3 y = normal_.cross(x);
      const Vec3 tangent = second / second_sine;
      const Vec3 spoke = shape_.rim_radius() * x.cross(shape_.axis());
      const Vec3 between =
          apart_ - spoke - obstacle_.rim_radius() * tangent.cross(obstacle_.axis());
      const Vec2 gradient(x.dot(between), y.dot(between));
      if (gradient.norm() < 1e-8 * shape_.radius) return Separation{normal_, gap_, center_ - spoke};

      const Vec2 along(x.dot(tangent), y.dot(tangent));
      Eigen::Matrix2d curvature = obstacle_.rim_radius() / second_sine * along * along.transpose();
      curvature(0, 0) += shape_.rim_radius() / first_sine;
      Eigen::Matrix2d hessian = curvature + gap_ * Eigen::Matrix2d::Identity();
      if (!(hessian.determinant() > 0 && hessian.trace() > 0)) {
        hessian = curvature + gradient.norm() * Eigen::Matrix2d::Identity();
      }
      Vec2 step = hessian.inverse() * gradient;
      step /= std::max(1.0, step.norm());
      const Vec3 from = normal_;
      for (int cut = 0; !Suggest((from + step.x() * x + step.y() * y).normalized()); ++cut) {
        if (cut == 8) return std::nullopt;
        step /= 3;
      }
    }
    return std::nullopt;
  }

 private:
  // Rims that are nearly side by side touch where they cross, seen along the axis.
  void SuggestCrossings() {
    if (std::abs(shape_.axis().dot(obstacle_.axis())) < 0.7) return;
    const Vec3 toward = RadialPart(shape_, -apart_);
    const double distance2 = toward.squaredNorm();
    const double radius2 = Square(shape_.rim_radius());
    const double along = (1 + (radius2 - Square(obstacle_.rim_radius())) / distance2) / 2;
    const double aside2 = radius2 / distance2 - Square(along);
    if (!(aside2 > 0)) return;
    for (const double aside : {std::sqrt(aside2), -std::sqrt(aside2)}) {
      const Vec3 spoke = along * toward + aside * shape_.axis().cross(toward);
      const Vec3 normal =
          shape_.axis().cross(spoke).cross(obstacle_.axis().cross(spoke + apart_)).normalized();
      Suggest(normal * std::copysign(1.0, normal.dot(shape_.center - center_)));
    }
  }

  const Convex& shape_;
  const Convex& obstacle_;
  Vec3 center_;  // m, of the shape's rim.
  Vec3 apart_;   // m; c.
  Vec3 normal_ = Vec3::UnitZ();
  double gap_ = -kInfinity;
};

// Which rim is nearer: the one that the best normal leans to, or that the other's point is beyond.
double NearerSide(const Convex& cylinder, const SurfaceAxis& tread, const Vec3& outward) {
  const double lean = cylinder.axis().dot(outward);
  const bool by_lean = tread.separation.gap < 0 && std::abs(lean) > 0.5;
  return std::copysign(1.0, by_lean ? lean : cylinder.axis().dot(tread.on_other - cylinder.center));
}

// A box's edge is a cylinder of no radius. Absent if an overlap may have a shorter way out.
std::optional<Separation> SeparateFromEdge(const Convex& cylinder, const Convex& edge) {
  Separation found = Reversed(TreadAxis(edge, cylinder)).separation;
  if (found.gap >= 0) return found;
  if (-found.gap > 0.1 * cylinder.half_size.minCoeff()) return std::nullopt;
  const double cosine = cylinder.axis().dot(edge.axis());
  const double room =
      cylinder.half_length() - std::abs(cylinder.axis().dot(found.on_shape - cylinder.center));
  if (room < kGapRounding ||
      -found.gap < cylinder.rim_radius() * Square(cosine) + room * (1 - Square(cosine))) {
    return found;
  }
  return std::nullopt;
}

// `sides` picks a face, an edge or a corner of the box, by +1 or -1 along one, two or three axes.
// This is the separation from that face's plane, that edge's line or that corner.
std::optional<Separation> SeparateFromFeature(const Convex& cylinder, const Convex& box,
                                              const Vec3& sides) {
  const Vec3 middle = box.center + box.axes * sides.cwiseProduct(box.half_size);
  if (sides.squaredNorm() == 1) {
    const Vec3 normal = box.axes * sides;
    const Vec3 lowest = cylinder.Furthest(-normal);
    return Separation{normal, normal.dot(lowest - middle), lowest};
  }
  if (sides.squaredNorm() == 2) {
    int along = 0;
    sides.cwiseAbs().minCoeff(&along);
    Convex edge{.kind = Convex::Kind::kCylinder, .center = middle};
    edge.axes << box.axes.col((along + 1) % 3), box.axes.col((along + 2) % 3), box.axes.col(along);
    return SeparateFromEdge(cylinder, edge);
  }
  const ShapeContact contact = CylinderShape(cylinder.axis(), cylinder.axes.col(0),
                                             cylinder.rim_radius(), 2 * cylinder.half_length())
                                   .ClosestPoint(middle - cylinder.center);
  return Separation{contact.normal, contact.gap, cylinder.center + contact.on_shape};
}

}  // namespace

Separation SeparateCylinders(const Convex& shape, const Convex& obstacle, double margin) {
  const Vec3 between = (shape.center - obstacle.center).normalized();
  if (const double gap = GapAlong(shape, obstacle, between); gap > margin) return {between, gap};

  std::array<SurfaceAxis, 4> axes;
  Separation best;
  for (size_t i = 0; i < axes.size(); ++i) {
    const auto find = i < 2 ? CapAxis : TreadAxis;
    axes[i] = i % 2 == 0 ? find(shape, obstacle) : Reversed(find(obstacle, shape));
    const Separation& found = axes[i].separation;
    // While they are apart, s has only one maximum.
    if (found.gap > margin || (found.gap >= 0 && axes[i].inset >= 0)) return found;
    if (found.gap > best.gap) best = found;
  }

  // An overlap near a rim may have a shorter way out, past that rim.
  const SurfaceAxis* over_surface = nullptr;
  for (const SurfaceAxis& axis : axes) {
    if (axis.separation.gap < best.gap - kGapRounding || axis.inset < -kGapRounding) continue;
    if (axis.inset > -2 * axis.separation.gap - kGapRounding) return axis.separation;
    over_surface = &axis;
  }

  RimPair rims(shape, NearerSide(shape, axes[2], -best.normal), obstacle,
               NearerSide(obstacle, axes[3], best.normal));
  rims.Suggest(axes[2].separation.normal);
  rims.Suggest(axes[3].separation.normal);
  const std::optional<Separation> on_rims = rims.Solve();
  if (on_rims && on_rims->gap > best.gap - kGapRounding &&
      GapAlong(shape, obstacle, on_rims->normal) > on_rims->gap - kGapRounding) {
    return *on_rims;
  }
  const Separation general = SeparateByGjk(shape, obstacle, margin);
  return over_surface != nullptr && best.gap >= general.gap ? over_surface->separation : general;
}

// An active set method: it walks over the box until the point lies on a feature, and the normal is
// in that feature's normal cone.
Separation SeparateCylinderFromBox(const Convex& cylinder, const Convex& box, double margin) {
  Vec3 sides = Vec3::Zero();
  Vec3 point = box.axes.transpose() * (cylinder.center - box.center);
  int axis = 0;
  (point.cwiseAbs() - box.half_size).maxCoeff(&axis);
  sides[axis] = std::copysign(1.0, point[axis]);
  for (int step = 0; step < 6; ++step) {
    const std::optional<Separation> found = SeparateFromFeature(cylinder, box, sides);
    if (!found) break;
    if ((box.axes.transpose() * found->normal).cwiseProduct(sides).minCoeff(&axis) < -1e-10) {
      sides[axis] = 0;
      continue;
    }
    if (found->gap > margin) return *found;
    point = box.axes.transpose() * (found->on_shape - box.center);
    const Vec3 past = (sides.array() == 0).select(point.cwiseAbs() - box.half_size, -kInfinity);
    if (past.maxCoeff(&axis) <= std::min(0.0, found->gap)) return *found;
    sides[axis] = std::copysign(1.0, point[axis]);
  }
  return SeparateByGjk(cylinder, box, margin);
}

}  // namespace rodasolo
