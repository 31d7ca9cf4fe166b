// The parsers of mesh files. They read only geometry, and keep it in double precision, which map
// coordinates need and general importers such as assimp do not offer.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/error.h"
#include "base/math.h"

namespace rodasolo {

// Polygons that share vertices. The importer checks their indices.
struct MeshPart {
  // These ignore points and lines.
  void AddFace(std::span<const uint32_t> face);
  void AddStrip(std::span<const uint32_t> strip);
  void AddFan(std::span<const uint32_t> fan);

  std::vector<Vec3> vertices;
  std::vector<uint32_t> corners;  // Of each face in turn.
  std::vector<uint32_t> face_sizes;
  bool is_single_precision = false;  // As the file stores the vertices.
};

struct MeshInstance {
  size_t part = 0;
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();  // To the file's root frame.
};

struct MeshScene {
  static MeshScene Of(MeshPart part);

  std::vector<MeshPart> parts;
  std::vector<MeshInstance> instances;
  int up_axis = 2;
};

struct MeshSource {
  std::string bytes;
  // Reads a file that this one names. Absent if it is missing, or outside this one's folder.
  std::function<std::optional<std::string>(const std::string& name)> read_file;
};

// The caller prepends the file's path to errors.
absl::StatusOr<MeshScene> ParseObj(const MeshSource& source);
absl::StatusOr<MeshScene> ParseStl(const MeshSource& source);
absl::StatusOr<MeshScene> ParsePly(const MeshSource& source);
absl::StatusOr<MeshScene> ParseCollada(const MeshSource& source);
absl::StatusOr<MeshScene> ParseGltf(const MeshSource& source);

template <typename... Parts>
absl::Status DamagedMesh(const Parts&... cause) {
  return Invalid("cannot be read as a mesh (", cause..., "); export it again");
}

// A number that cannot be an index gives one that no part has.
inline uint32_t VertexIndexOf(double number) {
  return number >= 0 && number < UINT32_MAX ? static_cast<uint32_t>(number) : UINT32_MAX;
}

}  // namespace rodasolo
