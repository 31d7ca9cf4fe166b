#include "io/terrain_files/sandbox/file_broker.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <fcntl.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <vector>

#include "base/disk.h"
#include "base/error.h"

namespace rodasolo::sandbox {
namespace {

namespace fs = std::filesystem;

// Where the libraries keep their tables of coordinate systems and formats.
const std::vector<fs::path>& LibraryFolders() {
  static const auto& folders = *new std::vector<fs::path>([] {
    std::vector<fs::path> found;
    const auto add_folder_of = [&](const fs::path& file) {
      std::error_code error;
      if (file.is_absolute() && fs::exists(file, error)) {
        found.push_back(file.parent_path().lexically_normal());
      }
    };
    const CPLStringList proj(OSRGetPROJSearchPaths());
    for (int i = 0; i < proj.size(); ++i) add_folder_of(fs::path(proj[i]) / "proj.db");
    if (const char* file = CPLFindFile("gdal", "gdalvrt.xsd")) add_folder_of(file);
    return found;
  }());
  return folders;
}

// Libraries look in these for their settings, whatever the raster is. PROJ looks for proj.db and
// proj.ini wherever its variables say.
bool IsSystemPath(const fs::path& path) {
  return path.stem() == "proj" ||
         std::ranges::any_of(
             std::array{"/proc", "/sys", "/dev", "/etc", "/usr", "/lib", "/var/run"},
             [&](const char* folder) { return IsInside(path, folder); });
}

}  // namespace

FileBroker::FileBroker(const fs::path& raster, const ResourceLimits& limits)
    : folder_(raster.parent_path()), limits_(limits) {}

int FileBroker::OpenPlainFile(const fs::path& path, bool only_to_describe) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!fs::is_regular_file(status) && !fs::is_directory(status)) return -ENOENT;
  const int file =
      open(path.c_str(), O_CLOEXEC | (only_to_describe ? O_PATH : O_RDONLY | O_NONBLOCK));
  if (file >= 0) return file;
  const int error = errno;
  // A driver that may not list a folder asks for each sidecar by name.
  if (error != EACCES || !fs::is_directory(status)) {
    failure_.Update(
        {error == EACCES ? absl::StatusCode::kPermissionDenied : absl::StatusCode::kUnavailable,
         absl::StrCat(" needs ", path.filename().string(),
                      ", which cannot be opened: ", std::generic_category().message(error))});
  }
  return -error;
}

int FileBroker::Open(const fs::path& requested, bool only_to_describe) {
  if (!requested.is_absolute()) return -ENOENT;
  const fs::path path = requested.lexically_normal();
  for (const fs::path& library : LibraryFolders()) {
    if (IsInside(path, library)) return OpenPlainFile(path, only_to_describe);
    if (only_to_describe && IsInside(library, path)) return OpenPlainFile(path, true);
  }
  // SQLite and realpath look at each folder on the way to a file.
  if (only_to_describe && IsInside(folder_, path)) return OpenPlainFile(path, true);
  if (!IsInside(path, folder_)) {
    if (!IsSystemPath(path)) {
      has_refused_to_open_ = has_refused_to_open_ || !only_to_describe;
      refused_reference_.Update(absl::PermissionDeniedError(
          absl::StrCat(" refers to ", path.filename().string(),
                       " outside its own folder, which is not read; put that file beside it")));
    }
    return -ENOENT;
  }

  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  if (error) return -ENOENT;
  // The folder's list of names is needed to find sidecars, even where only single files are
  // allowed.
  const absl::Status status = limits_.file_policy
                                  ? limits_.file_policy(resolved)
                                  : absl::PermissionDeniedError("is not allowed in this call");
  if (!status.ok() && resolved != folder_) {
    failure_.Update(Prefixed(status, " needs ", path.filename().string(), ", a file that "));
    return -ENOENT;
  }
  const uintmax_t size = fs::file_size(resolved, error);
  if (!error && !only_to_describe && opened_.insert(resolved).second) {
    NoteFileRead(resolved);
    opened_bytes_ += size;
  }
  return OpenPlainFile(resolved, only_to_describe);
}

}  // namespace rodasolo::sandbox
