// Decides which files the reader of one raster gets, and opens them for it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>

#include "absl/status/status.h"
#include "base/resource_limits.h"

namespace rodasolo::sandbox {

// It allows the data of GDAL and PROJ, and those files in or under the raster's folder that the
// limits allow. A link in that folder counts as a file in it, since people keep large files
// elsewhere. The limits judge its target.
class FileBroker {
 public:
  // The path is absolute, and its folder has no links in it.
  FileBroker(const std::filesystem::path& raster, const ResourceLimits& limits);

  // Returns a read-only descriptor, or a negated errno. A file that is refused seems absent.
  int Open(const std::filesystem::path& requested, bool only_to_describe);

  // The first file that is in the folder or a library's, but was refused or could not be opened. A
  // driver would go on without it, and the heights or their scale might be wrong.
  const absl::Status& failure() const { return failure_; }
  // The first refusal of any other file. A driver may only have been looking for metadata.
  const absl::Status& refused_reference() const { return refused_reference_; }
  // Whether a driver tried to read such a file, and not only to find it.
  bool has_refused_to_open() const { return has_refused_to_open_; }
  uint64_t opened_bytes() const { return opened_bytes_; }

 private:
  int OpenPlainFile(const std::filesystem::path& path, bool only_to_describe);

  const std::filesystem::path folder_;
  const ResourceLimits& limits_;
  absl::Status failure_;
  absl::Status refused_reference_;
  bool has_refused_to_open_ = false;
  std::set<std::filesystem::path> opened_;
  uint64_t opened_bytes_ = 0;
};

}  // namespace rodasolo::sandbox
