#include "io/snapshot/snapshot.h"

#include <filesystem>
#include <utility>

#include "base/disk.h"
#include "base/error.h"
#include "io/scenario/presets.h"
#include "io/scenario/scenario.h"
#include "io/snapshot/terrain_parts.h"
#include "io/text/text.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// Ignoring a later release's setting would silently change the simulation.
template <typename Message>
bool HasUnknownFields(Message message) {
  const size_t size = message.ByteSizeLong();
  message.DiscardUnknownFields();
  return message.ByteSizeLong() != size;
}

absl::Status AsFileError(const absl::Status& status) {
  return Prefixed(status, absl::IsResourceExhausted(status) ? "is too large: " : "is damaged: ");
}

class SnapshotReader {
 public:
  explicit SnapshotReader(const ResourceLimits& limits) : limits_(limits), terrain_(limits) {}

  absl::Status Add(v1::SnapshotPart& part) {
    if (part.has_header()) snapshot_.header = part.header();
    if (part.has_scenario()) scenario_.mutable_scenario()->Swap(part.mutable_scenario());
    if (part.has_soil()) snapshot_.soil = part.soil();
    if (part.has_soil_file()) files_[part.soil_file().path()] += part.soil_file().data();
    if (part.has_soil_state()) snapshot_.soil_state += part.soil_state();
    if (part.has_state()) snapshot_.state.Swap(part.mutable_state());
    return terrain_.Add(part);
  }

  // A replay does not create the soil, so the soil's settings may be unknown.
  absl::Status CheckKnown(FileKind kind) const {
    if (!HasUnknownFields(scenario_.scenario()) &&
        (kind == FileKind::kRecording || !HasUnknownFields(snapshot_.soil.soil()))) {
      return absl::OkStatus();
    }
    return Invalid("has a setting that this Rodasolo does not know; open it with version ",
                   snapshot_.header.build().version(), " or a newer one");
  }

  absl::StatusOr<Snapshot> Finish() {
    if (!scenario_.has_scenario()) return Invalid("it has no scenario");
    if (!snapshot_.soil.has_soil()) return Invalid("it has no soil");
    if (snapshot_.soil.state_bytes() != snapshot_.soil_state.size()) {
      return Invalid("it has ", snapshot_.soil_state.size(), " bytes of the soil's state, not ",
                     snapshot_.soil.state_bytes());
    }
    for (v1::Rover& rover : *scenario_.mutable_scenario()->mutable_rovers()) {
      bool needs_more = rover.has_preset() && rover.preset() != kNoPreset;
      ForEachFilePath(rover, [&](std::string& /*path*/) { needs_more = true; });
      if (needs_more) return Invalid("a rover still names a preset or a file");
    }
    // This checks the scenario, and fills in defaults for settings that are newer than the file.
    RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded, LoadScenario(scenario_, limits_));
    loaded.scenario.clear_soil();
    RODASOLO_RETURN_IF_ERROR(CheckRules(snapshot_.soil.soil(), "soil"));
    FillDefaults(*snapshot_.soil.mutable_soil());
    RODASOLO_ASSIGN_OR_RETURN(Terrain terrain, terrain_.Finish());
    snapshot_.scenario = std::make_shared<const v1::Scenario>(std::move(loaded.scenario));
    snapshot_.terrain = std::make_shared<const Terrain>(std::move(terrain));
    snapshot_.soil_files = std::make_shared<const SoilFiles>(std::move(files_));
    return std::move(snapshot_);
  }

 private:
  const ResourceLimits& limits_;
  Snapshot snapshot_;
  v1::ScenarioSource scenario_;
  TerrainReader terrain_;
  SoilFiles files_;
};

}  // namespace

absl::Status WriteSnapshot(const Snapshot& snapshot, FileKind kind, const ByteSink& write) {
  std::string bytes = FileStart(kind);
  // Small parts are buffered, since there may be thousands of rocks.
  const PartSink add = [&](const v1::SnapshotPart& part) {
    AppendFrame(part, bytes);
    if (bytes.size() < kChunkBytes / 4 && !part.has_state()) return absl::OkStatus();
    absl::Status status = write(bytes);
    bytes.clear();
    return status;
  };
  v1::SnapshotPart part;
  *part.mutable_header() = snapshot.header;
  RODASOLO_RETURN_IF_ERROR(add(part));
  *part.mutable_scenario() = *snapshot.scenario;
  ForEachFilePath(part, EscapeNonUtf8);
  RODASOLO_RETURN_IF_ERROR(add(part));
  RODASOLO_RETURN_IF_ERROR(WriteTerrain(*snapshot.terrain, add));
  *part.mutable_soil() = snapshot.soil;
  part.mutable_soil()->set_state_bytes(snapshot.soil_state.size());
  ForEachFilePath(part, EscapeNonUtf8);
  RODASOLO_RETURN_IF_ERROR(add(part));
  for (const auto& [path, content] : *snapshot.soil_files) {
    part.mutable_soil_file()->set_path(path);
    EscapeNonUtf8(*part.mutable_soil_file()->mutable_path());
    RODASOLO_RETURN_IF_ERROR(ForEachChunk(content, [&](std::string_view piece, bool /*more*/) {
      part.mutable_soil_file()->mutable_data()->assign(piece);
      return add(part);
    }));
  }
  RODASOLO_RETURN_IF_ERROR(
      ForEachChunk(snapshot.soil_state, [&](std::string_view piece, bool /*more*/) {
        part.mutable_soil_state()->assign(piece);
        return add(part);
      }));
  *part.mutable_state() = snapshot.state;
  return add(part);
}

absl::StatusOr<Snapshot> ReadSnapshot(FrameReader& frames, FileKind kind) {
  RODASOLO_RETURN_IF_ERROR(frames.ReadStart(kind));
  SnapshotReader reader(frames.limits());
  for (v1::SnapshotPart part; !part.has_state();) {
    RODASOLO_ASSIGN_OR_RETURN(const bool complete, frames.Read(&part));
    if (!complete) {
      return Invalid("is cut short", kind == FileKind::kRecording ? " before its start" : "");
    }
    RODASOLO_RETURN_IF_ERROR(AsFileError(reader.Add(part)));
  }
  if (kind == FileKind::kSnapshot) {
    RODASOLO_ASSIGN_OR_RETURN(const bool at_end, frames.AtEnd());
    if (!at_end) return Invalid("is damaged: it has extra bytes at its end");
  }
  RODASOLO_RETURN_IF_ERROR(reader.CheckKnown(kind));
  absl::StatusOr<Snapshot> snapshot = reader.Finish();
  RODASOLO_RETURN_IF_ERROR(AsFileError(snapshot.status()));
  return snapshot;
}

absl::Status SaveSnapshotFile(const Snapshot& snapshot, const std::string& path) {
  return ReplaceFile(path, [&](const ByteSink& write) {
    return WriteSnapshot(snapshot, FileKind::kSnapshot, write);
  });
}

absl::StatusOr<Snapshot> LoadSnapshotFile(const std::string& path, const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(ByteSource source, ReadFromFile(path));
  FrameReader frames(std::move(source), limits);
  absl::StatusOr<Snapshot> snapshot = ReadSnapshot(frames, FileKind::kSnapshot);
  RODASOLO_RETURN_IF_ERROR(Prefixed(snapshot.status(), path, " "));
  return snapshot;
}

bool IsSavedFile(const std::string& path) {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return false;
  const absl::StatusOr<ByteSource> source = ReadFromFile(path);
  return source.ok() && HasFileTag((*source)().value_or(""));
}

}  // namespace rodasolo
