#include "soil/bekker/bodies/patch.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {
namespace {

constexpr double kMinPatchWidth = 1e-3;  // m; kc / b has no meaning below a few grains.
// A negative kc corrects kphi for wide plates only, so the modulus keeps this share of kphi.
constexpr double kMinModulusShare = 0.1;

}  // namespace

Patch PatchIntegrator::Integrate(const Material& soil, const PlacedBody& body,
                                 const StepSinkage& sinkage) {
  const std::vector<PlacedVertex>& vertices = body.vertices();
  next_depths_.clear();
  for (const PlacedVertex& vertex : vertices) {
    next_depths_.push_back(vertex.depth + sinkage.At(vertex.arm));
  }

  Patch patch;
  pieces_.clear();
  for (const Facet& facet : body.mesh().facets) {
    const std::span<const uint32_t> corners = body.mesh().CornersOf(facet);
    if (std::ranges::none_of(corners, [&](uint32_t i) { return next_depths_[i] > 0; })) continue;
    const FacetRole role = body.RoleOf(facet);
    if (role.bearing == 0) continue;

    Piece piece;
    PatchLoads& loads = piece.loads;
    Polygon polygon;
    double compacted = 0;
    double weights = 0;
    for (const uint32_t i : corners) {
      polygon.push_back({vertices[i].arm, next_depths_[i]});
      compacted += vertices[i].compaction * std::max(0.0, next_depths_[i]);
      weights += std::max(0.0, next_depths_[i]);
      loads.depth = std::max(loads.depth, vertices[i].depth);
      loads.next_depth = std::max(loads.next_depth, next_depths_[i]);
    }
    polygon = Immersed(polygon);
    for (PolygonCorner& corner : polygon) {
      corner.depth += compacted / weights;
      piece.bounds.extend(Vec2(corner.point.dot(body.heading()), corner.point.dot(body.side())));
    }
    const PolygonMoments moments(polygon, role.normal, facet.area_scale * role.bearing);
    if (!(moments.squares > 0)) continue;

    // ∫ z^n dA is taken as (∫ z² dA / ∫ z dA)^(n-1) ∫ z dA, which is exact at a uniform depth, and
    // for n = 1 and n = 2.
    const double secant = std::pow(moments.squares / moments.volume, soil.n - 1);
    loads.area = moments.area;
    loads.volume = moments.volume;
    loads.load = secant * moments.volume;
    loads.stiffness = soil.n * secant * moments.area;
    loads.moment = secant * moments.volume_moment;
    loads.force = -loads.load * body.NormalAt(facet, moments.volume_moment / moments.volume);
    patch.bounds.extend(piece.bounds);
    pieces_.push_back(piece);
  }
  if (pieces_.empty()) return patch;

  const Vec2 size = patch.bounds.sizes();
  const double width = std::max(body.shape().is_belt ? size.y() : size.minCoeff(), kMinPatchWidth);
  const double modulus = std::max(soil.Modulus(width), kMinModulusShare * soil.local_kphi);
  for (const auto& [loads, bounds] : pieces_) {
    // A piece that straddles a centre line is shared, in a way that keeps its force and moment.
    const Vec2 extent = bounds.sizes().cwiseMax(1e-12);
    const Vec2 beyond =
        (bounds.max() - patch.bounds.center()).cwiseQuotient(extent).cwiseMax(0).cwiseMin(1);
    for (int q = 0; q < kQuadrants; ++q) {
      const Vec2 sign(q % 2 == 1 ? 1 : -1, q / 2 == 1 ? 1 : -1);
      const Vec2 shares(sign.x() > 0 ? beyond.x() : 1 - beyond.x(),
                        sign.y() > 0 ? beyond.y() : 1 - beyond.y());
      const double share = shares.prod();
      if (share < 1e-9) continue;
      const Vec2 shift = sign.cwiseProduct(Vec2::Ones() - shares).cwiseProduct(extent) / 2;
      const Vec3 offset = shift.x() * body.heading() + shift.y() * body.side();
      PatchLoads& sum = patch.quadrants[q];
      sum.area += share * loads.area;
      sum.volume += share * loads.volume;
      sum.load += share * modulus * loads.load;
      sum.stiffness += share * modulus * loads.stiffness;
      sum.force += share * modulus * loads.force;
      sum.moment += share * modulus * (loads.moment + loads.load * offset);
      sum.depth = std::max(sum.depth, loads.depth);
      sum.next_depth = std::max(sum.next_depth, loads.next_depth);
    }
  }
  return patch;
}

}  // namespace rodasolo::bekker
