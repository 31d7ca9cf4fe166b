// This program reads no elevation or mesh file: a solver gets its terrain from the server. The
// linker prefers these definitions to the readers in terrain/files, and so leaves out their
// libraries.
#include "terrain/files/elevation.h"
#include "terrain/files/mesh_file.h"

namespace rodasolo {
namespace {

absl::Status NotReadHere(const std::string& path) {
  return absl::UnimplementedError(path + " cannot be read by rodasolo-gpu; use rodasolo");
}

}  // namespace

absl::StatusOr<Elevation> ReadElevation(const std::string& path,
                                        const ElevationOptions& /*options*/) {
  return NotReadHere(path);
}

absl::StatusOr<std::shared_ptr<const TriangleMesh>> MeshReader::Read(
    const std::string& path, const MeshOptions& /*options*/) {
  return NotReadHere(path);
}

}  // namespace rodasolo
