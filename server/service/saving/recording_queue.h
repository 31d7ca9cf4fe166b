#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "base/disk.h"
#include "service/call/call.h"

namespace rodasolo {

// What all the recordings of a server share.
struct RecordingLimits {
  double stall_timeout = 20;  // Seconds for which a lagging reader may read nothing.
  // Bytes. A reader is behind when it has more than this to read, and lock-step then waits.
  size_t window = size_t{1} << 20;
  // A paced simulation does not wait, so its readers may fall further behind, each and in total.
  // When the total is exceeded, readers with more than an equal share of it are dropped.
  size_t max_backlog = size_t{64} << 20;
  size_t max_total_backlog = size_t{256} << 20;

  std::atomic<size_t> total_backlog = 0;
  std::atomic<size_t> queues = 0;
};

// Carries a recording's bytes from its simulation to its reader. Thread-safe.
class RecordingQueue {
 public:
  explicit RecordingQueue(RecordingLimits& limits) : limits_(limits) { ++limits_.queues; }
  ~RecordingQueue();

  // A RecordingSink. It never blocks, so the simulation must check IsBehind before it adds more.
  bool Add(std::string_view bytes, bool last);

  // Whether lock-step should wait for the reader. It abandons a reader that has stalled or, if the
  // simulation is `paced`, is too far behind, and returns that error once.
  absl::StatusOr<bool> IsBehind(bool paced);
  // Waits up to kCancelPoll for the reader to catch up.
  void AwaitReader();

  // Writes bytes that precede the queued ones, under the same stall timeout.
  absl::Status Send(std::string_view bytes, const ByteSink& write);
  // Writes the queued bytes as they arrive, until the last, or until the queue is abandoned.
  absl::Status Drain(const Call& call, const ByteSink& write);

  // Drops the queued bytes, and accepts no more.
  void Abandon(const absl::Status& why);
  bool ended() const;

 private:
  void AbandonLocked(const absl::Status& why);

  RecordingLimits& limits_;
  mutable std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable emptied_;
  std::deque<std::string> pieces_;
  size_t backlog_ = 0;  // Their bytes.
  std::optional<WallClock::time_point> writing_since_;
  bool ended_ = false;
  absl::Status failure_;
};

// The running recordings of one simulation. Not thread-safe.
class ActiveRecordings {
 public:
  bool empty() const { return queues_.empty(); }
  void Add(const std::string& id, std::shared_ptr<RecordingQueue> queue);

  // Returns one whose reader lock-step must wait for, or null. It drops those that have ended.
  RecordingQueue* FindLagging(
      bool paced,
      absl::FunctionRef<void(const std::string& id, const absl::Status& why)> on_abandoned);

 private:
  std::map<std::string, std::shared_ptr<RecordingQueue>> queues_;  // By id.
};

}  // namespace rodasolo
