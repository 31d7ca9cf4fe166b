// The client's calls for snapshots and recordings.
#include <thread>
#include <tuple>
#include <utility>

#include "base/disk.h"
#include "base/error.h"
#include "rodasolo/client.h"
#include "rodasolo/connection.h"

namespace rodasolo {
namespace {

// Writes the rest of a stream, and gives the first error: the file's or the call's.
template <typename Response>
absl::Status WriteStream(grpc::ClientContext& context, grpc::ClientReader<Response>& reader,
                         const ByteSink& write) {
  absl::Status status;
  for (Response part; reader.Read(&part);) {
    if (status.ok()) status = write(part.data());
    if (!status.ok()) context.TryCancel();
  }
  status.Update(FromGrpc(reader.Finish()));
  return status;
}

}  // namespace

struct Recording::Parts {
  std::shared_ptr<Connection> connection;
  v1::StopRecordingRequest stop;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReader<v1::RecordResponse>> reader;
  absl::Status outcome;  // The thread's, until it is joined.
  std::thread thread;
};

Recording::Recording(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Recording::Recording(Recording&& other) noexcept = default;

Recording::~Recording() {
  if (parts_ != nullptr) std::ignore = Stop();
}

absl::Status Recording::Stop() {
  if (!parts_->thread.joinable()) return parts_->outcome;
  const absl::Status asked = parts_->connection
                                 ->Ask(&Connection::Simulations::StopRecording, parts_->stop,
                                       Connection::Tries::kUntilAnswered)
                                 .status();
  // One that is not found has ended already, and its stream says how.
  const bool ends = asked.ok() || absl::IsNotFound(asked);
  if (!ends) parts_->context.TryCancel();
  parts_->thread.join();
  if (!ends && absl::IsCancelled(parts_->outcome)) parts_->outcome = asked;
  parts_->connection->alarms().Disarm(parts_->stop.simulation(), parts_->outcome);
  return parts_->outcome;
}

absl::StatusOr<Recording> RemoteSimulation::Record(const std::filesystem::path& path) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  auto parts = std::make_unique<Recording::Parts>();
  v1::RecordRequest request;
  request.set_simulation(id());
  parts->reader = connection_->stub<Connection::Simulations>().Record(&parts->context, request);
  v1::RecordResponse first;
  if (!parts->reader->Read(&first)) {
    RODASOLO_RETURN_IF_ERROR(FromGrpc(parts->reader->Finish()));
    return absl::InternalError("the server sent no recording");
  }
  // Only now, so that a refusal does not wipe an earlier file.
  absl::StatusOr<GrowingFile> file = GrowingFile::Create(path);
  absl::Status begun = file.ok() ? file->Write(first.data()) : file.status();
  if (!begun.ok()) {
    parts->context.TryCancel();
    std::ignore = WriteStream(parts->context, *parts->reader,
                              [&begun](std::string_view /*bytes*/) { return begun; });
    return begun;
  }
  parts->connection = connection_;
  parts->stop.set_simulation(id());
  parts->stop.set_recording(first.recording());
  connection_->alarms().Arm(id());
  parts->thread = std::thread([&held = *parts, path, file = *std::move(file)]() mutable {
    absl::Status status = WriteStream(
        held.context, *held.reader, [&file](std::string_view bytes) { return file.Write(bytes); });
    status.Update(file.Close());
    if (status.ok()) return;
    held.outcome =
        Prefixed(status, path.string(), " was cut short, and opens up to its last whole step: ");
    // Only Stop cancels it, and that reports the outcome itself.
    if (!absl::IsCancelled(status))
      held.connection->alarms().Raise(held.stop.simulation(), held.outcome);
  });
  return Recording(std::move(parts));
}

absl::StatusOr<v1::SnapshotInfo> RemoteSimulation::TakeSnapshot(const std::string& name) const {
  v1::TakeSnapshotRequest request;
  request.set_simulation(id());
  request.set_name(name);
  RODASOLO_ASSIGN_OR_RETURN(
      const auto response,
      connection_->Ask(&Connection::Simulations::TakeSnapshot, request, Connection::Tries::kOnce));
  return response.info();
}

absl::Status RemoteSimulation::Restore(const std::string& snapshot,
                                       const std::optional<v1::RemoteSoil>& solver) {
  v1::RestoreSnapshotRequest request;
  request.set_simulation(id());
  request.set_snapshot(snapshot);
  if (solver) *request.mutable_solver() = *solver;
  RODASOLO_ASSIGN_OR_RETURN(const auto response,
                            connection_->Ask(&Connection::Simulations::RestoreSnapshot, request,
                                             Connection::Tries::kOnce));
  warnings_.assign(response.warnings().begin(), response.warnings().end());
  return ReadState();  // For the soil's name.
}

absl::StatusOr<RemoteSimulation> Client::CreateFromSnapshot(
    const std::string& snapshot, const std::optional<v1::RemoteSoil>& solver) const {
  if (snapshot.empty()) return Invalid("the snapshot's id is empty");
  v1::CreateSimulationRequest request;
  request.set_snapshot(snapshot);
  if (solver) *request.mutable_solver() = *solver;
  return Create(request);
}

absl::StatusOr<std::vector<v1::SnapshotInfo>> Client::ListSnapshots() const {
  RODASOLO_ASSIGN_OR_RETURN(
      const auto response,
      connection_->Ask(&Connection::Simulations::ListSnapshots, v1::ListSnapshotsRequest(),
                       Connection::Tries::kUntilAnswered));
  return std::vector(response.snapshots().begin(), response.snapshots().end());
}

absl::Status Client::DeleteSnapshot(const std::string& snapshot) const {
  v1::DeleteSnapshotRequest request;
  request.set_snapshot(snapshot);
  return connection_
      ->Ask(&Connection::Simulations::DeleteSnapshot, request, Connection::Tries::kOnce)
      .status();
}

absl::Status Client::DownloadSnapshot(const std::string& snapshot,
                                      const std::filesystem::path& path) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  v1::DownloadSnapshotRequest request;
  request.set_snapshot(snapshot);
  return ReplaceFile(path, [&](const ByteSink& write) {
    grpc::ClientContext context;
    connection_->Limit(context);
    const auto reader =
        connection_->stub<Connection::Simulations>().DownloadSnapshot(&context, request);
    return WriteStream(context, *reader, write);
  });
}

absl::StatusOr<v1::SnapshotInfo> Client::UploadSnapshot(const std::filesystem::path& path) const {
  RODASOLO_ASSIGN_OR_RETURN(const ByteSource source, ReadFromFile(path));
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->Limit(context);
  v1::UploadSnapshotResponse response;
  const auto writer =
      connection_->stub<Connection::Simulations>().UploadSnapshot(&context, &response);
  absl::StatusOr<std::string> bytes = source();
  for (v1::UploadSnapshotRequest part; bytes.ok() && !bytes->empty(); bytes = source()) {
    part.set_data(*bytes);
    if (!writer->Write(part)) break;
  }
  if (!bytes.ok()) context.TryCancel();
  writer->WritesDone();
  const absl::Status status = FromGrpc(writer->Finish());
  RODASOLO_RETURN_IF_ERROR(Prefixed(bytes.status(), path.string(), " "));
  RODASOLO_RETURN_IF_ERROR(Prefixed(status, path.string(), ": "));
  return response.info();
}

}  // namespace rodasolo
