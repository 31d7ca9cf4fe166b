#include "collision/narrow_phase.h"

namespace rodasolo {
namespace {

constexpr double kRounding = 1e-9;  // m, or rad.
constexpr double kMaxConeTolerance = 0.1;

// The arguments are the largest and smallest n · t over the unit directions t that leave a feature.
// The tolerance shrinks to zero as the feature flattens.
bool InNormalCone(double highest, double lowest, ConeTolerance tolerance) {
  if (highest <= kRounding) return true;
  if (tolerance == ConeTolerance::kNone || lowest >= 0) return false;
  return highest <= std::min(kMaxConeTolerance,
                             tolerance == ConeTolerance::kFlat ? -lowest / 2 : Square(lowest) / 2);
}

}  // namespace

Edge Edge::Between(const Vec3& start, const Vec3& end, const Vec3& first, const Vec3& second) {
  const double length = (end - start).norm();
  const Vec3 direction = (end - start) / length;
  const auto tangent = [&](const Vec3& point) {
    return Vec3((point - start - direction * direction.dot(point - start)).normalized());
  };
  return {start, direction, length, {tangent(first), tangent(second)}};
}

// A heightfield pushes up. Anything else is two-sided, and pushes towards the centre.
bool NarrowPhase::IsFrontFacing(const Vec3& normal, const Vec3& ground_point) const {
  return one_sided_ ? normal.z() > kRounding : normal.dot(ground_point) <= 0;
}

bool NarrowPhase::AcceptsNormal(const Edge& edge, const Vec3& normal,
                                ConeTolerance tolerance) const {
  const double first = normal.dot(edge.tangents[0]);
  const double second = normal.dot(edge.tangents[1]);
  return InNormalCone(std::max(first, second), std::min(first, second), tolerance) &&
         IsFrontFacing(normal, edge.start);
}

void NarrowPhase::AddEdgePoint(const Edge& edge, const Vec3& normal, const Vec3& point, int part) {
  const ShapeContact contact{point, normal, normal.dot(point - edge.start), part};
  if (contact.gap > margin_) return;
  const double along = edge.direction.dot(OnGround(contact) - edge.start);
  if (along >= -kRounding && along <= edge.length + kRounding) Add(contact);
}

void NarrowPhase::AddEdgeCrossing(const Edge& edge, const Vec3& normal, const Vec3& middle,
                                  const Vec3& direction, double half_length, int part) {
  const Vec3 off_edge = normal.cross(edge.direction);
  const Vec3 below = OnGround({middle, normal, normal.dot(middle - edge.start)});
  const double crossing = off_edge.dot(edge.start - below) / off_edge.dot(direction);
  if (std::abs(crossing) <= half_length + kRounding) {
    AddEdgePoint(edge, normal, middle + crossing * direction, part);
  }
}

std::optional<ShapeContact> NarrowPhase::VertexContact(const Vec3& vertex) const {
  std::optional<ShapeContact> contact = shape_.ClosestPoint(vertex);
  if (one_sided_ && (contact->gap < 0 || !IsFrontFacing(contact->normal, vertex)))
    contact = shape_.LowerSurface(vertex);
  return contact && contact->gap <= margin_ ? contact : std::nullopt;
}

void NarrowPhase::AddVertex(const ShapeContact& contact, const Vec3& normal,
                            std::span<const Vec3> edges) {
  double highest = -1;
  double lowest = 1;
  for (const Vec3& edge : edges) {
    const double rise = normal.dot(edge) / edge.norm();
    if (rise > kMaxConeTolerance) return;
    highest = std::max(highest, rise);
    lowest = std::min(lowest, rise);
  }
  if (lowest < -kRounding && InNormalCone(highest, lowest, shape_.tolerance())) Add(contact);
}

bool NarrowPhase::Culls(const Vec3& nearest) const {
  const double distance2 = nearest.squaredNorm();
  if (distance2 == 0) return false;
  if (distance2 > nearest2_ + Square(LateralRange())) return true;
  const double distance = std::sqrt(distance2);
  return distance - shape_.Support(nearest / distance) > margin_;
}

}  // namespace rodasolo
