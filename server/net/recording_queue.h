#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/disk.h"
#include "net/grpc/call.h"

namespace rodasolo {

// What all the recordings of a server share.
struct RecordingLimits {
  double stall_timeout = 20;  // s for which a reader may take nothing while it is behind.
  // Bytes. A reader is behind when it has more than this to read, and lock-step then waits.
  size_t window = size_t{1} << 20;
  // The wall clock does not wait, so its readers may fall further behind: each, and all together.
  // When the total is passed, those with more than an equal share of it are given up.
  size_t max_backlog = size_t{64} << 20;
  size_t max_total_backlog = size_t{256} << 20;

  std::atomic<size_t> total_backlog = 0;
  std::atomic<size_t> queues = 0;
};

// Carries a recording's bytes from its simulation to its reader. Any thread may call it.
class RecordingQueue {
 public:
  explicit RecordingQueue(RecordingLimits& limits) : limits_(limits) { ++limits_.queues; }
  ~RecordingQueue();

  // A RecordingSink. It never waits, so the simulation must ask IsBehind before it makes more.
  bool Add(std::string_view bytes, bool last);

  // Whether lock-step should wait for the reader. It gives up one that has stalled, and if the
  // simulation is `paced`, one that is too far behind; the error, which comes once, says so.
  absl::StatusOr<bool> IsBehind(bool paced);
  // Waits up to kCancelPoll for the reader to catch up.
  void AwaitReader();

  // Writes bytes that come before the queue's own, and times the reader on them too.
  absl::Status Send(std::string_view bytes, const ByteSink& write);
  // Passes the queue's bytes on as they come, until the last, or until it is abandoned.
  absl::Status Drain(const Call& call, const ByteSink& write);

  // Drops the bytes that wait, and takes no more.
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

}  // namespace rodasolo
