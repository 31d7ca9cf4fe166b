#include "tools/cli/run/continuation.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <utility>

#include "absl/strings/match.h"
#include "base/error.h"
#include "io/snapshot/snapshot.h"
#include "io/table/csv_writer.h"
#include "rodasolo/v1/recording.pb.h"

namespace rodasolo::cli {
namespace {

bool HasBytes(const std::string& path) {
  std::error_code error;
  return path != "-" && std::filesystem::file_size(path, error) > 0 && !error;
}

// A solver may have moved to another address.
bool IsSameSoil(const v1::Soil& a, const v1::Soil& b) {
  return (a.has_remote() && b.has_remote()) ||
         google::protobuf::util::MessageDifferencer::Equals(a, b);
}

absl::Status CannotContinue(uint64_t last_step, uint64_t step) {
  if (last_step > 0 && last_step < step) {
    return Invalid("ends at step ", last_step, ", before the snapshot's step ", step);
  }
  return Invalid("is not of the run that made the snapshot");
}

}  // namespace

absl::StatusOr<Continuation> FindCsvContinuation(const std::string& path,
                                                 const Simulation& simulation) {
  if (!HasBytes(path)) return Continuation{};
  v1::SimulationState state;
  simulation.ReadState(&state);
  const auto is_row_of = [&state](int rover, const std::string& row) {
    const v1::Vec3& at = state.rovers(rover).chassis().position();
    return absl::StrContains(
        row, absl::StrCat(",", ShortestDecimal(at.x()), ",", ShortestDecimal(at.y()), ",",
                          ShortestDecimal(at.z()), ","));
  };

  std::ifstream file(path, std::ios::binary);
  std::string row;
  std::getline(file, row);
  const uint64_t header = row.size() + 1;
  uint64_t kept_bytes = 0;
  uint64_t last_step = 0;
  int rows = 0;  // Of the current step.
  int same_rows = 0;
  // A last row that was cut short is not read.
  for (uint64_t offset = header; std::getline(file, row).good(); offset += row.size() + 1) {
    uint64_t step = 0;
    if (std::from_chars(row.data(), row.data() + row.size(), step).ec != std::errc()) continue;
    last_step = std::max(last_step, step);
    if (step != state.step()) continue;
    if (rows == 0) kept_bytes = offset == header ? 0 : offset;
    if (rows < state.rovers_size() && is_row_of(rows, row)) ++same_rows;
    ++rows;
  }
  if (rows == state.rovers_size() && same_rows == rows) return Continuation{kept_bytes, last_step};
  return CannotContinue(last_step, state.step());
}

absl::StatusOr<Continuation> FindRecordingContinuation(const std::string& path,
                                                       Simulation& simulation) {
  if (!HasBytes(path)) return Continuation{};
  RODASOLO_ASSIGN_OR_RETURN(ByteSource source, ReadFromFile(path));
  FrameReader frames(std::move(source), ResourceLimits::Unlimited());
  RODASOLO_ASSIGN_OR_RETURN(const Snapshot start, ReadSnapshot(frames, FileKind::kRecording));
  const Snapshot now = simulation.RecordingStart();
  if (!simulation.CheckSameScenario(start).ok() ||
      !IsSameSoil(start.soil.soil(), now.soil.soil())) {
    return Invalid("is of another scenario than the snapshot");
  }

  uint64_t kept_bytes = 0;
  bool found = false;
  uint64_t last_step = 0;
  // A power cut may have damaged what was written after the checkpoint, which is not needed.
  for (v1::RecordingEntry entry; frames.Read(&entry).value_or(false);) {
    last_step = std::max(last_step, entry.steps_done());
    // A failed step is kept only if the snapshot was taken after that failure.
    const bool wanted = !found || (now.state.has_interruption() && entry.step().has_failure());
    if (wanted && entry.steps_done() == simulation.step() &&
        entry.state_hash() == simulation.StateHash()) {
      found = true;
      kept_bytes = entry.has_start() ? 0 : frames.offset();
    }
  }
  if (found) return Continuation{kept_bytes, last_step};
  return CannotContinue(last_step, simulation.step());
}

}  // namespace rodasolo::cli
