#include "io/snapshot/soil_files.h"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <vector>

#include "base/disk.h"
#include "base/error.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// A raster, and the sidecar files that may hold its scale, its mask or its pixels.
std::vector<std::filesystem::path> WithSidecars(const std::filesystem::path& raster) {
  std::vector<std::filesystem::path> paths = {raster, raster.string() + ".aux.xml",
                                              raster.string() + ".msk"};
  for (const char* extension : {"prj", "wld", "tfw", "pgw", "img", "IMG"}) {
    paths.push_back(std::filesystem::path(raster).replace_extension(extension));
  }
  return paths;
}

absl::StatusOr<TemporaryFolder> Unpack(const std::filesystem::path& raster,
                                       const SoilFiles& files) {
  RODASOLO_ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create());
  for (const std::filesystem::path& each : WithSidecars(raster)) {
    const auto file = files.find(each);
    if (file == files.end()) continue;
    RODASOLO_ASSIGN_OR_RETURN(GrowingFile copy,
                              GrowingFile::Create(folder.path() / each.filename()));
    RODASOLO_RETURN_IF_ERROR(copy.Write(file->second));
  }
  return folder;
}

}  // namespace

std::shared_ptr<const SoilFiles> GatherSoilFiles(const v1::Soil& soil,
                                                 const ResourceLimits& limits) {
  SoilFiles files;
  v1::Soil copy = soil;
  ForEachFilePath(copy, [&](const std::string& path) {
    if (files.contains(path)) return;
    for (const std::filesystem::path& each : WithSidecars(path)) {
      std::error_code error;
      if (!std::filesystem::is_regular_file(each, error) || !limits.CheckFile(each).ok() ||
          !limits.CheckMemory(2 * std::filesystem::file_size(each, error)).ok())
        continue;
      std::ostringstream bytes;
      if (bytes << std::ifstream(each, std::ios::binary).rdbuf()) files[each] = bytes.str();
    }
  });
  return std::make_shared<const SoilFiles>(std::move(files));
}

absl::StatusOr<std::unique_ptr<Soil>> MakeSoilFromFiles(const SoilFactory& soils, v1::Soil soil,
                                                        const SoilFiles& files,
                                                        ResourceLimits limits) {
  std::vector<TemporaryFolder> copies;
  absl::Status status;
  ForEachFilePath(soil, [&](std::string& path) {
    if (!files.contains(path)) return;
    absl::StatusOr<TemporaryFolder> copy = Unpack(path, files);
    status.Update(Prefixed(copy.status(), "the snapshot's copy of ", path, ": "));
    if (!copy.ok()) return;
    limits.AllowFolder(copy->path());
    path = copy->path() / std::filesystem::path(path).filename();
    copies.push_back(*std::move(copy));
  });
  RODASOLO_RETURN_IF_ERROR(status);
  return soils(soil, limits);
}

}  // namespace rodasolo
