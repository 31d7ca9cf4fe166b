// The bounds on what clients may ask of a server. Each refusal is RESOURCE_EXHAUSTED, and names the
// flag that raises the bound.
#pragma once

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "net/grpc/quota.h"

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

// Any thread may call it.
class Limits {
 public:
  explicit Limits(const LimitSettings& settings);

  // A solver's: they refuse no simulation, wheel, terrain or memory.
  static Limits& None();
  // Those of a solver's port, which takes any message that a server may send and that fits in
  // memory.
  static Limits& OfSolverPorts();

  const LimitSettings& settings() const { return settings_; }

  // A place for one more, if the memory allows it too.
  absl::StatusOr<Quota::Share> AdmitSimulation();
  absl::StatusOr<Quota::Share> AdmitSnapshot();
  absl::StatusOr<Quota::Share> AdmitWatcher() { return watchers_.Take(); }
  absl::StatusOr<Quota::Share> AdmitUploaded(uint64_t bytes) { return uploaded_.Take(bytes); }

  absl::Status CheckSteps(uint64_t steps) const;
  absl::Status CheckMemory(uint64_t more_bytes = 0) const { return CheckMemory(more_bytes, 0); }
  // These two continue a sentence that names what has them.
  absl::Status CheckWheels(uint64_t count) const;
  absl::Status CheckTerrainNodes(uint64_t count) const;

  // Ruts grow as rovers drive, so they stop well past the budget, before the process is killed.
  // The check is cheap enough for every step, and tells what the last measurement found.
  void MeasureMemory();
  absl::Status CheckRoomForRuts() const;

  uint64_t simulations() const { return simulations_.used(); }
  uint64_t snapshots() const { return snapshots_.used(); }
  uint64_t watchers() const { return watchers_.used(); }
  uint64_t uploaded_bytes() const { return uploaded_.used(); }

 private:
  friend class MemoryClaim;

  absl::Status CheckMemory(uint64_t more_bytes, uint64_t own_claim) const;

  const LimitSettings settings_;
  Quota simulations_;
  Quota snapshots_;
  Quota watchers_;
  Quota uploaded_;
  std::atomic<bool> far_over_budget_ = false;
  std::atomic<uint64_t> claimed_ = 0;  // Bytes.
};

// Memory that one call is about to take. It counts against other calls for as long as this lives,
// so that many cannot pass the same check at once.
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
