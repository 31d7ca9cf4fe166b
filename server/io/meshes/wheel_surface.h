// Turns a wheel's mesh into a closed surface in the wheel's frame, and checks that it fits.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "io/terrain_files/mesh_file.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

inline constexpr uint64_t kMaxWheelTriangles = 200'000;

// Prepares each mesh once, however many wheels repeat it.
class WheelSurfaceReader {
 public:
  // The vertices are welded and in metres, and the triangles face outward. Given its own result, it
  // returns the same. `wheel` has a mesh, and its defaults. Errors are at `path`, the mesh's field.
  absl::StatusOr<const v1::Mesh*> Read(const v1::Wheel& wheel, const std::string& path,
                                       const ResourceLimits& limits);

 private:
  MeshReader files_;
  std::map<std::string, v1::Mesh> surfaces_;  // By the serialized WheelMesh.
};

}  // namespace rodasolo
