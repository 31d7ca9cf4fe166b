#include "service/simulation/batch_handlers.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/machine.h"
#include "base/thread_pool.h"
#include "sim/commands/command_arrays.h"

namespace rodasolo {
namespace {

// Lets all the pool's threads poll for cancellation, but rate-limits the underlying check.
class SharedCancellation {
 public:
  explicit SharedCancellation(const Call& call) : call_(call) {}

  bool operator()() {
    constexpr double kPollInterval = 2e-3;  // Seconds.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock.owns_lock() && !cancelled_ && SecondsSince(polled_at_) >= kPollInterval) {
      cancelled_ = call_.cancelled();
      polled_at_ = WallClock::now();
    }
    return cancelled_;
  }

  bool seen() const { return cancelled_; }

 private:
  const Call& call_;
  std::mutex mutex_;
  WallClock::time_point polled_at_ = WallClock::now();
  std::atomic<bool> cancelled_ = false;
};

absl::Status CheckBatch(const v1::StepBatchRequest& request, const Limits& limits) {
  const int count = request.simulations_size();
  if (std::cmp_greater(count, limits.settings().simulations)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the call names ", count, " simulations, and this server has room for ",
                     limits.settings().simulations,
                     "; name fewer, or start it with a higher --max-simulations"));
  }
  std::vector<std::string_view> ids(request.simulations().begin(), request.simulations().end());
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) {
    return InvalidField("simulations", " has \"", std::string(*twice), "\" twice; name each once");
  }
  if (request.steps_size() > 1 && request.steps_size() != count) {
    return InvalidField("steps", " has ", request.steps_size(),
                        " numbers; give one, or one for each of the ", count, " simulations");
  }
  for (const uint32_t steps : request.steps()) RODASOLO_RETURN_IF_ERROR(limits.CheckSteps(steps));
  for (const uint32_t index : request.resets()) {
    if (std::cmp_less(index, count)) continue;
    return InvalidField("resets", " has ", index, "; each must be the index of one of the ", count,
                        " simulations");
  }
  constexpr size_t kMaxIdBytes = 256;  // Each simulation keeps a copy.
  if (request.request_id().size() > kMaxIdBytes) {
    return InvalidField("request_id", " has ", request.request_id().size(), " bytes; it may have ",
                        kMaxIdBytes);
  }
  return absl::OkStatus();
}

absl::Status CheckReplyFits(const Readings& readings, const Limits& limits) {
  if (readings.bytes() <= limits.settings().message_mb * kMebibyte) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the readings have ", readings.bytes(), " bytes, and this server sends at most ",
      limits.settings().message_mb, " MiB; read less, or start it with a higher --max-message-mb"));
}

uint32_t StepsOf(const v1::StepBatchRequest& request, size_t index) {
  if (request.steps().empty()) return 1;
  return request.steps(request.steps_size() == 1 ? 0 : static_cast<int>(index));
}

void ListFailures(const std::vector<BatchOutcome>& outcomes, v1::StepBatchResponse* response) {
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const auto& [status, steps_done] = outcomes[i];
    if (status.ok()) continue;
    v1::BatchFailure* failure = response->add_failures();
    failure->set_index(static_cast<uint32_t>(i));
    StatusToProto(status, failure->mutable_status());
    failure->set_steps_done(steps_done);
  }
}

}  // namespace

absl::Status BatchHandlers::StepBatch(Call& call, const v1::StepBatchRequest& request,
                                      v1::StepBatchResponse* response) {
  const Limits& limits = simulations_.services().limits;
  RODASOLO_RETURN_IF_ERROR(CheckBatch(request, limits));
  const size_t count = request.simulations_size();
  RODASOLO_ASSIGN_OR_RETURN(const auto commands, CommandArrays::Open(request.commands(), count));

  // Holding them all from the start keeps the later ones from expiring during the call.
  std::vector<SimulationDirectory::Hosted> hosted(count);
  std::vector<const Scene*> scenes(count);
  std::vector<BatchOutcome> outcomes(count);
  for (size_t i = 0; i < count; ++i) {
    auto found = simulations_.Find(request.simulations(static_cast<int>(i)));
    outcomes[i].status = found.status();
    if (!found.ok()) continue;
    hosted[i] = *std::move(found);
    scenes[i] = &hosted[i]->scene();
  }
  // If all are unavailable, as when the server is starting or stopping, the caller should retry.
  const auto is_unavailable = [](const BatchOutcome& each) {
    return absl::IsUnavailable(each.status);
  };
  if (count > 0 && std::ranges::all_of(outcomes, is_unavailable)) return outcomes.front().status;

  RODASOLO_ASSIGN_OR_RETURN(Readings readings, Readings::Plan(request.readings(), scenes));
  RODASOLO_RETURN_IF_ERROR(CheckReplyFits(readings, limits));
  readings.Allocate(response->mutable_readings());
  std::vector<bool> resets(count);
  for (const uint32_t index : request.resets()) resets[index] = true;

  SharedCancellation cancellation(call);
  const Call shared{.cancelled = std::ref(cancellation)};
  ThreadPool(ComputeThreads(), ThreadPool::Tasks::kMayWait)
      .ForEach(static_cast<int>(count), [&](size_t i) {
        if (hosted[i] == nullptr || cancellation()) return;
        outcomes[i].status = CatchExceptions([&] {
          outcomes[i] = hosted[i]->StepInBatch(
              shared, {request.request_id(), resets[i], commands.For(i, *scenes[i]),
                       StepsOf(request, i), readings, i});
          return outcomes[i].status;
        });
      });
  if (cancellation.seen()) return CallCancelled();
  ListFailures(outcomes, response);
  return absl::OkStatus();
}

}  // namespace rodasolo
