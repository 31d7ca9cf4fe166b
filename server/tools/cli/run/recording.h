// The file of `rodasolo run --record`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/disk.h"
#include "sim/simulation.h"

namespace rodasolo::cli {

class RunRecording {
 public:
  explicit RunRecording(Simulation& simulation) : simulation_(simulation) {}
  RunRecording(const RunRecording&) = delete;
  RunRecording& operator=(const RunRecording&) = delete;
  ~RunRecording() { simulation_.StopRecordings(); }

  // An empty path records nothing. The kept bytes hold the run up to the current step.
  absl::Status Begin(const std::string& path, uint64_t kept_bytes);

  const absl::Status& status() const { return status_; }

  absl::Status Sync() { return file_ ? file_->Sync() : absl::OkStatus(); }
  absl::Status End();

 private:
  Simulation& simulation_;
  std::optional<GrowingFile> file_;
  absl::Status status_;
};

}  // namespace rodasolo::cli
