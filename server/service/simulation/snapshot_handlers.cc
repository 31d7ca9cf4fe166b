#include "service/simulation/snapshot_handlers.h"

#include <utility>

#include "base/error.h"
#include "io/wire/chunks.h"

namespace rodasolo {
namespace {

// Sends bytes as the `data` of as many messages as they need. Only the first has `part`'s other
// fields.
template <typename Response>
ByteSink SendingAsData(Response& part, const Sender<Response>& send) {
  return [&part, &send](std::string_view bytes) {
    return ForEachChunk(bytes, [&](std::string_view piece, bool /*more*/) {
      part.mutable_data()->assign(piece);
      const bool sent = send(part);
      part.Clear();
      return Sent(sent);
    });
  };
}

}  // namespace

absl::Status SnapshotHandlers::TakeSnapshot(Call& call, const v1::TakeSnapshotRequest& request,
                                            v1::TakeSnapshotResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_RETURN_IF_ERROR(CheckLabel(request.name()));
  RODASOLO_ASSIGN_OR_RETURN(Quota::Permit permit, snapshots_.Admit());
  RODASOLO_ASSIGN_OR_RETURN(Snapshot snapshot, hosted->TakeSnapshot(call));
  RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));  // Nobody would learn its id.
  snapshot.header.set_name(request.name());
  return snapshots_.Add(std::move(snapshot), std::move(permit), hosted->snapshot_user(),
                        response->mutable_info());
}

absl::Status SnapshotHandlers::RestoreSnapshot(Call& call,
                                               const v1::RestoreSnapshotRequest& request,
                                               v1::RestoreSnapshotResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const auto snapshot,
                            snapshots_.Use(request.snapshot(), hosted->snapshot_user()));
  return services_.access.WithLimits(call, "", [&](const ResourceLimits& limits) {
    return hosted->Restore(call, *snapshot, limits,
                           request.has_solver() ? &request.solver() : nullptr, response);
  });
}

absl::Status SnapshotHandlers::ListSnapshots(Call& /*call*/,
                                             const v1::ListSnapshotsRequest& /*request*/,
                                             v1::ListSnapshotsResponse* response) {
  return snapshots_.Describe(response);
}

absl::Status SnapshotHandlers::DeleteSnapshot(Call& /*call*/,
                                              const v1::DeleteSnapshotRequest& request,
                                              v1::DeleteSnapshotResponse* /*response*/) {
  return snapshots_.Delete(request.snapshot());
}

absl::Status SnapshotHandlers::DownloadSnapshot(Call& /*call*/,
                                                const v1::DownloadSnapshotRequest& request,
                                                const Sender<v1::DownloadSnapshotResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto snapshot, snapshots_.Use(request.snapshot(), nullptr));
  v1::DownloadSnapshotResponse part;
  return WriteSnapshot(*snapshot, FileKind::kSnapshot, SendingAsData(part, send));
}

absl::Status SnapshotHandlers::UploadSnapshot(Call& call,
                                              const Receiver<v1::UploadSnapshotRequest>& receive,
                                              v1::UploadSnapshotResponse* response) {
  RODASOLO_ASSIGN_OR_RETURN(Quota::Permit permit, snapshots_.Admit());
  const ByteSource bytes = [&]() -> absl::StatusOr<std::string> {
    RODASOLO_RETURN_IF_ERROR(Prefixed(services_.limits.CheckMemory(), "is too large: "));
    v1::UploadSnapshotRequest part;
    while (receive(&part)) {
      if (!part.data().empty()) return std::move(*part.mutable_data());
    }
    return std::string();
  };
  return services_.access.WithLimits(call, "", [&](const ResourceLimits& limits) -> absl::Status {
    FrameReader frames(bytes, limits);
    absl::StatusOr<Snapshot> snapshot = ReadSnapshot(frames, FileKind::kSnapshot);
    RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));
    RODASOLO_RETURN_IF_ERROR(Prefixed(snapshot.status(), "the file "));
    RODASOLO_RETURN_IF_ERROR(Prefixed(CheckLabel(snapshot->header.name()), "the file's "));
    return snapshots_.Add(*std::move(snapshot), std::move(permit), nullptr,
                          response->mutable_info());
  });
}

absl::Status SnapshotHandlers::Record(Call& call, const v1::RecordRequest& request,
                                      const Sender<v1::RecordResponse>& send) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Permit permit, services_.limits.AdmitWatcher());
  v1::RecordResponse part;
  part.set_recording(RandomId("rec-"));
  const auto queue = std::make_shared<RecordingQueue>(services_.recordings);
  const ByteSink write = SendingAsData(part, send);
  const absl::Status status = CatchExceptions([&]() -> absl::Status {
    RODASOLO_ASSIGN_OR_RETURN(const Snapshot start,
                              hosted->StartRecording(call, part.recording(), queue));
    RODASOLO_RETURN_IF_ERROR(
        WriteSnapshot(start, FileKind::kRecording,
                      [&](std::string_view bytes) { return queue->Send(bytes, write); }));
    return queue->Drain(call, write);
  });
  queue->Abandon(status);
  return directory_.closed() ? ShuttingDown() : status;
}

absl::Status SnapshotHandlers::StopRecording(Call& call, const v1::StopRecordingRequest& request,
                                             v1::StopRecordingResponse* /*response*/) {
  RODASOLO_ASSIGN_OR_RETURN(const auto hosted, directory_.Find(request.simulation()));
  return hosted->StopRecording(call, request.recording());
}

}  // namespace rodasolo
