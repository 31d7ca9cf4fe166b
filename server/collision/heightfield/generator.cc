// Only +, -, ×, ÷ and √ are used, on plain doubles, since IEEE 754 fixes their results; it does not
// fix those of the standard distributions or of the maths library.
#include "collision/heightfield/generator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "absl/strings/str_cat.h"
#include "collision/heightfield/grid.h"

namespace rodasolo {
namespace {

constexpr double kCraterDepth = 0.1;   // From rim to floor, over the diameter; a worn crater's.
constexpr double kCraterRim = 0.025;   // Above the plain, over the diameter.
constexpr double kCraterApron = 1.75;  // Where the rim's outer slope ends, over the radius.

// The tangent, by Lambert's continued fraction.
double PortableTan(double angle) {
  double tail = 41;
  for (int odd = 39; odd >= 1; odd -= 2) tail = odd - angle * angle / tail;
  return angle / tail;
}

double SmootherStep(double t) { return t * t * t * (t * (6 * t - 15) + 10); }

// Within ±1, with a wavelength of about 1.
double ValueNoise(uint64_t key, double x, double y) {
  const double column = std::floor(x);
  const double row = std::floor(y);
  const auto along_row = [&](double at) {
    const uint64_t first = Mix64(key + static_cast<uint64_t>(static_cast<int64_t>(at))) +
                           static_cast<uint64_t>(static_cast<int64_t>(column));
    const double west = ToUnitInterval(Mix64(first));
    return west + (ToUnitInterval(Mix64(first + 1)) - west) * SmootherStep(x - column);
  };
  const double south = along_row(row);
  return 2 * (south + (along_row(row + 1) - south) * SmootherStep(y - row)) - 1;
}

void AddRelief(const TerrainRecipe& recipe, HeightGrid& grid) {
  if (recipe.relief == 0) return;
  RandomStream rng(recipe.seed, 1);
  const std::array<uint64_t, 4> keys = {rng.Next(), rng.Next(), rng.Next(), rng.Next()};
  // The wavelength grows with the relief, so that slopes stay gentle.
  const double wavelength = std::max(8.0, 40 * recipe.relief);
  double squares = 0;
  ForEachNode(grid, [&](double x, double y, double& height) {
    double u = x / wavelength;
    double v = y / wavelength;
    double weight = 1;
    for (const uint64_t key : keys) {
      // Each octave is rotated and shifted, so that no lattice shows.
      const double rotated = 0.8 * u - 0.6 * v + 0.37;
      v = 0.6 * u + 0.8 * v + 0.71;
      height += weight * ValueNoise(key, rotated, v);
      u = 2 * rotated;
      v *= 2;
      weight *= 0.4;
    }
    const double distance = std::sqrt(x * x + y * y);
    height *= SmootherStep(std::clamp(2 * (distance - recipe.clear_radius) / wavelength, 0.0, 1.0));
    squares += height * height;
  });
  if (squares == 0) return;
  const double gain = recipe.relief / std::sqrt(squares / static_cast<double>(grid.heights.size()));
  for (double& height : grid.heights) height *= gain;
}

// A place on the grid for something of this radius, clear of the start area.
std::optional<Vec2> SamplePosition(const TerrainRecipe& recipe, const HeightGrid& grid,
                                   double radius, RandomStream& rng) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const double x = rng.Uniform(grid.corner.x(), -grid.corner.x());
    const double y = rng.Uniform(grid.corner.y(), -grid.corner.y());
    if (recipe.clear_radius == 0 || x * x + y * y >= Square(recipe.clear_radius + radius)) {
      return Vec2(x, y);
    }
  }
  return std::nullopt;
}

// Height over diameter, at a distance from the centre in radii: a bowl, a round rim and an apron.
double CraterProfile(double distance) {
  if (distance < 1) return kCraterRim - kCraterDepth * Square(1 - distance * distance);
  return kCraterRim * SmootherStep(std::max(0.0, (kCraterApron - distance) / (kCraterApron - 1)));
}

void AddCrater(const Vec2& center, double diameter, HeightGrid& grid) {
  const Vec2 extent = Vec2::Constant(kCraterApron * diameter / 2);
  const CellRange cells = CellsIn(grid, center - extent, center + extent);
  for (int row = cells.first_row; row <= cells.end_row; ++row) {
    for (int column = cells.first_column; column <= cells.end_column; ++column) {
      const Vec3 node = NodeAt(grid, column, row);
      const double distance =
          std::sqrt(Square(node.x() - center.x()) + Square(node.y() - center.y()));
      grid.heights[NodeIndex(grid, column, row)] +=
          diameter * CraterProfile(2 * distance / diameter);
    }
  }
}

}  // namespace

Vec3 BlockHalfSize(double diameter, RandomStream& rng) {
  Vec3 half_size;
  half_size.x() = diameter * rng.Uniform(0.28, 0.36);
  half_size.y() = diameter * rng.Uniform(0.18, 0.26);
  half_size.z() = diameter * rng.Uniform(0.14, 0.22);
  return half_size;
}

TerrainBody MakeRock(const Vec3& on_ground, double diameter, RandomStream& rng) {
  TerrainBody rock;
  rock.motion.position = on_ground;
  if (rng.Uniform(0, 1) < 0.5) {
    rock.shape = SphereGeometry{diameter / 2};
    rock.motion.position.z() -= diameter * rng.Uniform(0, 0.2);
    return rock;
  }
  rock.shape = BoxGeometry{BlockHalfSize(diameter, rng)};
  const double x = rng.Uniform(-0.25, 0.25);
  const double y = rng.Uniform(-0.25, 0.25);
  const double z = rng.Uniform(-1, 1);
  const double length = std::sqrt(1 + x * x + y * y + z * z);
  rock.motion.orientation = Quat(1 / length, x / length, y / length, z / length);
  return rock;
}

GeneratedGround GenerateTerrain(const TerrainRecipe& recipe, const std::stop_token& stop) {
  GeneratedGround ground;
  HeightGrid& grid = ground.grid;
  grid.columns = grid.rows = static_cast<int>(std::round(recipe.size / recipe.cell)) + 1;
  grid.cell = Vec2::Constant(recipe.cell);
  CenterGrid(grid);
  grid.heights.assign(NodeIndex(grid, 0, grid.rows), 0);

  AddRelief(recipe, grid);
  const double rise = PortableTan(recipe.slope);
  ForEachNode(grid, [&](double x, double /*y*/, double& height) { height += rise * x; });

  RandomStream crater_rng(recipe.seed, 2);
  for (int i = 0; i < recipe.craters && !stop.stop_requested(); ++i) {
    const double diameter = crater_rng.Diameter(recipe.crater_diameter);
    if (const auto center = SamplePosition(recipe, grid, kCraterApron * diameter / 2, crater_rng)) {
      AddCrater(*center, diameter, grid);
    } else {
      ++ground.left_out;
    }
  }

  RandomStream rock_rng(recipe.seed, 3);
  for (int i = 0; i < recipe.rocks; ++i) {
    const double diameter = rock_rng.Diameter(recipe.rock_diameter);
    if (const auto place = SamplePosition(recipe, grid, diameter / 2, rock_rng)) {
      const Vec3 on_ground(place->x(), place->y(), GridHeightAt(grid, *place).value_or(0));
      ground.rocks.push_back(MakeRock(on_ground, diameter, rock_rng));
      ground.rocks.back().name = absl::StrCat("rocks[", i, "]");
    } else {
      ++ground.left_out;
    }
  }
  return ground;
}

}  // namespace rodasolo
