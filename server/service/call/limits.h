// Limits on what clients may ask of a server. Each error is RESOURCE_EXHAUSTED, and names the flag
// that raises the limit.
#pragma once

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "service/call/quota.h"

namespace rodasolo {

inline constexpr uint64_t kMebibyte = uint64_t{1} << 20;

// docs/security.md describes each.
struct LimitSettings {
  uint64_t message_mb = 64;
  uint64_t connections = 4096;
  uint64_t calls = 1024;
  uint64_t simulations = 4096;
  uint64_t snapshots = 1024;
  uint64_t watchers = 256;
  uint64_t wheels = 100'000;
  uint64_t terrain_nodes = 70'000'000;
  uint64_t steps = 10'000'000;
  uint64_t upload_mb = 4096;
  uint64_t memory_mb = 0;  // 0: most of what the cgroup or the machine has.

  int message_bytes() const { return static_cast<int>(message_mb * kMebibyte); }
};

// Thread-safe.
class Limits {
 public:
  explicit Limits(const LimitSettings& settings);

  // For a solver: no limit on simulations, wheels, terrain or memory.
  static Limits& None();
  // For a solver's port, which accepts any message that a server may send, if it fits in memory.
  static Limits& OfSolverPorts();

  const LimitSettings& settings() const { return settings_; }

  // Each returns a permit for one more. The first two also check the memory.
  absl::StatusOr<Quota::Permit> AdmitSimulation();
  absl::StatusOr<Quota::Permit> AdmitSnapshot();
  absl::StatusOr<Quota::Permit> AdmitWatcher() { return watchers_.Acquire(); }
  absl::StatusOr<Quota::Permit> AdmitUploaded(uint64_t bytes) { return uploaded_.Acquire(bytes); }

  absl::Status CheckSteps(uint64_t steps) const;
  absl::Status CheckMemory(uint64_t more_bytes = 0, uint64_t own_claim = 0) const;
  // These three continue a sentence that names what has them.
  absl::Status CheckWheels(uint64_t count) const;
  absl::Status CheckBodies(uint64_t count) const;  // For a soil; as many as there may be wheels.
  absl::Status CheckTerrainNodes(uint64_t count) const;

  // Ruts grow as rovers drive, so stepping stops well past the budget, before the process is
  // killed. CheckRoomForRuts only reads the last measurement, so it is cheap enough for every step.
  void MeasureMemory();
  absl::Status CheckRoomForRuts() const;

  uint64_t simulations() const { return simulations_.used(); }
  uint64_t snapshots() const { return snapshots_.used(); }
  uint64_t watchers() const { return watchers_.used(); }
  uint64_t uploaded_bytes() const { return uploaded_.used(); }

 private:
  friend class MemoryClaim;

  const LimitSettings settings_;
  Quota simulations_;
  Quota snapshots_;
  Quota watchers_;
  Quota uploaded_;
  std::atomic<bool> far_over_budget_ = false;
  std::atomic<uint64_t> claimed_ = 0;  // Bytes.
};

// Memory that one call is about to allocate. It counts against other calls while this lives, so
// that several cannot pass the same check at once.
class MemoryClaim {
 public:
  explicit MemoryClaim(Limits& limits) : limits_(limits) {}
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() { limits_.claimed_ -= bytes_; }

  absl::Status RaiseTo(uint64_t bytes);

 private:
  Limits& limits_;
  uint64_t bytes_ = 0;
};

}  // namespace rodasolo
