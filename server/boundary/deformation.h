// How a soil has changed the terrain's surface. It is for display, and plays no part in a step.
#pragma once

#include <cstdint>
#include <vector>

#include "base/math.h"

namespace rodasolo {

// It replaces the earlier patch with the same corner. Nodes run along +x, then row by row along +y,
// and each stands for the cell around it.
struct SurfacePatch {
  int columns = 0;
  int rows = 0;
  Vec2 cell = Vec2::Ones();    // m between nodes.
  Vec2 corner = Vec2::Zero();  // m; the first node.
  std::vector<float> offsets;  // m above the undisturbed surface; negative in a rut.
};

// Some of the grains of a soil that is made of particles. Those that are buried may be left out.
struct ParticleCloud {
  double diameter = 0;           // m.
  Vec3 origin = Vec3::Zero();    // m, world frame.
  std::vector<float> positions;  // m from the origin; x, y and z of each particle in turn.
  std::vector<float> speeds;     // m/s; one for each particle, or none.
};

struct Deformation {
  uint64_t version = 0;  // Rises whenever the surface changes.
  bool whole = true;     // The patches are all there are, and not only those that changed.
  std::vector<SurfacePatch> patches;
  std::vector<ParticleCloud> particles;  // All that there are now, even if it is not whole.
};

}  // namespace rodasolo
