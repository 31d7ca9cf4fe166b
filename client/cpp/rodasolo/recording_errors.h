#pragma once

#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/status.h"

namespace rodasolo {

// Passes a recording's failure to the next call on its simulation, so that a long run does not go
// on unrecorded. Thread-safe.
class RecordingErrors {
 public:
  // Call it before a recording of the simulation starts.
  void Register(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    ++errors_[simulation].recordings;
  }

  void Report(const std::string& simulation, const absl::Status& failure) {
    const std::lock_guard lock(mutex_);
    Entry& entry = errors_[simulation];
    entry.failure.Update(failure);
    entry.stop.request_stop();
  }

  // Once the recording's owner has seen `outcome`, no other call needs to report it.
  void Unregister(const std::string& simulation, const absl::Status& outcome) {
    const std::lock_guard lock(mutex_);
    Entry& entry = errors_[simulation];
    if (!outcome.ok() && entry.failure == outcome) entry = {.recordings = entry.recordings};
    if (--entry.recordings == 0) errors_.erase(simulation);
  }

  // A stop is requested on the token when a recording of that simulation fails.
  std::stop_token Token(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    const auto found = errors_.find(simulation);
    return found == errors_.end() ? std::stop_token() : found->second.stop.get_token();
  }

  // Returns each failure only once.
  absl::Status Take(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    const auto found = errors_.find(simulation);
    if (found == errors_.end() || found->second.failure.ok()) return absl::OkStatus();
    Entry& entry = found->second;
    return std::exchange(entry, {.recordings = entry.recordings}).failure;
  }

 private:
  struct Entry {
    int recordings = 0;
    absl::Status failure;
    std::stop_source stop;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> errors_;
};

}  // namespace rodasolo
