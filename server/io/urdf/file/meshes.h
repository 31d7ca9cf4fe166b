// The meshes that a URDF names, as convex hulls. Each is read when it is first needed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/meshes/hull_reader.h"
#include "io/urdf/file/bodies.h"
#include "io/urdf/source.h"

namespace rodasolo {

class UrdfMeshes {
 public:
  UrdfMeshes(const UrdfSource& source, HullReader& hulls, const ResourceLimits& limits)
      : source_(source), hulls_(hulls), limits_(limits) {}

  static bool IsGltfShape(const UrdfShape& shape);

  // glTF specifies Y up, but some robots' files are in their links' own axes.
  void set_gltf_is_y_up(bool is_y_up) { gltf_is_y_up_ = is_y_up; }

  // A mesh's hull, scaled, in the shape's own frame. The error does not name the file, since the
  // server's path would mean nothing to a client.
  absl::StatusOr<v1::Mesh> HullOf(const UrdfShape& shape);

  // m, in the bodies' frame: points whose hull is about that of the shape. A sphere gives only its
  // centre, and a mesh that cannot be read gives none.
  std::vector<Vec3> PointsOf(const UrdfShape& shape);

  // The first resource limit or cancellation that stopped a read. Only these fail an import.
  const absl::Status& status() const { return stopped_; }

 private:
  const UrdfSource& source_;
  HullReader& hulls_;
  const ResourceLimits& limits_;
  std::map<std::string, std::optional<std::string>> paths_;
  bool gltf_is_y_up_ = true;
  absl::Status stopped_;
};

}  // namespace rodasolo
