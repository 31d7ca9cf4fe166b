// File reads, durable writes and temporary folders.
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
// Returns the next chunk, which is empty at the end.
using ByteSource = std::function<absl::StatusOr<std::string>()>;

// An error from opening names the file. The source's own errors need the name put in front.
absl::StatusOr<ByteSource> ReadFromFile(const std::string& path);

// An unbuffered, append-only file, whose writes survive a crash. Errors name the file.
class GrowingFile {
 public:
  // Truncates the file to `kept_bytes`, and appends from there.
  static absl::StatusOr<GrowingFile> Create(const std::string& path, uint64_t kept_bytes = 0);

  absl::Status Write(std::string_view bytes);
  // Both call fsync.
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

// Atomic write: `path` ends up either unchanged, or with everything that `fill` wrote.
absl::Status ReplaceFile(const std::string& path,
                         const std::function<absl::Status(const ByteSink&)>& fill);

// Makes changes to a folder's entries durable. Errors are ignored, as some file systems cannot.
void SyncFolder(const std::filesystem::path& path);

// Checks that ReplaceFile would succeed, without changing anything.
absl::Status CheckReplaceable(const std::string& path);

// A private folder under TMPDIR. The destructor removes it and its contents.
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

// Lets a program track every file that it reads, so that it never overwrites one of its inputs. The
// observer is process-wide; set it before any other thread starts.
using FileReadObserver = std::function<void(const std::filesystem::path&)>;
void ObserveFileReads(FileReadObserver observer);

// Every reader of a user's file calls this, directly or through ResourceLimits::CheckFile.
void NoteFileRead(const std::filesystem::path& path);

}  // namespace rodasolo
