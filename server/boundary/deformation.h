// A soil's changes to the terrain surface, for display only.
#pragma once

#include <cstdint>
#include <vector>

#include "base/math.h"

namespace rodasolo {

// Replaces any earlier patch with the same corner. Nodes are in row-major order, along +x first.
struct SurfacePatch {
  int columns = 0;
  int rows = 0;
  Vec2 cell = Vec2::Ones();    // m between nodes.
  Vec2 corner = Vec2::Zero();  // m; the first node.
  std::vector<float> offsets;  // m above the undisturbed surface; negative in a rut.
};

// A sample of a particle soil's particles. Buried ones may be left out.
struct ParticleCloud {
  double diameter = 0;           // m.
  Vec3 origin = Vec3::Zero();    // m, world frame.
  std::vector<float> positions;  // m from the origin; x, y and z of each particle in turn.
  std::vector<float> speeds;     // m/s; one for each particle, or none.
};

struct Deformation {
  uint64_t version = 0;  // Rises whenever the surface changes.
  bool whole = true;     // False if it has only the patches that changed.
  std::vector<SurfacePatch> patches;
  std::vector<ParticleCloud> particles;  // Always complete.
};

}  // namespace rodasolo
