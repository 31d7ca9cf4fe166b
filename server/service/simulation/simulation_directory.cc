#include "service/simulation/simulation_directory.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "service/saving/state_saver.h"

namespace rodasolo {
namespace {

// In parallel, since each tear-down may wait on a hung solver.
void CloseEach(size_t count, absl::FunctionRef<void(int)> close) {
  constexpr int kMaxClosers = 256;
  ThreadPool(kMaxClosers, ThreadPool::Tasks::kMayWait).ForEach(static_cast<int>(count), close);
}

absl::Status NoSuchSimulation(const std::string& id) {
  return absl::NotFoundError(absl::StrCat(
      "no simulation has the id \"", id,
      "\"; use the one that CreateSimulation gave (ListSimulations shows those that exist)"));
}

}  // namespace

absl::Status CheckLabel(const std::string& name) {
  constexpr size_t kMaxBytes = 1000;  // Every list and every state repeats it.
  if (name.size() <= kMaxBytes) return absl::OkStatus();
  return InvalidField("name", " has ", name.size(), " bytes; it must have at most ", kMaxBytes);
}

SimulationDirectory::SimulationDirectory(const HostServices& services)
    : services_(services), snapshots_(services, open_), simulations_(NoSuchSimulation) {}

absl::StatusOr<PublishedState> SimulationDirectory::Add(NewSimulation incoming) {
  const std::string& id = incoming.id;
  StateNote& note = incoming.note;
  const auto hosted = std::make_shared<HostedSimulation>(
      std::move(incoming.simulation), id, note.name, services_, std::move(incoming.snapshot_user));
  RODASOLO_ASSIGN_OR_RETURN(PublishedState start, hosted->SetPacing(Call{}, note.pacing));
  std::unique_lock lock(mutex_);
  const bool pinned = note.origin.has_value();
  absl::Status status =
      incoming.expected && expected_.erase(id) == 0
          ? absl::NotFoundError("it has been deleted")
          : simulations_.Put(id, hosted, std::move(incoming.permit), pinned).status();
  if (status.ok() && services_.saver != nullptr) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    if (!incoming.restored) {
      note.created = std::max<int64_t>(last_created_ + 1, now / std::chrono::microseconds(1));
    }
    last_created_ = std::max(last_created_, note.created);
    services_.saver->AddSimulation(id, hosted, note, incoming.restored);
  }
  lock.unlock();
  if (!status.ok()) {
    hosted->Close(status);
    return status;
  }
  if (!incoming.restored) {
    services_.log({LogLevel::kInfo, "created", id,
                   absl::StrCat(id, " is created, on soil ", start->info().soil())});
  }
  return start;
}

void SimulationDirectory::Expect(const std::string& id, const absl::Status& meanwhile) {
  const std::lock_guard lock(mutex_);
  expected_[id] = meanwhile;
}

bool SimulationDirectory::StillExpect(const std::string& id, const absl::Status& meanwhile) {
  const std::lock_guard lock(mutex_);
  const auto found = expected_.find(id);
  if (found == expected_.end()) return false;
  found->second = meanwhile;
  return true;
}

absl::StatusOr<SimulationDirectory::Hosted> SimulationDirectory::Find(const std::string& id) {
  absl::StatusOr<Hosted> hosted = simulations_.Use(id);
  if (!absl::IsNotFound(hosted.status())) return hosted;
  const std::lock_guard lock(mutex_);
  if (!open_) return Starting();
  const auto expected = expected_.find(id);
  if (expected != expected_.end()) return expected->second;
  return simulations_.Use(id);  // It may have just been added.
}

absl::Status SimulationDirectory::List(v1::ListSimulationsResponse* response) const {
  if (!open_) return Starting();
  RODASOLO_ASSIGN_OR_RETURN(const auto all, simulations_.List());
  for (const auto& [id, hosted] : all) *response->add_simulations() = hosted->publisher().Info();
  return absl::OkStatus();
}

absl::Status SimulationDirectory::Delete(const std::string& id) {
  if (!open_) return Starting();
  Hosted hosted;
  {
    const std::lock_guard lock(mutex_);
    if (expected_.erase(id) == 0) {
      RODASOLO_ASSIGN_OR_RETURN(hosted, simulations_.Remove(id));
    }
  }
  absl::Status status = End(id, hosted);
  services_.log({LogLevel::kInfo, "deleted", id, id + " is deleted"});
  return status;
}

absl::Status SimulationDirectory::End(const std::string& id, const Hosted& hosted) const {
  absl::Status removed;
  if (services_.saver != nullptr)
    removed = services_.saver->Remove(StateFolder::Kind::kSimulation, id);
  if (hosted) hosted->Close(absl::NotFoundError(absl::StrCat("simulation ", id, " was deleted")));
  return removed;
}

std::vector<Expired> SimulationDirectory::Expire(double seconds) {
  std::unique_lock lock(mutex_);
  const auto idle = simulations_.RemoveIdle(seconds, &HostedSimulation::ClockIsRunning);
  lock.unlock();
  std::vector<Expired> expired(idle.size());
  CloseEach(idle.size(), [&](size_t i) {
    expired[i] = {idle[i].id, idle[i].object->publisher().Info().name()};
    End(idle[i].id, idle[i].object).IgnoreError();  // The saver has logged it.
  });
  return expired;
}

absl::Status SimulationDirectory::StopAndSave() {
  {
    const std::lock_guard lock(mutex_);
    if (simulations_.closed()) return absl::OkStatus();
    stopped_ = simulations_.Close();
  }
  snapshots_.Close();
  for (const auto& [id, hosted] : stopped_) hosted->RefuseCalls(ShuttingDown());
  return services_.saver == nullptr ? absl::OkStatus() : services_.saver->SaveAtStop();
}

absl::Status SimulationDirectory::ShutDown() {
  absl::Status saved = StopAndSave();
  const auto all = std::exchange(stopped_, {});
  CloseEach(all.size(), [&](size_t i) { all[i].object->Close(ShuttingDown()); });
  return saved;
}

}  // namespace rodasolo
