#include "base/disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>

#include "base/error.h"

namespace rodasolo {
namespace {

std::string LastError() { return std::generic_category().message(errno); }

absl::Status WriteFailed(const std::string& name) {
  return absl::UnavailableError(absl::StrCat("cannot write ", name, ": ", LastError()));
}

FileReadObserver read_observer;

}  // namespace

void ObserveFileReads(FileReadObserver observer) { read_observer = std::move(observer); }

void NoteFileRead(const std::filesystem::path& path) {
  if (read_observer) read_observer(path);
}

void SyncFolder(const std::filesystem::path& path) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

absl::StatusOr<ByteSource> ReadFromFile(const std::string& path) {
  std::FILE* opened = std::fopen(path.c_str(), "rbe");
  if (opened == nullptr) {
    return absl::NotFoundError(absl::StrCat("cannot read ", path, ": ", LastError()));
  }
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* done) { std::fclose(done); });
  return ByteSource([file]() -> absl::StatusOr<std::string> {
    std::string bytes(size_t{1} << 16, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()) == 0) return bytes;
    return absl::UnavailableError("cannot be read: " + LastError());
  });
}

absl::StatusOr<GrowingFile> GrowingFile::Create(const std::string& path, uint64_t kept_bytes) {
  if (kept_bytes == 0) return Open(path, "wbe", path);
  if (truncate(path.c_str(), static_cast<off_t>(kept_bytes)) != 0) return WriteFailed(path);
  return Open(path, "abe", path);
}

absl::StatusOr<GrowingFile> GrowingFile::Open(const std::string& path, const char* mode,
                                              const std::string& name) {
  File file(std::fopen(path.c_str(), mode), [](std::FILE* done) { return std::fclose(done); });
  if (file == nullptr) return WriteFailed(name);
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return GrowingFile(name, std::move(file));
}

absl::Status GrowingFile::Write(std::string_view bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
  return written ? absl::OkStatus() : WriteFailed(name_);
}

absl::Status GrowingFile::Sync() {
  // fsync gives EINVAL for a pipe or a device.
  return fsync(fileno(file_.get())) == 0 || errno == EINVAL ? absl::OkStatus() : WriteFailed(name_);
}

absl::Status GrowingFile::Close() {
  RODASOLO_RETURN_IF_ERROR(Sync());
  return std::fclose(file_.release()) == 0 ? absl::OkStatus() : WriteFailed(name_);
}

absl::Status ReplaceFile(const std::string& path,
                         const std::function<absl::Status(const ByteSink&)>& fill) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A symbolic link stays; its target is replaced.
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) return Invalid("cannot write ", path, ": ", error.message());
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    return Invalid("cannot write ", path, ": it is not a plain file");
  }
  const std::string temporary =
      absl::StrCat(target.string(), ".", absl::Hex(std::random_device()()), ".part");
  RODASOLO_ASSIGN_OR_RETURN(GrowingFile file, GrowingFile::Open(temporary, "wbxe", path));
  if (fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  absl::Status status = fill([&file](std::string_view bytes) { return file.Write(bytes); });
  if (status.ok()) status = file.Close();
  if (status.ok() && std::rename(temporary.c_str(), target.c_str()) != 0)
    status = WriteFailed(path);
  if (status.ok()) {
    SyncFolder(target.parent_path());
  } else {
    fs::remove(temporary, error);
  }
  return status;
}

absl::Status CheckReplaceable(const std::string& path) {
  const absl::Status status =
      ReplaceFile(path, [](const ByteSink& /*write*/) { return absl::CancelledError(""); });
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

absl::StatusOr<TemporaryFolder> TemporaryFolder::Create() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  std::string name = std::filesystem::absolute(parent, error) / "rodasolo-XXXXXX";
  if (parent.empty() || mkdtemp(name.data()) == nullptr) {
    return absl::UnavailableError("cannot make a temporary folder; set TMPDIR to one with room");
  }
  return TemporaryFolder(name);
}

void TemporaryFolder::Remove::operator()(const std::filesystem::path* folder) const {
  std::error_code ignored;
  std::filesystem::remove_all(*folder, ignored);
  delete folder;
}

}  // namespace rodasolo
