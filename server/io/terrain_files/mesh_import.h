// Turns a mesh file into triangles. A small damaged file can crash a decompressor, or ask for all
// the memory, so this runs in a child process.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/terrain_files/mesh_file.h"

namespace rodasolo {

struct MeshImport {
  std::function<bool(const std::string& path)> may_open;  // The mesh, and each file that it names.
  std::function<void(uint64_t triangles, const MeshTraits&)> begin;
  std::function<void(const Triangle&)> add;  // Transformed to the file's root frame.
};

// The caller of either prepends the path to errors. Only the child calls this one.
absl::Status ImportMesh(const std::string& path, const MeshImport& import);

// `path` is absolute.
absl::StatusOr<MeshFile> ImportInChildProcess(const std::string& path,
                                              const ResourceLimits& limits);

}  // namespace rodasolo
