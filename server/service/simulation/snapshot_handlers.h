#pragma once

#include "service/simulation/simulation_directory.h"

namespace rodasolo {

// SimulationService's handlers for snapshots and recordings. Thread-safe.
class SnapshotHandlers {
 public:
  explicit SnapshotHandlers(SimulationDirectory& directory) : directory_(directory) {}

  absl::Status TakeSnapshot(Call& call, const v1::TakeSnapshotRequest& request,
                            v1::TakeSnapshotResponse* response);
  absl::Status RestoreSnapshot(Call& call, const v1::RestoreSnapshotRequest& request,
                               v1::RestoreSnapshotResponse* response);
  absl::Status ListSnapshots(Call& call, const v1::ListSnapshotsRequest& request,
                             v1::ListSnapshotsResponse* response);
  absl::Status DeleteSnapshot(Call& call, const v1::DeleteSnapshotRequest& request,
                              v1::DeleteSnapshotResponse* response);
  absl::Status DownloadSnapshot(Call& call, const v1::DownloadSnapshotRequest& request,
                                const Sender<v1::DownloadSnapshotResponse>& send);
  absl::Status UploadSnapshot(Call& call, const Receiver<v1::UploadSnapshotRequest>& receive,
                              v1::UploadSnapshotResponse* response);
  absl::Status Record(Call& call, const v1::RecordRequest& request,
                      const Sender<v1::RecordResponse>& send);
  absl::Status StopRecording(Call& call, const v1::StopRecordingRequest& request,
                             v1::StopRecordingResponse* response);

 private:
  SimulationDirectory& directory_;
  const HostServices& services_ = directory_.services();
  SnapshotStore& snapshots_ = directory_.snapshots();
};

}  // namespace rodasolo
