#include "soil/bekker/bodies/wedge.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {
namespace {

constexpr double kMinAdvance = 1e-5;       // m/s; a slower face is at rest.
constexpr double kMaxRake = Radians(110);  // Beyond it, dead soil forms a wedge of its own.
constexpr double kMinRake = Radians(5);
constexpr double kMinFailureSlope = Radians(5);

void AddWallFacet(const Material& soil, const PlacedBody& body, const Facet& facet,
                  const FacetRole& role, WallLoads& wall) {
  const std::vector<PlacedVertex>& vertices = body.vertices();
  const std::span<const uint32_t> corners = body.mesh().CornersOf(facet);
  Vec3 middle = Vec3::Zero();
  double height = 0;
  for (const uint32_t i : corners) {
    middle += vertices[i].arm / facet.count;
    height += vertices[i].height / facet.count;
  }

  // A raked face lifts the soil that lies ahead of its lower edge.
  const double upward = role.normal.dot(body.up());
  const Vec3 level = role.normal - upward * body.up();
  const Vec2 ahead = level.normalized().head<2>();
  const double run = (height - body.lowest()) * std::max(0.0, upward) / level.norm();
  const SoilSurface& surface = body.surface();
  const Vec2 probe =
      (body.position() + middle).head<2>() + (run + kProbeCells * surface.cell()) * ahead;
  const SoilColumn near = surface.At(probe);
  const double scale = body.up().z();
  const double top = scale * near.offset;
  const double loose = scale * near.loose;

  Polygon polygon;
  for (const uint32_t i : corners) polygon.push_back({vertices[i].arm, top - vertices[i].height});
  polygon = Immersed(polygon);
  if (polygon.empty()) return;
  const double area_scale = facet.area_scale * role.cutting;
  const PolygonMoments whole(polygon, role.normal, area_scale);
  if (!(whole.area > 0)) return;
  for (PolygonCorner& corner : polygon) {
    wall.depth = std::max(wall.depth, corner.depth);
    corner.depth -= loose;
  }
  const PolygonMoments firm =
      loose > 0 ? PolygonMoments(Immersed(polygon), role.normal, area_scale) : whole;

  // The heap's mean height over the wedge is the surcharge. Its own pressure on the face is passive
  // if it is level, and falls to its weight's, γ h, if it slopes away at the angle of repose.
  const double passive = Square(soil.passive_root);
  double surcharge = 0;
  double heap_share = 1;
  if (loose > 0) {
    const double buried = top - body.lowest();
    const double far = scale * surface.At(probe + buried * soil.passive_root * ahead).offset;
    const double flatness = std::clamp(1 - (top - far) / loose, 0.0, 1.0);
    surcharge = loose * std::lerp(1.0, flatness, std::max(0.0, 1 - loose / buried) / 2);
    heap_share = std::lerp(1 / passive, 1.0, flatness);
  }
  const double unit_weight = soil.density * soil.gravity;
  const auto overburden = [&](const auto& all, const auto& below, const auto& area) {
    return unit_weight * (heap_share * (all - below - loose * area) + below + surcharge * area);
  };
  const auto overburden_along = [&](int axis) {
    return overburden(whole.volume_moment[axis], firm.volume_moment[axis], firm.area_moment[axis]);
  };
  const double weight = std::max(0.0, overburden(whole.volume, firm.volume, firm.area));
  const double adhesion = 2 * soil.passive_root * soil.cohesion;
  wall.area += whole.area;
  wall.facing += whole.area * body.NormalAt(facet, whole.area_moment / whole.area);
  wall.overburden += weight;
  wall.cohesion += soil.cohesion * firm.area;
  wall.thrust += passive * weight + adhesion * firm.area;
  wall.moment += passive * Vec3(overburden_along(0), overburden_along(1), overburden_along(2)) +
                 adhesion * firm.area_moment;
}

}  // namespace

std::array<WallLoads, kWalls> IntegrateWalls(const Material& soil, const PlacedBody& body,
                                             const std::array<BodyContact, kWalls>& walls,
                                             double dt) {
  const auto for_each_steep_facet = [&](const auto& visit) {
    for (const Facet& facet : body.mesh().facets) {
      if (!body.IsLow(facet)) continue;
      const FacetRole role = body.RoleOf(facet);
      if (role.cutting > 0) visit(facet, role, body.WallOf(facet, role.normal));
    }
  };
  std::array<bool, kWalls> active = {};
  for_each_steep_facet([&](const Facet& facet, const FacetRole& role, int wall) {
    const Vec3& arm = body.vertices()[body.mesh().corners[facet.first]].arm;
    const double advance = body.OutlineVelocity(arm).dot(role.normal);
    active[wall] |= walls[wall].load > 0 || (advance - kMinAdvance) * dt > walls[wall].gap;
  });

  std::array<WallLoads, kWalls> loads;
  if (std::ranges::find(active, true) == active.end()) return loads;
  for_each_steep_facet([&](const Facet& facet, const FacetRole& role, int wall) {
    if (active[wall]) AddWallFacet(soil, body, facet, role, loads[wall]);
  });
  return loads;
}

Vec3 WedgeForce(const Material& soil, const WallLoads& wall, const Vec3& up,
                double friction_angle) {
  const Vec3 normal = wall.facing.normalized();
  const double upward = normal.dot(up);
  const Vec3 ahead = (normal - upward * up).normalized();
  const double true_rake = std::acos(std::clamp(upward, -1.0, 1.0));
  const double phi = Radians(soil.friction_angle_deg);
  const double room = kPi - friction_angle - phi;
  const double rake =
      std::max(kMinRake, std::min({true_rake, kMaxRake, room - 2 * kMinFailureSlope}));
  const double beta = std::max((room - rake) / 2, kMinFailureSlope);
  const double cot_beta = 1 / std::tan(beta);
  const double cot_sum = 1 / std::tan(beta + phi);
  const double tilt = rake + friction_angle;
  const double divisor = std::max(std::cos(tilt) + std::sin(tilt) * cot_sum, 1e-2);
  const double n_q = (1 / std::tan(rake) + cot_beta) / divisor;
  const double n_c = (1 + cot_beta * cot_sum) / divisor;

  // The integrals are over the face, and d w is its area seen from ahead.
  const double frontal = wall.facing.dot(ahead) / wall.area;
  const double force = frontal * std::max(0.0, n_q * wall.overburden + n_c * wall.cohesion);
  const double direction = true_rake + friction_angle;
  return -force * (std::sin(direction) * ahead + std::cos(direction) * up);
}

}  // namespace rodasolo::bekker
