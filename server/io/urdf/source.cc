#include "io/urdf/source.h"

#include <vector>

#include "absl/strings/strip.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

// package://NAME/PATH is looked for as NAME/PATH and then as PATH, in the file's folder and those
// above it. The second finds a package whose folder has another name. The Python client's
// file_references.py follows the same rule.
std::vector<std::filesystem::path> PlacesOfMesh(const std::string& name,
                                                std::filesystem::path folder) {
  constexpr int kMaxLevels = 5;
  absl::string_view rest = name;
  if (!absl::ConsumePrefix(&rest, "package://")) {
    return {folder / std::string(absl::StripPrefix(rest, "file://"))};
  }
  const std::string with_package(rest);
  const std::string without_package = with_package.substr(with_package.find('/') + 1);
  std::vector<std::filesystem::path> places;
  for (int level = 0; level < kMaxLevels; ++level, folder = folder.parent_path()) {
    places.insert(places.end(), {folder / with_package, folder / without_package});
  }
  return places;
}

}  // namespace

absl::StatusOr<UrdfSource> UrdfSource::Read(const v1::Rover& rover, ImportNotes& /*notes*/,
                                            const ResourceLimits& limits) {
  const std::filesystem::path file = rover.urdf();
  // A client can name the file, and a read from a pipe would hold the server's thread.
  if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
    return Invalid("it is a pipe or a device; name a plain file");
  }
  UrdfSource source;
  source.folder_ = file.parent_path();
  source.limits_ = &limits;
  RODASOLO_ASSIGN_OR_RETURN(source.bytes_, ReadFileBytes(file, limits));
  return source;
}

std::optional<std::string> UrdfSource::Find(const std::string& name) const {
  for (const std::filesystem::path& place : PlacesOfMesh(name, folder_)) {
    std::error_code error;
    if (limits_->CheckFile(place).ok() && std::filesystem::is_regular_file(place, error)) {
      return place.string();
    }
  }
  return std::nullopt;
}

}  // namespace rodasolo
