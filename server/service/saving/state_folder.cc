#include "service/saving/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <regex>
#include <utility>

#include "base/disk.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

// The folder may hold other files too, such as the operator's scenarios, which are left alone.
constexpr const char* kOwnSnapshot = R"((sim|snap)-[0-9a-f]{16}\.snapshot)";
constexpr const char* kOwnNote = R"(sim-[0-9a-f]{16}\.yaml)";
constexpr const char* kOwnTemporary =
    R"((trial|(sim|snap)-[0-9a-f]{16}\.(snapshot|yaml))\.[0-9a-f]+\.part)";

// Empty if the folder cannot be read.
std::vector<std::filesystem::path> FilesMatching(const std::filesystem::path& folder,
                                                 const char* pattern) {
  const std::regex name(pattern);
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (std::regex_match(entry.path().filename().string(), name)) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

absl::StatusOr<std::unique_ptr<StateFolder>> StateFolder::Open(
    const std::filesystem::path& folder) {
  const std::string flag = "--state-dir " + folder.string();
  std::error_code error;
  // Snapshots hold terrain from files that other users may not be allowed to read. The server
  // writes nothing that those users need, so a process-wide umask is acceptable.
  umask(S_IRWXG | S_IRWXO);
  std::filesystem::create_directories(folder, error);
  if (error) return Invalid(flag, " cannot be made: ", error.message());
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckReplaceable(folder / "trial"), flag, ": "));
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0) return Invalid(flag, " cannot be read: ", std::generic_category().message(errno));
  std::unique_ptr<StateFolder> opened(new StateFolder(folder, lock));
  // Some network file systems have no locks, which is no reason to refuse them.
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError(flag + " is in use by another server; give each its own");
  }
  for (const Kind kind : {Kind::kSimulation, Kind::kSnapshot}) CleanUp(opened->FolderOf(kind));
  return opened;
}

StateFolder::~StateFolder() { close(lock_); }

void StateFolder::CleanUp(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& file : FilesMatching(folder, kOwnTemporary))
    std::filesystem::remove(file, ignored);
  // The umask is not enough, since a replaced file keeps its permissions.
  for (const char* pattern : {kOwnSnapshot, kOwnNote}) {
    for (const auto& file : FilesMatching(folder, pattern)) chmod(file.c_str(), S_IRUSR | S_IWUSR);
  }
}

std::vector<std::string> StateFolder::Ids(Kind kind) const {
  std::vector<std::pair<Time, std::string>> found;
  std::error_code ignored;
  for (const std::filesystem::path& file : FilesMatching(FolderOf(kind), kOwnSnapshot)) {
    const std::string id = file.stem();
    // Release 0.1 kept the simulations' order in the times of their notes.
    const std::filesystem::path dated = kind == Kind::kSimulation ? NotePath(id) : file;
    found.emplace_back(std::filesystem::last_write_time(dated, ignored), id);
  }
  std::ranges::sort(found);
  std::vector<std::string> ids;
  ids.reserve(found.size());
  for (auto& [time, id] : found) ids.push_back(std::move(id));
  return ids;
}

std::vector<std::string> StateFolder::UnsavedIds() const {
  std::vector<std::string> ids;
  for (const std::filesystem::path& note : FilesMatching(folder_, kOwnNote)) {
    std::error_code error;
    const bool saved = std::filesystem::exists(SnapshotPath(Kind::kSimulation, note.stem()), error);
    if (!saved && !error) ids.push_back(note.stem());
  }
  return ids;
}

absl::StatusOr<StateNote> StateFolder::ReadNote(const std::string& id) const {
  RODASOLO_ASSIGN_OR_RETURN(const std::string text,
                            ReadFileBytes(NotePath(id), ResourceLimits::Unlimited()));
  return ParseStateNote(text);
}

absl::Status StateFolder::WriteNote(const std::string& id, const StateNote& note) const {
  return ReplaceFile(NotePath(id), [&](const ByteSink& write) { return write(ToText(note)); });
}

absl::Status StateFolder::WriteSnapshot(Kind kind, const std::string& id, const Snapshot& snapshot,
                                        Time taken) const {
  std::error_code ignored;  // Without its folder, the write fails and says so.
  if (std::filesystem::create_directory(FolderOf(kind), ignored)) SyncFolder(folder_);
  RODASOLO_RETURN_IF_ERROR(SaveSnapshotFile(snapshot, SnapshotPath(kind, id)));
  std::filesystem::last_write_time(SnapshotPath(kind, id), taken, ignored);
  return absl::OkStatus();
}

absl::Status StateFolder::Remove(Kind kind, const std::string& id) const {
  std::error_code error;
  const std::filesystem::path snapshot = SnapshotPath(kind, id);
  const bool removed = std::filesystem::remove(snapshot, error);
  if (error) {
    return absl::InternalError(absl::StrCat(snapshot.string(), " cannot be removed (",
                                            error.message(), "), so remove it by hand"));
  }
  // A leftover note is harmless: it restores nothing, and the next start removes it.
  if (kind == Kind::kSimulation) std::filesystem::remove(NotePath(id), error);
  if (removed) SyncFolder(FolderOf(kind));
  return absl::OkStatus();
}

bool StateFolder::IsMarkedRunning() const {
  std::error_code ignored;
  return std::filesystem::exists(folder_ / "running", ignored);
}

// Only the log depends on the marker, so errors are ignored.
void StateFolder::MarkRunning(bool running) const {
  std::error_code ignored;
  if (running) {
    std::ofstream(folder_ / "running", std::ios::app).close();
  } else {
    std::filesystem::remove(folder_ / "running", ignored);
  }
  SyncFolder(folder_);
}

}  // namespace rodasolo
