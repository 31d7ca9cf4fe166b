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
  const bool is_within = along >= -kRounding && along <= edge.length + kRounding;
  if (!is_within && !(along > -edge.extensions[0] && along < edge.length + edge.extensions[1] &&
                      contact.gap > -Extension())) {
    return;
  }
  Add(contact);
  if (is_solid_ && !one_sided_) NoteEdge(edge.start, edge.start + edge.length * edge.direction);
}

void NarrowPhase::NoteEdge(const Vec3& start, const Vec3& end) {
  const Ground& last = out_.back();
  if (is_solid_ && noted_count_ < noted_.size() && std::abs(last.gap) < kFlush * shape_.radius()) {
    noted_[noted_count_++] = {last.point, {start, end}};
  }
}

bool NarrowPhase::RisesAbove(const Ground& contact, const Ground& other) const {
  const double flush = other.normal.dot(other.point) + kFlush * shape_.radius();
  return std::ranges::any_of(std::span(noted_).first(noted_count_), [&](const NotedEdge& edge) {
    return edge.point == contact.point &&
           std::max(other.normal.dot(edge.ends[0]), other.normal.dot(edge.ends[1])) > flush;
  });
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

bool NarrowPhase::AddVertex(const ShapeContact& contact, const Vec3& normal,
                            std::span<const Vec3> edges) {
  double highest = -1;
  double lowest = 1;
  for (const Vec3& edge : edges) {
    const double rise = normal.dot(edge) / edge.norm();
    if (rise > kMaxConeTolerance) return false;
    highest = std::max(highest, rise);
    lowest = std::min(lowest, rise);
  }
  if (!(lowest < -kRounding && InNormalCone(highest, lowest, shape_.tolerance()))) return false;
  Add(contact);
  return true;
}

void NarrowPhase::CollideVertex(const Vec3& vertex, const Mat3& axes, std::span<const Vec3> edges) {
  const std::optional<ShapeContact> nearest = VertexContact(vertex);
  if (!nearest || AddVertex(*nearest, axes.transpose() * nearest->normal, edges)) return;

  // A vertex that is just inside a solid's edge may be nearer to the solid's side than to the face
  // that it supports. From a little way back into the ground, that face is the nearer.
  const double flush = kFlush * shape_.radius();
  if (!is_solid_ || nearest->gap > kRounding || nearest->gap < -flush) return;
  Vec3 inward = Vec3::Zero();
  for (const Vec3& edge : edges) inward += edge.normalized();
  ShapeContact contact = shape_.ClosestPoint(vertex + 2 * flush * (axes * inward.normalized()));
  contact.gap = contact.normal.dot(contact.on_shape - vertex);
  contact.on_shape = vertex + contact.gap * contact.normal;
  if (contact.gap > -flush && contact.gap <= margin_) {
    AddVertex(contact, axes.transpose() * contact.normal, edges);
  }
}

void NarrowPhase::BoundOnMap() {
  const Mat3 axes = shape_.AsConvex().axes;
  int upright = 0;
  axes.row(2).cwiseAbs().maxCoeff(&upright);
  for (int i = 0; i < 2; ++i) {
    const Vec3 across = Vec3::UnitZ().cross(axes.col((upright + 1 + i) % 3)).normalized();
    const double ahead = shape_.Support(across);
    const double behind = shape_.Support(-across);
    strips_[i] = {across.head<2>(), (ahead - behind) / 2,
                  (ahead + behind) / 2 + margin_ + Extension() + 1e-6};
  }
}

bool NarrowPhase::Culls(const Vec3& nearest) const {
  const double distance2 = nearest.squaredNorm();
  if (distance2 == 0) return false;
  if (distance2 > nearest2_ + Square(LateralRange())) return true;
  const double distance = std::sqrt(distance2);
  return distance - shape_.Support(nearest / distance) > margin_;
}

}  // namespace rodasolo
