// The numbers in a glTF 2.0 file's buffers, which may be compressed. The JSON library throws where
// a key is missing or has the wrong type.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "io/terrain_files/mesh_formats/formats.h"

namespace rodasolo {

// The object of an extension, or null.
const nlohmann::json* GltfExtension(const nlohmann::json& owner, const char* name);

class GltfData {
 public:
  // `chunk` is the binary part of a .glb file.
  GltfData(const nlohmann::json& root, absl::string_view chunk, const MeshSource& source)
      : root_(root), chunk_(chunk), source_(source) {}

  // The components of each element in turn, of which each must have `width`.
  absl::StatusOr<std::vector<double>> Accessor(size_t index, size_t width);

  // The triangles of a primitive's KHR_draco_mesh_compression.
  absl::StatusOr<MeshPart> DracoMesh(const nlohmann::json& extension);

 private:
  absl::StatusOr<absl::string_view> Buffer(size_t index);
  absl::StatusOr<absl::string_view> Range(const nlohmann::json& view);
  absl::StatusOr<absl::string_view> View(size_t index);
  // `place` has a bufferView and a byteOffset.
  absl::StatusOr<std::vector<double>> Elements(const nlohmann::json& place, int type, size_t count,
                                               size_t width, bool is_normalized);

  const nlohmann::json& root_;
  absl::string_view chunk_;
  const MeshSource& source_;
  std::map<size_t, std::string> buffers_;
  std::map<size_t, std::string> decoded_views_;
};

}  // namespace rodasolo
