#pragma once

#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/status.h"

namespace rodasolo {

// Passes a recording's failure to the next call on its simulation, so that a long run does not go
// on unrecorded. Any thread may call it.
class RecordingAlarms {
 public:
  // Before the simulation's recording starts.
  void Arm(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    ++alarms_[simulation].recordings;
  }

  void Raise(const std::string& simulation, const absl::Status& failure) {
    const std::lock_guard lock(mutex_);
    Alarm& alarm = alarms_[simulation];
    alarm.failure.Update(failure);
    alarm.raised.request_stop();
  }

  // Once the recording's owner has its `outcome`, no call needs to be told of it.
  void Disarm(const std::string& simulation, const absl::Status& outcome) {
    const std::lock_guard lock(mutex_);
    Alarm& alarm = alarms_[simulation];
    if (!outcome.ok() && alarm.failure == outcome) alarm = {.recordings = alarm.recordings};
    if (--alarm.recordings == 0) alarms_.erase(simulation);
  }

  // Its stop is requested when a recording of that simulation fails.
  std::stop_token Token(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    const auto found = alarms_.find(simulation);
    return found == alarms_.end() ? std::stop_token() : found->second.raised.get_token();
  }

  // Gives a failure once.
  absl::Status Take(const std::string& simulation) {
    const std::lock_guard lock(mutex_);
    const auto found = alarms_.find(simulation);
    if (found == alarms_.end() || found->second.failure.ok()) return absl::OkStatus();
    Alarm& alarm = found->second;
    return std::exchange(alarm, {.recordings = alarm.recordings}).failure;
  }

 private:
  struct Alarm {
    int recordings = 0;
    absl::Status failure;
    std::stop_source raised;
  };

  std::mutex mutex_;
  std::map<std::string, Alarm> alarms_;
};

}  // namespace rodasolo
