// A simulation at one step, and its file.
#pragma once

#include <memory>
#include <string>

#include "io/snapshot/frames.h"
#include "io/snapshot/soil_files.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

class Terrain;

// It is self-contained, and may outlive its simulation. Large constant data is shared.
// snapshot.proto describes the parts.
struct Snapshot {
  v1::SnapshotHeader header;
  std::shared_ptr<const v1::Scenario> scenario;
  std::shared_ptr<const Terrain> terrain;
  v1::SavedSoil soil;
  std::shared_ptr<const SoilFiles> soil_files = std::make_shared<SoilFiles>();
  std::string soil_state;
  v1::SavedState state;
};

// Writes a whole snapshot file, or the start of a recording.
absl::Status WriteSnapshot(const Snapshot& snapshot, FileKind kind, const ByteSink& write);

// Checks everything except `state`, which the simulation checks when it restores it. The caller
// puts the file's name in front of an error message.
absl::StatusOr<Snapshot> ReadSnapshot(FrameReader& frames, FileKind kind);

// Replaces the file atomically.
absl::Status SaveSnapshotFile(const Snapshot& snapshot, const std::string& path);
absl::StatusOr<Snapshot> LoadSnapshotFile(const std::string& path, const ResourceLimits& limits);

// Whether the file is a snapshot or a recording. A pipe is not read.
bool IsSavedFile(const std::string& path);

}  // namespace rodasolo
