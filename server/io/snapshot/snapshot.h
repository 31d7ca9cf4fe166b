// A simulation at one step, and its file.
#pragma once

#include <memory>
#include <string>

#include "io/snapshot/frames.h"
#include "io/snapshot/soil_files.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

class Terrain;

// It needs nothing else, and outlives its simulation. What is large and constant is shared.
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

// The start of a file of that kind; for a snapshot, all of it.
absl::Status WriteSnapshot(const Snapshot& snapshot, FileKind kind, const ByteSink& write);

// Checks all but `state`, which the simulation that takes it does. The error continues a sentence
// that the file's name starts.
absl::StatusOr<Snapshot> ReadSnapshot(FrameReader& frames, FileKind kind);

// Replaces the file in one go, or not at all.
absl::Status SaveSnapshotFile(const Snapshot& snapshot, const std::string& path);
absl::StatusOr<Snapshot> LoadSnapshotFile(const std::string& path, const ResourceLimits& limits);

// Whether it starts as a snapshot or a recording does. It leaves a pipe unread.
bool IsSavedFile(const std::string& path);

}  // namespace rodasolo
