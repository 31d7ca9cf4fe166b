#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "service/call/registry.h"
#include "service/host_services.h"

namespace rodasolo {

// A simulation holds one for its whole life. Every snapshot that was taken of it, or that it was
// created or restored from, counts as in use until then.
using SnapshotUser = std::shared_ptr<const void>;
inline SnapshotUser NewSnapshotUser() { return std::make_shared<const char>(); }

// The snapshots in a server's memory, and in its state folder. Thread-safe.
class SnapshotStore {
 public:
  // Until the server is `open`, an unknown id may still be restored.
  SnapshotStore(const HostServices& services, const std::atomic<bool>& open);

  // Returns a permit for one more, or an error that says which to delete.
  absl::StatusOr<Quota::Permit> Admit() const;

  absl::Status Add(Snapshot snapshot, Quota::Permit permit, const SnapshotUser& user,
                   v1::SnapshotInfo* out);
  // Adds one under a given id. If it is `restored`, the state folder has it already.
  absl::Status Put(const std::string& id, Snapshot snapshot, Quota::Permit permit,
                   const SnapshotUser& user, bool restored);

  // `user` may be null.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Use(const std::string& id,
                                                      const SnapshotUser& user);
  absl::Status Describe(v1::ListSnapshotsResponse* out) const;
  absl::Status Delete(const std::string& id);

  // Deletes those that have been unused for that long.
  std::vector<Expired> Expire(double seconds);

  // Frees them, and refuses later calls. Their files stay.
  void Close();

 private:
  struct Kept {
    std::shared_ptr<const Snapshot> snapshot;
    std::mutex mutex;
    std::set<std::weak_ptr<const void>, std::owner_less<>> users;

    void AddUser(const SnapshotUser& user);
    bool HasUser();
  };

  absl::Status RemoveFile(const std::string& id) const;

  const HostServices& services_;
  const std::atomic<bool>& open_;
  std::mutex mutex_;  // Ensures that the saver learns of each one before it can be removed.
  Registry<Kept> kept_;
};

}  // namespace rodasolo
