// Stands in for the file readers in rodasolo-gpu and in an engine-only build.
#include "io/terrain_files/elevation.h"
#include "io/terrain_files/mesh_file.h"
#include "io/terrain_files/mesh_surface.h"

namespace rodasolo {
namespace {

absl::Status ReaderUnavailable(const std::string& path) {
  return absl::UnimplementedError(path + " cannot be read by this program; use rodasolo");
}

}  // namespace

absl::StatusOr<Elevation> ReadElevation(const std::string& path,
                                        const ElevationOptions& /*options*/,
                                        const ResourceLimits& /*limits*/) {
  return ReaderUnavailable(path);
}

absl::StatusOr<std::shared_ptr<const TriangleMesh>> MeshReader::Read(
    const std::string& path, const MeshOptions& /*options*/, const ResourceLimits& /*limits*/) {
  return ReaderUnavailable(path);
}

std::vector<std::string> MeshReader::TakeWarnings(const std::string& /*path*/,
                                                  const MeshOptions& /*options*/,
                                                  std::optional<double> /*height*/) {
  return {};
}

bool IsMeshFile(const std::string& /*path*/) { return false; }

absl::StatusOr<Elevation> ReadMeshSurface(const std::string& path,
                                          const ElevationOptions& /*options*/,
                                          const ResourceLimits& /*limits*/) {
  return ReaderUnavailable(path);
}

absl::StatusOr<std::vector<Triangle>> MeshReader::ReadTriangles(const std::string& path,
                                                                const MeshOptions& /*options*/,
                                                                const ResourceLimits& /*limits*/) {
  return ReaderUnavailable(path);
}

}  // namespace rodasolo
