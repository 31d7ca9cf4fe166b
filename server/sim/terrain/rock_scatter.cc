#include "sim/terrain/rock_scatter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "collision/bvh.h"
#include "collision/convex/hull.h"
#include "collision/heightfield/generator.h"
#include "collision/mesh/mesh.h"
#include "sim/terrain/resting.h"

namespace rodasolo {
namespace {

// tan 25°. A block slides on a slope whose tangent exceeds the friction, which is 0.6 by default.
constexpr double kMaxBlockSlope = 0.466;
// A ball rolls on any slope, so on all but level ground a round rock is replaced by a block.
constexpr double kMaxBallSlope = 1e-4;
constexpr int kAttemptsPerRock = 100;
constexpr int kMaxMissesInARow = 20;  // After that many rocks find no room, the area is full.

// Circles on the map, in a uniform grid whose cells are at least as wide as any of them.
class CircleGrid {
 public:
  CircleGrid(const Eigen::AlignedBox2d& area, double max_diameter, int count)
      : low_(area.min()),
        cell_(std::max({max_diameter, std::sqrt(area.volume() / (count + 1)),
                        area.sizes().maxCoeff() / (count + 1)})),
        size_(CellOf(area.max()).array() + 1),
        cells_(size_.prod()) {}

  void Add(const Vec2& center, double radius) {
    const Eigen::Vector2i cell = CellOf(center).cwiseMin(size_ - Eigen::Vector2i::Ones());
    cells_[cell.y() * size_.x() + cell.x()].emplace_back(center, radius);
  }

  bool Overlaps(const Vec2& center, double radius) const {
    const Eigen::Vector2i cell = CellOf(center);
    for (int y = std::max(cell.y() - 1, 0); y <= std::min(cell.y() + 1, size_.y() - 1); ++y) {
      for (int x = std::max(cell.x() - 1, 0); x <= std::min(cell.x() + 1, size_.x() - 1); ++x) {
        for (const auto& [other, other_radius] : cells_[y * size_.x() + x]) {
          if ((other - center).squaredNorm() < Square(radius + other_radius)) return true;
        }
      }
    }
    return false;
  }

 private:
  Eigen::Vector2i CellOf(const Vec2& point) const { return ((point - low_) / cell_).cast<int>(); }

  Vec2 low_;
  double cell_;  // m.
  Eigen::Vector2i size_;
  std::vector<std::vector<std::pair<Vec2, double>>> cells_;
};

// The bodies as they are at time 0, all fixed so that probes see them. A loose mesh is the box
// around it, since its hull fills its hollows.
Terrain AsObstacles(std::vector<TerrainBody> bodies) {
  for (TerrainBody& body : bodies) {
    const auto* mesh = std::get_if<std::shared_ptr<const TriangleMesh>>(&body.shape);
    if (mesh != nullptr && body.mass) {
      const Bounds bounds = (*mesh)->bounds();
      body.motion.position += body.motion.orientation * ((bounds.low + bounds.high) / 2);
      body.shape = BoxGeometry{(bounds.high - bounds.low) / 2};
    }
    body.mass.reset();
    body.motion.linear_velocity = body.motion.angular_velocity = Vec3::Zero();
  }
  return Terrain({}, std::move(bodies));
}

Bvh TreeOfPoints(const std::vector<Vec2>& points) {
  std::vector<Bvh::Item> items;
  for (const Vec2& point : points) {
    const Vec3 flat(point.x(), point.y(), 0);
    items.push_back({{flat, flat}});
  }
  return Bvh(std::move(items));
}

Geometry GeometryOfRock(const TerrainBody& rock) {
  if (const auto* box = std::get_if<BoxGeometry>(&rock.shape)) return *box;
  return std::get<SphereGeometry>(rock.shape);
}

class RockScatterer {
 public:
  RockScatterer(const RockRecipe& recipe, const Terrain& surface,
                const std::vector<TerrainBody>& bodies)
      : recipe_(recipe),
        surface_(surface),
        obstacles_(AsObstacles(bodies)),
        clear_points_(TreeOfPoints(recipe.clear_points)),
        placed_(recipe.area, recipe.diameter, recipe.density ? recipe.count : 0),
        rng_(recipe.seed, 4) {}

