// Saves and loads a built terrain, so that a snapshot does not need the terrain's source files.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "collision/mesh/mesh.h"
#include "collision/terrain.h"
#include "io/wire/setup.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

using PartSink = std::function<absl::Status(const v1::SnapshotPart&)>;

absl::Status WriteTerrain(const Terrain& terrain, const PartSink& write);

// Whether the two would be saved identically.
bool SameTerrain(const Terrain& a, const Terrain& b);

// Checks each part as it arrives.
class TerrainReader {
 public:
  explicit TerrainReader(const ResourceLimits& limits) : limits_(limits) {}

  // Ignores parts that do not belong to the terrain.
  absl::Status Add(const v1::SnapshotPart& part);
  absl::StatusOr<Terrain> Finish();

 private:
  absl::Status AddTriangles(const v1::SavedTriangles& in);
  absl::Status AddBody(const v1::SavedBody& in);

  const ResourceLimits& limits_;
  std::optional<SurfaceReader> surface_;
  std::vector<std::vector<Triangle>> triangles_;  // By mesh.
  std::vector<std::shared_ptr<const TriangleMesh>> meshes_;
  std::vector<TerrainBody> bodies_;
  uint64_t loose_ = 0;  // How many of them have a mass.
};

}  // namespace rodasolo
