// How a SimulationHost's simulations come and go.
#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "net/simulation_host.h"
#include "net/state_saver.h"

namespace rodasolo {
namespace {

// Side by side, since each tear-down may wait on a solver that hangs.
void CloseEach(size_t count, absl::FunctionRef<void(int)> close) {
  constexpr int kMaxClosers = 256;
  ThreadPool(kMaxClosers, ThreadPool::Tasks::kMayWait).ForEach(static_cast<int>(count), close);
}

}  // namespace

absl::StatusOr<Posting> SimulationHost::Adopt(Arrival arrival) {
  const std::string& id = arrival.id;
  StateNote& note = arrival.note;
  const auto hosted = std::make_shared<HostedSimulation>(
      std::move(arrival.simulation), id, note.name, services_, std::move(arrival.snapshot_user));
  RODASOLO_ASSIGN_OR_RETURN(Posting start, hosted->SetPacing(Call{}, note.pacing));
  std::unique_lock lock(mutex_);
  const bool lasting = note.origin.has_value();
  absl::Status status =
      arrival.awaited && expected_.erase(id) == 0
          ? absl::NotFoundError("it has been deleted")
          : simulations_.Put(id, hosted, std::move(arrival.place), lasting).status();
  if (status.ok() && services_.saver != nullptr) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    if (!arrival.restored) {
      note.created = std::max<int64_t>(last_created_ + 1, now / std::chrono::microseconds(1));
    }
    last_created_ = std::max(last_created_, note.created);
    services_.saver->AddSimulation(id, hosted, note, arrival.restored);
  }
  lock.unlock();
  if (!status.ok()) {
    hosted->Close(status);
    return status;
  }
  if (!arrival.restored) {
    services_.log({LogLevel::kInfo, "created", id,
                   absl::StrCat(id, " is created, on soil ", start->info().soil())});
  }
  return start;
}

void SimulationHost::Expect(const std::string& id, const absl::Status& meanwhile) {
  const std::lock_guard lock(mutex_);
  expected_[id] = meanwhile;
}

bool SimulationHost::StillExpect(const std::string& id, const absl::Status& meanwhile) {
  const std::lock_guard lock(mutex_);
  const auto found = expected_.find(id);
  if (found == expected_.end()) return false;
  found->second = meanwhile;
  return true;
}

absl::StatusOr<SimulationHost::Hosted> SimulationHost::Find(const std::string& id) {
  absl::StatusOr<Hosted> hosted = simulations_.Use(id);
  if (!absl::IsNotFound(hosted.status())) return hosted;
  const std::lock_guard lock(mutex_);
  if (!open_) return Starting();
  const auto expected = expected_.find(id);
  if (expected != expected_.end()) return expected->second;
  return simulations_.Use(id);  // It may have just arrived.
}

absl::Status SimulationHost::DeleteSimulation(Call& /*call*/,
                                              const v1::DeleteSimulationRequest& request,
                                              v1::DeleteSimulationResponse* /*response*/) {
  if (!open_) return Starting();
  const std::string& id = request.simulation();
  Hosted hosted;
  {
    const std::lock_guard lock(mutex_);
    if (expected_.erase(id) == 0) {
      RODASOLO_ASSIGN_OR_RETURN(hosted, simulations_.Take(id));
    }
  }
  absl::Status status = End(id, hosted);
  services_.log({LogLevel::kInfo, "deleted", id, id + " is deleted"});
  return status;
}

absl::Status SimulationHost::End(const std::string& id, const Hosted& hosted) const {
  absl::Status removed;
  if (services_.saver != nullptr)
    removed = services_.saver->Remove(StateFolder::Kind::kSimulation, id);
  if (hosted) hosted->Close(absl::NotFoundError(absl::StrCat("simulation ", id, " was deleted")));
  return removed;
}

std::vector<Expired> SimulationHost::ExpireSimulations(double seconds) {
  std::unique_lock lock(mutex_);
  const auto idle = simulations_.TakeIdle(seconds, &HostedSimulation::ClockIsRunning);
  lock.unlock();
  std::vector<Expired> expired(idle.size());
  CloseEach(idle.size(), [&](size_t i) {
    expired[i] = {idle[i].id, idle[i].thing->board().Info().name()};
    End(idle[i].id, idle[i].thing).IgnoreError();  // The saver has logged it.
  });
  return expired;
}

absl::Status SimulationHost::StopAndSave() {
  {
    const std::lock_guard lock(mutex_);
    if (simulations_.closed()) return absl::OkStatus();
    stopped_ = simulations_.Close();
  }
  snapshots_.Close();
  for (const auto& [id, hosted] : stopped_) hosted->RefuseCalls(ShuttingDown());
  return services_.saver == nullptr ? absl::OkStatus() : services_.saver->SaveAtStop();
}

absl::Status SimulationHost::ShutDown() {
  absl::Status saved = StopAndSave();
  const auto all = std::exchange(stopped_, {});
  CloseEach(all.size(), [&](size_t i) { all[i].thing->Close(ShuttingDown()); });
  return saved;
}

}  // namespace rodasolo
