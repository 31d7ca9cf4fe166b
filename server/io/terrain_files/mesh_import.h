// Reads a mesh with assimp, which is unsafe on bad input. Only the child process calls this.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "collision/mesh/mesh.h"

namespace rodasolo {

// In lower case, with its dot.
std::string ExtensionOf(const std::string& path);
bool IsGltf(const std::string& path);

struct MeshImport {
  std::function<bool(const std::string& path)> may_open;  // The mesh, and each file that it names.
  std::function<void(uint64_t triangles)> begin;
  std::function<void(const Triangle&)> add;  // Transformed to the file's root frame.
};

absl::Status ImportMesh(const std::string& path, const MeshImport& import);

}  // namespace rodasolo
