// Terrain from a seed: a slope, rolling relief, craters and rocks.
#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "boundary/surface.h"
#include "collision/body.h"
#include "collision/heightfield/random_stream.h"

namespace rodasolo {

struct TerrainRecipe {
  uint64_t seed = 0;
  double size = 0;    // m; the side of the square, at least `cell`.
  double cell = 0;    // m between nodes.
  double slope = 0;   // rad; positive rises along +x.
  double relief = 0;  // m; root mean square.
  int craters = 0;
  double crater_diameter = 0;  // m; the largest.
  int rocks = 0;
  double rock_diameter = 0;  // m; the largest.
  double clear_radius = 0;   // m about the origin, where the ground is the bare slope.
};

struct GeneratedGround {
  HeightGrid grid;
  std::vector<TerrainBody> rocks;
  int left_out = 0;  // Craters and rocks that found no room outside the clear area.
};

// m; of an angular rock, which fits in a sphere of that diameter (m).
Vec3 BlockHalfSize(double diameter, RandomStream& rng);

// A round boulder or an angular block, about half buried.
TerrainBody MakeRock(const Vec3& on_ground, double diameter, RandomStream& rng);

// The same recipe gives the same bits on every platform.
GeneratedGround GenerateTerrain(const TerrainRecipe& recipe, const std::stop_token& stop = {});

}  // namespace rodasolo
