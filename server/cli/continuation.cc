#include "cli/continuation.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "cli/csv_file.h"
#include "contact/status.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/saved/snapshot.h"

namespace rodasolo::cli {
namespace {

bool HasBytes(const std::string& path) {
  std::error_code error;
  return path != "-" && std::filesystem::file_size(path, error) > 0 && !error;
}

absl::StatusOr<Continuation> Found(std::optional<uint64_t> kept_bytes, uint64_t last_step,
                                   uint64_t step) {
  if (kept_bytes) return Continuation{*kept_bytes, last_step};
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
  const v1::Vec3& at = state.rovers(0).chassis().position();
  const std::string position =
      absl::StrCat(",", CsvNumber(at.x()), ",", CsvNumber(at.y()), ",", CsvNumber(at.z()), ",");

  std::ifstream file(path, std::ios::binary);
  std::string row;
  std::getline(file, row);
  const uint64_t header = row.size() + 1;
  std::optional<uint64_t> kept_bytes;
  uint64_t last_step = 0;
  // A last row that was cut short is not read.
  for (uint64_t offset = header; std::getline(file, row).good(); offset += row.size() + 1) {
    uint64_t step = 0;
    if (std::from_chars(row.data(), row.data() + row.size(), step).ec != std::errc()) continue;
    last_step = std::max(last_step, step);
    if (!kept_bytes && step == state.step() && absl::StrContains(row, position)) {
      kept_bytes = offset == header ? 0 : offset;
    }
  }
  return Found(kept_bytes, last_step, state.step());
}

absl::StatusOr<Continuation> FindRecordingContinuation(const std::string& path,
                                                       const Simulation& simulation) {
  if (!HasBytes(path)) return Continuation{};
  RODASOLO_ASSIGN_OR_RETURN(ByteSource source, ReadFromFile(path));
  FrameReader frames(std::move(source));
  RODASOLO_RETURN_IF_ERROR(ReadSnapshot(frames, FileKind::kRecording).status());

  std::optional<uint64_t> kept_bytes;
  uint64_t last_step = 0;
  // A power cut may have damaged what was written after the checkpoint, which is not needed.
  for (v1::RecordingEntry entry; frames.Read(&entry).value_or(false);) {
    last_step = std::max(last_step, entry.steps_done());
    if (!kept_bytes && entry.steps_done() == simulation.step() &&
        entry.state_hash() == simulation.StateHash()) {
      kept_bytes = entry.has_start() ? 0 : frames.offset();
    }
  }
  return Found(kept_bytes, last_step, simulation.step());
}

}  // namespace rodasolo::cli
