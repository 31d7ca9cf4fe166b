// Snapshots and recordings, as bytes in memory.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/error.h"
#include "io/snapshot/snapshot.h"
#include "sim/recording/replay.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {

inline ByteSource SourceOf(std::string bytes) {
  return [bytes = std::move(bytes)]() mutable { return std::exchange(bytes, {}); };
}

inline std::string BytesOf(const Snapshot& snapshot, FileKind kind = FileKind::kSnapshot) {
  std::string bytes;
  Must(WriteSnapshot(snapshot, kind, [&](std::string_view more) {
    bytes += more;
    return absl::OkStatus();
  }));
  return bytes;
}

inline absl::StatusOr<Snapshot> SnapshotOf(std::string bytes) {
  FrameReader frames(SourceOf(std::move(bytes)), kNoLimits);
  return ReadSnapshot(frames, FileKind::kSnapshot);
}

inline std::unique_ptr<Simulation> ResumeThroughAFile(const Snapshot& snapshot,
                                                      SoilFactory soils = BuiltinSoils()) {
  return Must(Simulation::Resume(Must(SnapshotOf(BytesOf(snapshot))), std::move(soils), "again",
                                 kNoLimits));
}

// `bytes` grows until the recording stops.
inline void RecordInto(Simulation& simulation, const std::string& name, std::string& bytes) {
  bytes = BytesOf(simulation.RecordingStart(), FileKind::kRecording);
  simulation.StartRecording(name, [&bytes](std::string_view more, bool /*last*/) {
    bytes += more;
    return true;
  });
}

// Of a simulation or a replay. Equal only if every number has the same bits.
template <typename Source>
std::string StateBits(const Source& source, bool with_epoch = false) {
  v1::SimulationState state;
  source.ReadState(&state);
  if (!with_epoch) state.clear_epoch();
  return state.SerializeAsString();
}

// Replays a recording, and returns its last step.
inline absl::StatusOr<uint64_t> PlayAll(std::string bytes, bool strict = false) {
  RODASOLO_ASSIGN_OR_RETURN(const auto replay, Replay::Open(SourceOf(std::move(bytes)), strict));
  while (true) {
    RODASOLO_ASSIGN_OR_RETURN(const Replay::Event event, replay->Next());
    if (event == Replay::Event::kEnd || event == Replay::Event::kTruncated) {
      return replay->step();
    }
  }
}

inline void Advance(Simulation& simulation, int steps) {
  for (int i = 0; i < steps; ++i) Must(simulation.Step());
}

}  // namespace rodasolo::test
