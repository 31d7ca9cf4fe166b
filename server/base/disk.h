// Files on disk, as sources and sinks of bytes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace rodasolo {

using ByteSink = std::function<absl::Status(std::string_view bytes)>;
// Gives the next bytes, or none at the end.
using ByteSource = std::function<absl::StatusOr<std::string>()>;

// The error names the file. The source's own errors continue a sentence that its name starts.
absl::StatusOr<ByteSource> ReadFromFile(const std::string& path);

// Each write reaches the system at once, so that it outlives this process. Errors name the file.
class GrowingFile {
 public:
  // What is written follows the first `kept_bytes` of the file that is there.
  static absl::StatusOr<GrowingFile> Create(const std::string& path, uint64_t kept_bytes = 0);

  absl::Status Write(std::string_view bytes);
  // Both wait until all of it is on the disk.
  absl::Status Sync();
  absl::Status Close();

 private:
  friend absl::Status ReplaceFile(const std::string& path,
                                  const std::function<absl::Status(const ByteSink&)>& fill);
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  GrowingFile(std::string name, File file) : name_(std::move(name)), file_(std::move(file)) {}
  static absl::StatusOr<GrowingFile> Open(const std::string& path, const char* mode,
                                          const std::string& name);

  std::string name_;
  File file_;
};

// Whatever happens, `path` is either as it was, or all that `fill` wrote.
absl::Status ReplaceFile(const std::string& path,
                         const std::function<absl::Status(const ByteSink&)>& fill);

// A new, renamed or removed file lasts only once its folder is on the disk. Some file systems
// cannot say, so this never fails.
void SyncFolder(const std::filesystem::path& path);

// Finds out early whether ReplaceFile could, and changes nothing.
absl::Status CheckReplaceable(const std::string& path);

// A new folder under TMPDIR that only this user can read. It goes with this, and all that it holds.
class TemporaryFolder {
 public:
  static absl::StatusOr<TemporaryFolder> Create();

  const std::filesystem::path& path() const { return *path_; }

 private:
  struct Remove {
    void operator()(const std::filesystem::path* folder) const;
  };

  explicit TemporaryFolder(const std::string& path) : path_(new std::filesystem::path(path)) {}

  std::unique_ptr<const std::filesystem::path, Remove> path_;
};

}  // namespace rodasolo
