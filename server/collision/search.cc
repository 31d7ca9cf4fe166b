#include "collision/search.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

constexpr double kRounding = 1e-9;  // m, or rad.
constexpr double kMaxLeeway = 0.1;

// The arguments are the sines of the steepest and the least steep way off a feature, above the
// tangent plane. Leeway shrinks to nothing as the feature flattens.
bool IsSummit(double highest, double lowest, Leeway leeway) {
  if (highest <= kRounding) return true;
  if (leeway == Leeway::kNone || lowest >= 0) return false;
  return highest <=
         std::min(kMaxLeeway, leeway == Leeway::kFlat ? -lowest / 2 : Square(lowest) / 2);
}

}  // namespace

Edge Edge::Between(const Vec3& start, const Vec3& end, const Vec3& first, const Vec3& second) {
  const double length = (end - start).norm();
  const Vec3 direction = (end - start) / length;
  const auto wing = [&](const Vec3& point) {
    return Vec3((point - start - direction * direction.dot(point - start)).normalized());
  };
  return {start, direction, length, {wing(first), wing(second)}};
}

Search::Search(const Shape& shape, const Vec3& center, double reach, GroundList& out)
    : shape_(shape), center_(center), reach_(reach), out_(out) {}

// A heightfield pushes up. Anything else has two sides, and pushes towards the centre.
bool Search::Faces(const Vec3& normal, const Vec3& ground_point) const {
  return lifts_ ? normal.z() > kRounding : normal.dot(ground_point) <= 0;
}

bool Search::Admits(const Edge& edge, const Vec3& normal, Leeway leeway) const {
  const double first = normal.dot(edge.wings[0]);
  const double second = normal.dot(edge.wings[1]);
  return IsSummit(std::max(first, second), std::min(first, second), leeway) &&
         Faces(normal, edge.start);
}

void Search::OfferPoint(const Edge& edge, const Vec3& normal, const Vec3& point, int part) {
  const Touch touch{point, normal, normal.dot(point - edge.start), part};
  if (touch.gap > reach_) return;
  const double along = edge.direction.dot(OnGround(touch) - edge.start);
  if (along >= -kRounding && along <= edge.length + kRounding) Add(touch);
}

void Search::OfferSegment(const Edge& edge, const Vec3& normal, const Vec3& middle,
                          const Vec3& direction, double half_length, int part) {
  const Vec3 off_edge = normal.cross(edge.direction);
  const Vec3 below = OnGround({middle, normal, normal.dot(middle - edge.start)});
  const double crossing = off_edge.dot(edge.start - below) / off_edge.dot(direction);
  if (std::abs(crossing) <= half_length + kRounding) {
    OfferPoint(edge, normal, middle + crossing * direction, part);
  }
}

std::optional<Touch> Search::TouchOf(const Vec3& vertex) const {
  std::optional<Touch> touch = shape_.Nearest(vertex);
  if (lifts_ && (touch->gap < 0 || !Faces(touch->normal, vertex))) touch = shape_.Underside(vertex);
  return touch && touch->gap <= reach_ ? touch : std::nullopt;
}

void Search::OfferVertex(const Touch& touch, const Vec3& normal, std::span<const Vec3> spokes) {
  double highest = -1;
  double lowest = 1;
  for (const Vec3& spoke : spokes) {
    const double rise = normal.dot(spoke) / spoke.norm();
    if (rise > kMaxLeeway) return;
    highest = std::max(highest, rise);
    lowest = std::min(lowest, rise);
  }
  if (lowest < -kRounding && IsSummit(highest, lowest, shape_.leeway())) Add(touch);
}

bool Search::Excludes(const Vec3& nearest) const {
  const double distance2 = nearest.squaredNorm();
  if (distance2 == 0) return false;
  if (distance2 > nearest2_ + Square(Sideways())) return true;
  const double distance = std::sqrt(distance2);
  return distance - shape_.Extent(nearest / distance) > reach_;
}

}  // namespace rodasolo
