#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "io/snapshot/snapshot.h"
#include "net/grpc/registry.h"
#include "net/host_services.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// A simulation holds one for as long as it exists. The snapshots that it was made from, taken to or
// copied into are in use until then.
using SnapshotUser = std::shared_ptr<const void>;
inline SnapshotUser NewSnapshotUser() { return std::make_shared<const char>(); }

// The snapshots in a server's memory, and in its state folder. Any thread may call it.
class SnapshotStore {
 public:
  // Until the server is `open`, an id that is not here may yet be restored.
  SnapshotStore(const HostServices& services, const std::atomic<bool>& open);

  // A place for one more. A refusal says which to delete.
  absl::StatusOr<Quota::Share> Admit() const;

  absl::Status Add(Snapshot snapshot, Quota::Share place, const SnapshotUser& user,
                   v1::SnapshotInfo* out);
  // For one that is in the state folder already.
  absl::Status Restore(const std::string& id, Snapshot snapshot, Quota::Share place,
                       const SnapshotUser& user);

  // `user` may be null.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Use(const std::string& id,
                                                      const SnapshotUser& user);
  absl::Status Describe(v1::ListSnapshotsResponse* out) const;
  absl::Status Delete(const std::string& id);

  // Deletes those that have been out of use for that long.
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

  absl::Status Put(const std::string& id, Snapshot snapshot, Quota::Share place,
                   const SnapshotUser& user, bool restored);
  absl::Status RemoveFile(const std::string& id) const;

  const HostServices& services_;
  const std::atomic<bool>& open_;
  std::mutex mutex_;  // The saver learns of each one before anything can take it.
  Registry<Kept> kept_;
};

}  // namespace rodasolo
