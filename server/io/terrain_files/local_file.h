#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "base/error.h"
#include "base/resource_limits.h"

namespace rodasolo {

// Returns the absolute path of a regular, readable file. GDAL would fetch a URL or a /vsi path.
inline absl::StatusOr<std::string> LocalFile(const std::string& path,
                                             const ResourceLimits& limits) {
  std::error_code error;
  std::string absolute = std::filesystem::absolute(path, error).string();
  if (absolute.starts_with("/vsi") || path.find("://") != std::string::npos) {
    return Invalid(path, " is not a local file; download or unpack it first");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckFile(absolute), path, " "));
  if (!std::filesystem::exists(absolute, error)) {
    return absl::NotFoundError(absl::StrCat(path, " does not exist"));
  }
  if (!std::filesystem::is_regular_file(absolute, error)) return Invalid(path, " is not a file");
  if (!std::ifstream(absolute)) {
    return absl::PermissionDeniedError(
        absl::StrCat(path, " cannot be read; check its permissions"));
  }
  if (std::filesystem::file_size(absolute, error) == 0) return Invalid(path, " is empty");
  return absolute;
}

}  // namespace rodasolo
