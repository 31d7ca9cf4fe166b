#include "service/call/limits.h"

#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/machine.h"
#include "service/call/call.h"

namespace rodasolo {
namespace {

constexpr double kBudgetShare = 0.8;  // Of the memory that the process may have.
constexpr double kRutsStopAt = 1.15;  // Times the budget.
constexpr uint64_t kNoLimit = uint64_t{1} << 40;

LimitSettings WithMemoryBudget(LimitSettings settings) {
  if (settings.memory_mb == 0) {
    settings.memory_mb =
        static_cast<uint64_t>(kBudgetShare * ReadMachineShare().memory) / kMebibyte;
  }
  return settings;
}

std::string Full(uint64_t limit, const char* what, const char* remedy, const char* flag) {
  return absl::StrCat("this server has room for ", limit, " ", what, "; ", remedy,
                      ", or start it with a higher ", flag);
}

absl::Status TooMany(uint64_t count, uint64_t limit, const char* what, const char* flag) {
  if (count <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("has ", count, " ", what, ", and this server takes at most ", limit,
                   "; use fewer, or start it with a higher ", flag));
}

// Freed memory may stay resident until it is returned to the system, so trim before refusing.
bool WouldExceed(double limit, uint64_t more_bytes) {
  if (ResidentBytes() + more_bytes <= limit) return false;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  return ResidentBytes() + more_bytes > limit;
}

absl::Status OutOfMemory(uint64_t budget_mb) {
  return absl::ResourceExhaustedError(
      Full(budget_mb, "MiB of memory", "delete a simulation or a snapshot", "--max-memory-mb"));
}

}  // namespace

Limits::Limits(const LimitSettings& settings)
    : settings_(WithMemoryBudget(settings)),
      simulations_(settings.simulations,
                   Full(settings.simulations, "simulations", "delete one", "--max-simulations")),
      snapshots_(settings.snapshots,
                 Full(settings.snapshots, "snapshots", "delete one", "--max-snapshots")),
      watchers_(settings.watchers,
                Full(settings.watchers, "watchers and recordings", "end one", "--max-watchers")),
      uploaded_(settings.upload_mb * kMebibyte,
                Full(settings.upload_mb, "MiB of uploads", "delete one", "--max-upload-mb")) {}

Limits& Limits::None() {
  // Never destroyed, since a solver with static lifetime may hold a permit.
  static auto& none = *new Limits({.simulations = kNoLimit,
                                   .wheels = kNoLimit,
                                   .terrain_nodes = kNoLimit,
                                   .memory_mb = kNoLimit});
  return none;
}

Limits& Limits::OfSolverPorts() {
  static auto& limits =
      *new Limits({.message_mb = kMaxMessageBytes / kMebibyte, .wheels = kNoLimit});
  return limits;
}

absl::StatusOr<Quota::Permit> Limits::AdmitSimulation() {
  RODASOLO_RETURN_IF_ERROR(CheckMemory());
  return simulations_.Acquire();
}

absl::StatusOr<Quota::Permit> Limits::AdmitSnapshot() {
  RODASOLO_RETURN_IF_ERROR(CheckMemory());
  return snapshots_.Acquire();
}

absl::Status Limits::CheckSteps(uint64_t steps) const {
  return Prefixed(TooMany(steps, settings_.steps, "steps", "--max-steps"), "the call ");
}

absl::Status Limits::CheckMemory(uint64_t more_bytes, uint64_t own_claim) const {
  return WouldExceed(settings_.memory_mb * kMebibyte, more_bytes + (claimed_ - own_claim))
             ? OutOfMemory(settings_.memory_mb)
             : absl::OkStatus();
}

absl::Status Limits::CheckWheels(uint64_t count) const {
  return TooMany(count, settings_.wheels, "wheels", "--max-wheels");
}

absl::Status Limits::CheckBodies(uint64_t count) const {
  return TooMany(count, settings_.wheels, "bodies", "--max-wheels");
}

absl::Status Limits::CheckTerrainNodes(uint64_t count) const {
  return TooMany(count, settings_.terrain_nodes, "nodes", "--max-terrain-nodes");
}

void Limits::MeasureMemory() {
  far_over_budget_ = WouldExceed(kRutsStopAt * settings_.memory_mb * kMebibyte, 0);
}

absl::Status Limits::CheckRoomForRuts() const {
  return far_over_budget_ ? OutOfMemory(settings_.memory_mb) : absl::OkStatus();
}

absl::Status MemoryClaim::RaiseTo(uint64_t bytes) {
  if (bytes < kMebibyte) return absl::OkStatus();  // Not worth a measurement.
  if (bytes > bytes_) limits_.claimed_ += bytes - std::exchange(bytes_, bytes);
  return limits_.CheckMemory(bytes, bytes_);
}

}  // namespace rodasolo