  std::optional<TerrainBody> NextRock() {
    const double diameter = rng_.Diameter(recipe_.diameter);
    for (int attempt = 0; attempt < kAttemptsPerRock; ++attempt) {
      const double x = rng_.Uniform(recipe_.area.min().x(), recipe_.area.max().x());
      const Vec2 at(x, rng_.Uniform(recipe_.area.min().y(), recipe_.area.max().y()));
      // No rock reaches further from its centre than half its diameter.
      if (placed_.Overlaps(at, diameter / 2) || IsInClearArea(at, diameter / 2)) continue;
      const std::optional<double> ground = surface_.HeightAt(at);
      if (!ground || obstacles_.TopAt(at, 0).value_or(-kInfinity) > *ground) continue;
      const Vec3 on_ground(at.x(), at.y(), *ground);
      std::optional<TerrainBody> rock =
          recipe_.density ? LooseRock(on_ground, diameter) : MakeRock(on_ground, diameter, rng_);
      if (!rock || TouchesAnObstacle(*rock)) continue;
      if (recipe_.density) placed_.Add(at, diameter / 2);
      return rock;
    }
    return std::nullopt;
  }

 private:
  bool IsInClearArea(const Vec2& at, double radius) const {
    if (recipe_.clear_radius == 0) return false;
    const Vec3 point(at.x(), at.y(), 0);
    bool found = false;
    clear_points_.Query(
        point,
        [&](const Bounds& bounds) {
          return !found && bounds.OffsetFrom(point).norm() < recipe_.clear_radius + radius;
        },
        [&](uint32_t /*id*/) { found = true; });
    return found;
  }

  bool TouchesAnObstacle(const TerrainBody& rock) {
    if (obstacles_.bodies().empty()) return false;
    const ConvexSolid solid(GeometryOfRock(rock));
    contacts_.clear();
    obstacles_.ProbeSolid(
        {&solid, rock.motion.position, rock.motion.orientation.toRotationMatrix()},
        0.01 * solid.radius(), 0, contacts_);
    return !contacts_.empty();
  }

  bool IsLevelAround(const Vec3& on_ground, double radius) const {
    for (const Vec2& step : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
      const std::optional<double> height = surface_.HeightAt(on_ground.head<2>() + radius * step);
      if (!height || std::abs(*height - on_ground.z()) > kMaxBallSlope * radius) return false;
    }
    return true;
  }

  // It has the shape of a fixed rock.
  std::optional<TerrainBody> LooseRock(const Vec3& on_ground, double diameter) {
    TerrainBody rock = MakeRock(on_ground, diameter, rng_);
    if (std::holds_alternative<SphereGeometry>(rock.shape) &&
        IsLevelAround(on_ground, diameter / 2)) {
      rock.motion.position.z() = on_ground.z() + diameter / 2;
    } else {
      Vec3 half_size = BlockHalfSize(diameter, rng_);
      if (half_size.z() > half_size.y()) std::swap(half_size.y(), half_size.z());
      // (1 - t², 2t) / (1 + t²) covers half a circle, which is every heading that a block has.
      const double t = rng_.Uniform(-1, 1);
      const std::optional<OrientedBox> block =
          LayBlock(surface_, half_size, on_ground.head<2>(), Vec2(1 - t * t, 2 * t) / (1 + t * t),
                   kMaxBlockSlope);
      if (!block) return std::nullopt;
      rock.shape = BoxGeometry{half_size};
      rock.motion = {.position = block->center, .orientation = Quat(block->axes).normalized()};
    }
    const ConvexSolid solid(GeometryOfRock(rock));
    rock.motion.position.z() += RiseToSurface(
        surface_, {&solid, rock.motion.position, rock.motion.orientation.toRotationMatrix()});
    rock.mass = *recipe_.density * MassPropertiesOf(solid.geometry()).volume;
    return rock;
  }

  const RockRecipe& recipe_;
  const Terrain& surface_;
  const Terrain obstacles_;
  const Bvh clear_points_;
  CircleGrid placed_;  // The loose rocks.
  RandomStream rng_;
  GroundList contacts_;
};

}  // namespace

void ScatterRocks(const RockRecipe& recipe, const Terrain& surface,
                  std::vector<TerrainBody>& bodies, const std::stop_token& stop) {
  RockScatterer scatterer(recipe, surface, bodies);
  int misses = 0;
  for (int i = 0; i < recipe.count && misses < kMaxMissesInARow && !stop.stop_requested(); ++i) {
    std::optional<TerrainBody> rock = scatterer.NextRock();
    misses = rock ? 0 : misses + 1;
    if (!rock) continue;
    rock->name = absl::StrCat("rocks[", recipe.first_number + i, "]");
    bodies.push_back(*std::move(rock));
  }
}

}  // namespace rodasolo
