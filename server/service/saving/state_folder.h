#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/snapshot/snapshot.h"
#include "service/saving/state_note.h"

namespace rodasolo {

// The files that carry a server's work over to its next run:
//   ID.snapshot            a simulation, as an ordinary snapshot
//   ID.yaml                its StateNote, which is written before its first snapshot
//   snapshots/ID.snapshot  a snapshot that a client keeps on the server
//   running                exists from a start until a clean stop
// Each is replaced atomically. It is thread-safe, provided that one thread at a time uses an id.
class StateFolder {
 public:
  using Time = std::filesystem::file_time_type;
  enum class Kind : uint8_t { kSimulation, kSnapshot };

  // Creates the folder if needed, locks it against other servers, makes its files private, and
  // removes the temporary files of an interrupted save.
  static absl::StatusOr<std::unique_ptr<StateFolder>> Open(const std::filesystem::path& folder);
  ~StateFolder();

  std::filesystem::path SnapshotPath(Kind kind, const std::string& id) const {
    return FolderOf(kind) / (id + ".snapshot");
  }
  std::filesystem::path NotePath(const std::string& id) const { return folder_ / (id + ".yaml"); }

  // The ids that have a snapshot, oldest first by modification time.
  std::vector<std::string> Ids(Kind kind) const;
  // The simulations that have a note but no snapshot.
  std::vector<std::string> UnsavedIds() const;

  absl::StatusOr<StateNote> ReadNote(const std::string& id) const;
  absl::Status WriteNote(const std::string& id, const StateNote& note) const;
  // The file gets `taken` as its time.
  absl::Status WriteSnapshot(Kind kind, const std::string& id, const Snapshot& snapshot,
                             Time taken) const;
  // The removal is durable once this succeeds.
  absl::Status Remove(Kind kind, const std::string& id) const;

  bool IsMarkedRunning() const;
  void MarkRunning(bool running) const;

 private:
  StateFolder(std::filesystem::path folder, int lock) : folder_(std::move(folder)), lock_(lock) {}

  std::filesystem::path FolderOf(Kind kind) const {
    return kind == Kind::kSimulation ? folder_ : folder_ / "snapshots";
  }
  static void CleanUp(const std::filesystem::path& folder);

  const std::filesystem::path folder_;
  const int lock_;  // The folder's descriptor.
};

}  // namespace rodasolo
