// The ground's height on a grid that follows the chassis. It is evaluated only when it is read.
#pragma once

#include <span>

#include "absl/functional/function_ref.h"
#include "collision/convex/solid.h"
#include "collision/terrain.h"

namespace rodasolo {

// A rover without a scan has no points.
struct ScanModel {
  int size() const { return columns * rows; }

  int columns = 0;     // Along the heading.
  int rows = 0;        // Across it.
  double spacing = 0;  // m.
};

struct ScannedWorld {
  const Terrain& terrain;
  std::span<const PosedSolid> loose_bodies;
  double time = 0;  // s.
};

// Calls `add` for each point of RoverState.height_scan (state.proto).
void ScanHeights(const ScanModel& scan, const Motion& chassis, const ScannedWorld& world,
                 absl::FunctionRef<void(float)> add);

// rad from +x toward +y, of a body's X axis seen from above.
double HeadingOf(const Quat& orientation);

}  // namespace rodasolo
