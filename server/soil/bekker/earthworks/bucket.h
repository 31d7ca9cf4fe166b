// A link of several colliders holds soil wherever its inner faces form a hollow. Soil that
// reaches such a face leaves the map, and becomes the link's load. What the link can hold is the
// largest pile that stands on those faces at the angle of repose. Any excess pours from its lip.
#pragma once

#include <span>

#include "soil/bekker/bodies/state.h"
#include "soil/bekker/earthworks/posed_shape.h"
#include "soil/bekker/earthworks/surface.h"
#include "soil/bekker/material.h"

namespace rodasolo::bekker {

struct Bucket {
  std::span<const PosedShape> colliders;
  const Motion& motion;  // Of the first collider.
  const Material& soil;
  const SoilSurface& surface;
  bool is_digging;  // It is moving in or near the soil, which may hold its load in.
  LinkMemory& link;
};

// Whether soil lies over any of its inner faces, or would slide onto one.
bool IsInSoil(const Bucket& bucket);

// Takes that soil, as far as there is room.
void FillBucket(const Bucket& bucket, Earthworks& earthworks, RutMap& ruts);

// Pours for `dt` (s), if the load is more than it can hold.
void PourBucket(const Bucket& bucket, double dt, Earthworks& earthworks, RutMap& ruts);

}  // namespace rodasolo::bekker
