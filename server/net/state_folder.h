#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/snapshot/snapshot.h"
#include "net/state_note.h"

namespace rodasolo {

// The files in which a server's work waits for its next run:
//   ID.snapshot            a simulation, as an ordinary snapshot
//   ID.yaml                its StateNote, which is written before its first snapshot
//   snapshots/ID.snapshot  a snapshot that a client keeps on the server
//   running                there from a start until a clean stop
// Each is replaced whole or not at all. Any thread may call it, but only one at a time for an id.
class StateFolder {
 public:
  using Time = std::filesystem::file_time_type;
  enum class Kind : uint8_t { kSimulation, kSnapshot };

  // Makes the folder if need be, keeps every other server out of it and every other user out of its
  // files, and removes the half-written files of a save that was killed.
  static absl::StatusOr<std::unique_ptr<StateFolder>> Open(const std::filesystem::path& folder);
  ~StateFolder();

  std::filesystem::path SnapshotPath(Kind kind, const std::string& id) const;
  std::filesystem::path NotePath(const std::string& id) const { return folder_ / (id + ".yaml"); }

  // Those that have a snapshot, oldest first as far as the files' times tell.
  std::vector<std::string> Ids(Kind kind) const;
  // The simulations that have a note but no snapshot.
  std::vector<std::string> UnsavedIds() const;

  absl::StatusOr<StateNote> ReadNote(const std::string& id) const;
  absl::Status WriteNote(const std::string& id, const StateNote& note) const;
  // The file gets `taken` as its time.
  absl::Status WriteSnapshot(Kind kind, const std::string& id, const Snapshot& snapshot,
                             Time taken) const;
  // Once it has succeeded, not even a power cut brings the files back.
  absl::Status Remove(Kind kind, const std::string& id) const;

  bool IsMarkedRunning() const;
  void MarkRunning(bool running) const;

 private:
  StateFolder(std::filesystem::path folder, int lock) : folder_(std::move(folder)), lock_(lock) {}

  std::filesystem::path FolderOf(Kind kind) const;
  void RemoveDrafts() const;
  void MakeFilesPrivate() const;

  const std::filesystem::path folder_;
  const int lock_;  // The folder's descriptor.
};

}  // namespace rodasolo
