// Both algorithms work on the Minkowski difference, the set of all a - b. Its distance from the
// origin is found by the Gilbert-Johnson-Keerthi algorithm (GJK). If it holds the origin, the
// expanding polytope algorithm (EPA) finds the nearest point of its boundary.
#include "collision/convex/gjk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace rodasolo {
namespace {

constexpr int kMaxGjkIterations = 64;
constexpr int kMaxEpaVertices = 100;

struct MinkowskiPoint {
  Vec3 difference;  // m; a - b.
  Vec3 on_shape;    // m; a.
};

using Simplex = std::array<MinkowskiPoint, 4>;

// A simplex's closest point to the origin.
struct SimplexPoint {
  Vec3 point = Vec3::Constant(kInfinity);
  std::array<double, 4> weights = {};  // Barycentric.
};

void KeepCloser(const SimplexPoint& candidate, SimplexPoint& best) {
  if (candidate.point.squaredNorm() < best.point.squaredNorm()) best = candidate;
}

SimplexPoint ClosestOnSegment(const Simplex& simplex, int i, int j) {
  const Vec3& start = simplex[i].difference;
  const Vec3 along = simplex[j].difference - start;
  const double length2 = along.squaredNorm();
  const double t = length2 > 0 ? std::clamp(-start.dot(along) / length2, 0.0, 1.0) : 0;
  SimplexPoint closest{start + t * along};
  // Rounding leaves a part along the segment, which would turn a short vector.
  if (t > 0 && t < 1) closest.point -= along * (closest.point.dot(along) / length2);
  closest.weights[i] = 1 - t;
  closest.weights[j] = t;
  return closest;
}

// The barycentric weights of the origin's projection on a triangle, times `normal`'s length and
// twice its area.
Vec3 ProjectionWeights(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& normal) {
  return {normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a))};
}

SimplexPoint ClosestOnTriangle(const Simplex& simplex, const std::array<int, 3>& at) {
  const Vec3& a = simplex[at[0]].difference;
  const Vec3& b = simplex[at[1]].difference;
  const Vec3& c = simplex[at[2]].difference;
  const Vec3 normal = (b - a).cross(c - a);
  const Vec3 weights = ProjectionWeights(a, b, c, normal);
  SimplexPoint closest;
  if (weights.minCoeff() > 0) {
    closest.point = normal * (normal.dot(a) / normal.squaredNorm());
    for (int i = 0; i < 3; ++i) closest.weights[at[i]] = weights[i] / weights.sum();
    return closest;
  }
  for (int i = 0; i < 3; ++i) {
    if (weights[i] > 0) continue;
    KeepCloser(ClosestOnSegment(simplex, at[(i + 1) % 3], at[(i + 2) % 3]), closest);
  }
  return closest;
}

// The last vertex is the newest, so the closest point is on a face that has it.
SimplexPoint ClosestOnTetrahedron(const Simplex& simplex) {
  SimplexPoint closest;
  const Vec3& apex = simplex[3].difference;
  bool is_inside = true;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    const Vec3 normal = (simplex[j].difference - apex).cross(simplex[k].difference - apex);
    if (normal.dot(simplex[i].difference - apex) * normal.dot(apex) < 0) continue;
    is_inside = false;
    KeepCloser(ClosestOnTriangle(simplex, {3, j, k}), closest);
  }
  return is_inside ? SimplexPoint{Vec3::Zero(), {0.25, 0.25, 0.25, 0.25}} : closest;
}

class MinkowskiSearch {
 public:
  MinkowskiSearch(const Convex& shape, const Convex& obstacle, double margin)
      : shape_(shape),
        obstacle_(obstacle),
        margin_(margin),
        tolerance_(1e-10 * std::min(shape.radius, obstacle.radius) +
                   1e-14 * std::max(shape.radius, obstacle.radius)) {}

  Separation Run() {
    if (!FindDistance() && CompleteTetrahedron()) FindPenetration();
    return best_;
  }

 private:
  struct Facet {
    std::array<int, 3> corners;
    Vec3 outward;     // Unit.
    double distance;  // m from the origin to its plane; negative if the origin is outside.
  };

  // The lowest point of the difference along a unit normal, whose height is the gap along it.
  MinkowskiPoint Lowest(const Vec3& normal) {
    const Vec3 on_shape = shape_.Furthest(-normal);
    const Vec3 difference = on_shape - obstacle_.Furthest(normal);
    if (const double gap = normal.dot(difference); gap > best_.gap) {
      best_.gap = gap;
      best_.normal = normal;
    }
    return {difference, on_shape};
  }

  // Returns false if they touch or overlap.
  bool FindDistance() {
    const Vec3 apart = shape_.center - obstacle_.center;
    simplex_[0] = Lowest(apart.squaredNorm() > 0 ? apart.normalized() : Vec3::UnitZ());
    best_.on_shape = simplex_[0].on_shape;
    Vec3 closest = simplex_[0].difference;
    for (int iteration = 0; iteration < kMaxGjkIterations; ++iteration) {
      if (best_.gap > margin_) return true;
      const double distance = closest.norm();
      if (distance < 10 * tolerance_) return false;
      simplex_[count_] = Lowest(closest / distance);
      if (distance - best_.gap < tolerance_) return true;
      const SimplexPoint next = count_ == 1   ? ClosestOnSegment(simplex_, 0, 1)
                                : count_ == 2 ? ClosestOnTriangle(simplex_, {0, 1, 2})
                                              : ClosestOnTetrahedron(simplex_);
      if (!(next.point.squaredNorm() <= closest.squaredNorm() * (1 + 1e-14))) break;
      if (next.weights[count_] == 0) break;
      closest = next.point;
      const int size = std::exchange(count_, 0) + 1;
      best_.on_shape.setZero();
      for (int i = 0; i < size; ++i) {
        best_.on_shape += next.weights[i] * simplex_[i].on_shape;
        if (next.weights[i] > 0) simplex_[count_++] = simplex_[i];
      }
    }
    return best_.gap > 0;
  }

