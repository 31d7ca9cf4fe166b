#include "service/saving/snapshot_store.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "service/saving/state_saver.h"

namespace rodasolo {
namespace {

v1::SnapshotInfo InfoOf(const std::string& id, const Snapshot& snapshot) {
  v1::SnapshotInfo info;
  info.set_snapshot(id);
  info.set_name(snapshot.header.name());
  info.set_step(snapshot.state.step());
  info.set_soil(snapshot.soil.traits().name());
  for (const v1::Rover& rover : snapshot.scenario->rovers()) info.add_rovers(rover.name());
  return info;
}

absl::Status NoSuchSnapshot(const std::string& id) {
  return absl::NotFoundError(
      absl::StrCat("no snapshot has the id \"", id, "\"; use the one that TakeSnapshot or ",
                   "UploadSnapshot gave (ListSnapshots shows those that exist)"));
}

}  // namespace

void SnapshotStore::Kept::AddUser(const SnapshotUser& user) {
  if (user == nullptr) return;
  const std::lock_guard lock(mutex);
  if (!users.insert(user).second) return;
  std::erase_if(users, [](const auto& each) { return each.expired(); });
}

bool SnapshotStore::Kept::HasUser() {
  const std::lock_guard lock(mutex);
  return std::ranges::any_of(users, [](const auto& each) { return !each.expired(); });
}

SnapshotStore::SnapshotStore(const HostServices& services, const std::atomic<bool>& open)
    : services_(services), open_(open), kept_(NoSuchSnapshot) {}

absl::StatusOr<Quota::Permit> SnapshotStore::Admit() const {
  return WithAdvice(services_.limits.AdmitSnapshot(),
                    [this] { return kept_.LongestUnused("DeleteSnapshot"); });
}

absl::Status SnapshotStore::Add(Snapshot snapshot, Quota::Permit permit, const SnapshotUser& user,
                                v1::SnapshotInfo* out) {
  *out = InfoOf(RandomId("snap-"), snapshot);
  return Put(out->snapshot(), std::move(snapshot), std::move(permit), user, /*restored=*/false);
}

absl::Status SnapshotStore::Put(const std::string& id, Snapshot snapshot, Quota::Permit permit,
                                const SnapshotUser& user, bool restored) {
  const auto kept = std::make_shared<Kept>();
  kept->snapshot = std::make_shared<const Snapshot>(std::move(snapshot));
  kept->AddUser(user);
  const std::lock_guard lock(mutex_);
  RODASOLO_RETURN_IF_ERROR(kept_.Put(id, kept, std::move(permit)).status());
  if (services_.saver != nullptr) services_.saver->AddSnapshot(id, kept->snapshot, restored);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Snapshot>> SnapshotStore::Use(const std::string& id,
                                                                   const SnapshotUser& user) {
  const bool open = open_;
  const absl::StatusOr<std::shared_ptr<Kept>> kept = kept_.Use(id);
  if (!kept.ok()) return open ? kept.status() : Starting();
  (*kept)->AddUser(user);
  return std::shared_ptr<const Snapshot>(*kept, (*kept)->snapshot.get());
}

absl::Status SnapshotStore::Describe(v1::ListSnapshotsResponse* out) const {
  if (!open_) return Starting();
  RODASOLO_ASSIGN_OR_RETURN(const auto all, kept_.List());
  for (const auto& [id, kept] : all) *out->add_snapshots() = InfoOf(id, *kept->snapshot);
  return absl::OkStatus();
}

absl::Status SnapshotStore::Delete(const std::string& id) {
  if (!open_) return Starting();
  std::unique_lock lock(mutex_);
  RODASOLO_ASSIGN_OR_RETURN(const std::shared_ptr<Kept> taken, kept_.Remove(id));
  lock.unlock();
  return RemoveFile(id);
}

std::vector<Expired> SnapshotStore::Expire(double seconds) {
  std::unique_lock lock(mutex_);
  const auto idle = kept_.RemoveIdle(seconds, &Kept::HasUser);
  lock.unlock();
  std::vector<Expired> expired;
  expired.reserve(idle.size());
  for (const auto& [id, kept] : idle) {
    RemoveFile(id).IgnoreError();  // The saver has logged it.
    expired.push_back({id, kept->snapshot->header.name()});
  }
  return expired;
}

absl::Status SnapshotStore::RemoveFile(const std::string& id) const {
  if (services_.saver == nullptr) return absl::OkStatus();
  return services_.saver->Remove(StateFolder::Kind::kSnapshot, id);
}

void SnapshotStore::Close() {
  const std::lock_guard lock(mutex_);
  kept_.Close();
}

}  // namespace rodasolo
