// Soft soil: Bekker's pressure and Janosi's shear under the Wong-Reece wheel, with ruts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "boundary/soil.h"
#include "soil/bekker/parameters.h"

namespace rodasolo {

// A raster of soil types. Its pixels run along +x, then row by row along +y.
struct SoilMap {
  int columns = 0;
  int rows = 0;
  Vec2 corner = Vec2::Zero();  // m; the outer corner of the first pixel.
  Vec2 pixel = Vec2::Ones();   // m.
  std::vector<uint8_t> soils;  // Indices. Soil 0 also covers everything outside the map.

  int At(const Vec2& point) const;
};

struct BekkerSettings {
  std::vector<BekkerParameters> soils;  // At least one.
  SoilMap map;
  std::optional<double> cell;  // m; the rut map's cell size. Absent: chosen from the wheels.
};

std::unique_ptr<Soil> MakeBekkerSoil(BekkerSettings settings);

}  // namespace rodasolo