  // GJK may end on a point, a segment or a triangle that passes through the origin.
  bool CompleteTetrahedron() {
    const Vec3& first = simplex_[0].difference;
    for (; count_ < 4; ++count_) {
      Vec3 across = Vec3::UnitZ();
      if (count_ == 2) across = (simplex_[1].difference - first).unitOrthogonal();
      if (count_ == 3) {
        across =
            (simplex_[1].difference - first).cross(simplex_[2].difference - first).normalized();
      }
      if (!(across.squaredNorm() > 0.5)) return false;
      const MinkowskiPoint low = Lowest(across);
      const MinkowskiPoint high = Lowest(-across);
      simplex_[count_] = across.dot(low.difference + high.difference - 2 * first) < 0 ? low : high;
    }
    return true;
  }

  bool AddFacet(int a, int b, int c) {
    const Vec3& corner = vertices_[a].difference;
    Vec3 outward = (vertices_[b].difference - corner).cross(vertices_[c].difference - corner);
    const double length = outward.norm();
    if (!(length > 0) || facet_count_ == facets_.size()) return false;
    outward /= length;
    facets_[facet_count_++] = {{a, b, c}, outward, outward.dot(corner)};
    return true;
  }

  // Replaces the facets that face a new vertex by a cone from their boundary, the horizon.
  bool Expand(int vertex) {
    std::array<std::array<int, 2>, 6 * kMaxEpaVertices> horizon;
    auto* end = horizon.data();
    for (size_t i = facet_count_; i-- > 0;) {
      const Facet& facet = facets_[i];
      if (facet.outward.dot(vertices_[vertex].difference) - facet.distance < tolerance_ / 100) {
        continue;
      }
      for (size_t side = 0; side < 3; ++side) {
        const int from = facet.corners[side];
        const int to = facet.corners[(side + 1) % 3];
        auto* twin = std::find_if(horizon.data(), end, [&](const std::array<int, 2>& edge) {
          return edge[0] == to && edge[1] == from;
        });
        if (twin != end) {
          *twin = *--end;
        } else {
          *end++ = {from, to};
        }
      }
      facets_[i] = facets_[--facet_count_];
    }
    return end != horizon.data() &&
           std::all_of(horizon.data(), end, [&](const std::array<int, 2>& edge) {
             return AddFacet(edge[0], edge[1], vertex);
           });
  }

  // Of the facets in the nearest plane, the one that holds the origin's projection has the point.
  void SetDeepestPoint(double distance) {
    double most_inside = -kInfinity;
    for (const Facet& facet : std::span(facets_).first(facet_count_)) {
      if (facet.distance > distance + tolerance_) continue;
      const MinkowskiPoint& a = vertices_[facet.corners[0]];
      const MinkowskiPoint& b = vertices_[facet.corners[1]];
      const MinkowskiPoint& c = vertices_[facet.corners[2]];
      Vec3 weights = ProjectionWeights(a.difference, b.difference, c.difference, facet.outward);
      const double inside = weights.minCoeff() / weights.sum();
      if (!(inside > most_inside) || !(weights.sum() > 0)) continue;
      most_inside = inside;
      weights = weights.cwiseMax(0) / weights.cwiseMax(0).sum();
      best_.on_shape = weights[0] * a.on_shape + weights[1] * b.on_shape + weights[2] * c.on_shape;
    }
  }

  void FindPenetration() {
    std::ranges::copy(simplex_, vertices_.begin());
    const auto side = [&](int i) { return Vec3(simplex_[i].difference - simplex_[0].difference); };
    if (side(1).cross(side(2)).dot(side(3)) > 0) std::swap(vertices_[1], vertices_[2]);
    if (!AddFacet(0, 1, 2) || !AddFacet(0, 3, 1) || !AddFacet(1, 3, 2) || !AddFacet(2, 3, 0))
      return;
    for (int vertex = 4; vertex < kMaxEpaVertices; ++vertex) {
      const Facet& nearest =
          *std::ranges::min_element(std::span(facets_).first(facet_count_), {}, &Facet::distance);
      vertices_[vertex] = Lowest(-nearest.outward);
      SetDeepestPoint(nearest.distance);
      if (-best_.gap - nearest.distance < tolerance_ || !Expand(vertex)) return;
    }
  }

  const Convex& shape_;
  const Convex& obstacle_;
  double margin_;
  double tolerance_;  // m, on the gap.
  Separation best_;
  Simplex simplex_;
  int count_ = 1;
  std::array<MinkowskiPoint, kMaxEpaVertices> vertices_;
  std::array<Facet, 2 * kMaxEpaVertices> facets_;
  size_t facet_count_ = 0;
};

}  // namespace

Separation SeparateByGjk(const Convex& shape, const Convex& obstacle, double margin) {
  return MinkowskiSearch(shape, obstacle, margin).Run();
}

}  // namespace rodasolo
