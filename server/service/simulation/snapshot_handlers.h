#pragma once

#include "service/simulation/simulation_directory.h"

namespace rodasolo {

// SimulationService's handlers for snapshots and recordings. Thread-safe.
class SnapshotHandlers {
 public:
  explicit SnapshotHandlers(SimulationDirectory& directory) : directory_(directory) {}

  Unary<v1::TakeSnapshotRequest, v1::TakeSnapshotResponse> TakeSnapshot;
  Unary<v1::RestoreSnapshotRequest, v1::RestoreSnapshotResponse> RestoreSnapshot;
  Unary<v1::ListSnapshotsRequest, v1::ListSnapshotsResponse> ListSnapshots;
  Unary<v1::DeleteSnapshotRequest, v1::DeleteSnapshotResponse> DeleteSnapshot;
  ServerStreaming<v1::DownloadSnapshotRequest, v1::DownloadSnapshotResponse> DownloadSnapshot;
  ClientStreaming<v1::UploadSnapshotRequest, v1::UploadSnapshotResponse> UploadSnapshot;
  ServerStreaming<v1::RecordRequest, v1::RecordResponse> Record;
  Unary<v1::StopRecordingRequest, v1::StopRecordingResponse> StopRecording;

 private:
  SimulationDirectory& directory_;
  const HostServices& services_ = directory_.services();
  SnapshotStore& snapshots_ = directory_.snapshots();
};

}  // namespace rodasolo
