// Reduces mesh files to the vertices of their convex hulls.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>

#include "io/terrain_files/mesh_file.h"
#include "rodasolo/v1/shape.pb.h"

namespace rodasolo {

// At most kMaxHullVertices, in the frame of the points, with no triangles. An error continues a
// sentence about the points.
absl::StatusOr<v1::Mesh> HullVerticesOf(std::span<const Vec3> points);

// Reads each file once, and computes each hull once, however many colliders repeat it.
class HullReader {
 public:
  // Errors start with the path.
  const absl::StatusOr<v1::Mesh>& Read(const std::string& path, const MeshOptions& options,
                                       const ResourceLimits& limits);

 private:
  MeshReader files_;
  std::map<std::tuple<std::string, double, std::optional<bool>>, absl::StatusOr<v1::Mesh>> hulls_;
};

}  // namespace rodasolo
