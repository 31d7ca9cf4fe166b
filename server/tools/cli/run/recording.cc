#include "tools/cli/run/recording.h"

#include <utility>

#include "base/error.h"
#include "io/snapshot/snapshot.h"

namespace rodasolo::cli {

absl::Status RunRecording::Begin(const std::string& path, uint64_t kept_bytes) {
  if (path.empty()) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(file_, GrowingFile::Create(path, kept_bytes));
  const ByteSink write = [this](std::string_view bytes) { return file_->Write(bytes); };
  if (kept_bytes == 0) {
    RODASOLO_RETURN_IF_ERROR(
        WriteSnapshot(simulation_.RecordingStart(), FileKind::kRecording, write));
  }
  // The sink's first bytes are the `start` entry, which a file that is continued has already.
  simulation_.StartRecording(
      "file", [this, write, skip = kept_bytes > 0](std::string_view bytes, bool /*last*/) mutable {
        if (!std::exchange(skip, false)) status_ = write(bytes);
        return status_.ok();
      });
  return status_;
}

absl::Status RunRecording::End() {
  if (!file_) return absl::OkStatus();
  simulation_.StopRecordings();
  status_.Update(file_->Close());
  return status_;
}

}  // namespace rodasolo::cli
