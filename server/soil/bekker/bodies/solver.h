// The Bekker soil's answer for bodies. It holds their shapes and its scratch space; all that lasts
// is in a BekkerMemory. An answer changes only pending footprints, and the ground changes when its
// query is committed.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "boundary/soil.h"
#include "soil/bekker/bodies/footprint.h"
#include "soil/bekker/earthworks/slump.h"
#include "soil/bekker/memory.h"
#include "soil/bekker/soil.h"

namespace rodasolo::bekker {

class BodySolver {
 public:
  // `soils` and `soil_map` are as in BekkerSettings. Unless it `moves_soil`, steep faces meet their
  // resistance but cut nothing, and there are no earthworks.
  BodySolver(const SoilSetup& setup, std::vector<Material> soils, SoilMap soil_map = {},
             bool moves_soil = true);

  // Call it after each BekkerMemory::Begin, with whether that committed.
  void Begin(bool commits, double dt, BekkerMemory& memory);

  // Appends the contacts of one of the query's bodies, for a step of `dt` (s).
  absl::Status Answer(const BodyState& body, double dt, BekkerMemory& memory,
                      std::vector<ContactResult>& contacts);

  // The wheel as it meets the earthworks, or null if it does not. The result lasts until the next
  // call.
  const WheelState* OnEarthworks(const WheelState& wheel, std::span<const BodyState> bodies,
                                 const BekkerMemory& memory);

 private:
  struct Collider {
    ColliderShape shape;
    double radius = 0;              // m, of its bounding sphere.
    double mesh_cell = 0;           // m; the map's cell size when the mesh was made.
    std::optional<FacetMesh> mesh;  // Once it has come near the soil.
  };

  static const FacetMesh& MeshOf(Collider& collider, const BekkerMemory& memory);
  SoilSurface SurfaceUnder(const BodyFootprint& state, const BekkerMemory& memory) const;
  size_t SoilAt(const Vec3& point) const { return soil_map_.At(point.head<2>()); }

  bool IsNear(const Collider& collider, const BodyState& body, const BodyFootprint& state,
              const BekkerMemory& memory) const;
  std::optional<double> HardFriction(const Collider& collider, const BodyState& body) const;
  const BeltSlip* Upstream(const Collider& collider, const BodyState& body,
                           const BekkerMemory& memory) const;
  void AnswerLoad(const Collider& collider, const BodyState& body, double dt,
                  const BekkerMemory& memory, std::vector<ContactResult>& contacts) const;

  void Mark(Collider& collider, BodyFootprint& state, BekkerMemory& memory);
  void UpdateLink(uint32_t link, bool has_moved, BekkerMemory& memory);
  void SlumpEarthworks(BekkerMemory& memory);

  Surface terrain_;
  std::vector<Material> soils_;
  std::vector<std::optional<double>> hard_frictions_;  // Of each soil, if it is hard ground.
  SoilMap soil_map_;
  bool moves_soil_;
  std::map<uint32_t, Collider> colliders_;           // By id.
  std::map<uint32_t, std::vector<uint32_t>> links_;  // The ids of each link's colliders.

  // Scratch space.
  BodyState relative_;
  WheelState reshaped_;
  PatchIntegrator integrator_;
  std::vector<PlacedVertex> vertices_;
  std::vector<std::pair<uint32_t, bool>> changed_links_;  // Each with whether its imprint moved.
  std::vector<const BodyFootprint*> footprints_;
  std::vector<PosedShape> shapes_;
  std::vector<SlumpObstacle> obstacles_;
};

}  // namespace rodasolo::bekker
