#include "rodasolo/client.h"

#include <fstream>
#include <sstream>

#include "rodasolo/connection.h"

namespace rodasolo {
namespace {

// A failed write means that the stream has ended; the caller gets the reason from Finish.
absl::Status SendFile(const std::filesystem::path& folder, const std::string& name,
                      grpc::ClientWriter<v1::UploadFilesRequest>& writer) {
  RODASOLO_ASSIGN_OR_RETURN(const ByteSource source, ReadFromFile(folder / name));
  v1::UploadFilesRequest part;
  part.set_name(name);
  do {
    absl::StatusOr<std::string> bytes = source();
    RODASOLO_RETURN_IF_ERROR(Prefixed(bytes.status(), (folder / name).string(), " "));
    part.set_data(*std::move(bytes));
    if (!writer.Write(part)) break;
    part.clear_name();
  } while (!part.data().empty());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Client> Client::Connect(const std::string& address, const ClientSettings& settings) {
  const absl::StatusOr<Address> parsed = ParseAddress(address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(parsed.status(), "the server's address "));
  if (!(settings.connect_timeout > 0) || !(settings.timeout.value_or(1) > 0)) {
    return Invalid("connect_timeout and timeout must be above 0 (seconds)");
  }
  RODASOLO_ASSIGN_OR_RETURN(const Security security, settings.security
                                                         ? Security::Load(*settings.security)
                                                         : Security::FromEnvironment());
  auto connection = std::make_shared<Connection>(*parsed, settings, security);
  RODASOLO_RETURN_IF_ERROR(connection->Await());
  return Client(std::move(connection));
}

absl::StatusOr<RemoteSimulation> Client::Create(const v1::CreateSimulationRequest& request) const {
  RODASOLO_ASSIGN_OR_RETURN(auto response,
                            connection_->Invoke(&Simulations::CreateSimulation, request, kNoRetry));
  RemoteSimulation simulation(connection_);
  simulation.info_ = response.info();
  simulation.state_ = response.state();
  simulation.scenario_ = response.scenario();
  simulation.warnings_.assign(response.warnings().begin(), response.warnings().end());
  return simulation;
}

absl::StatusOr<RemoteSimulation> Client::Create(const v1::Scenario& scenario) const {
  v1::CreateSimulationRequest request;
  *request.mutable_scenario()->mutable_scenario() = scenario;
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::CreateFromText(const std::string& yaml_or_json) const {
  v1::CreateSimulationRequest request;
  request.mutable_scenario()->set_text(yaml_or_json);
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::CreateFromFile(const std::filesystem::path& path) const {
  const std::ifstream file(path, std::ios::binary);
  if (std::error_code error; !file || std::filesystem::is_directory(path, error)) {
    return absl::NotFoundError("cannot read the scenario file " + path.string());
  }
  std::ostringstream text;
  text << file.rdbuf();
  v1::CreateSimulationRequest request;
  request.mutable_scenario()->set_text(text.str());
  request.mutable_scenario()->set_path(std::filesystem::absolute(path).string());
  return Create(request);
}

absl::StatusOr<std::string> Client::Upload(const std::filesystem::path& folder,
                                           const std::vector<std::string>& names) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->SetDeadline(context);
  v1::UploadFilesResponse response;
  const auto writer = connection_->stub<Simulations>().UploadFiles(&context, &response);
  absl::Status status;
  for (const std::string& name : names) {
    if (status.ok()) status = SendFile(folder, name, *writer);
  }
  if (!status.ok()) context.TryCancel();
  writer->WritesDone();
  status.Update(FromGrpc(writer->Finish()));
  RODASOLO_RETURN_IF_ERROR(status);
  return response.upload();
}

absl::Status Client::DeleteUpload(const std::string& upload) const {
  v1::DeleteUploadRequest request;
  request.set_upload(upload);
  return connection_->Invoke(&Simulations::DeleteUpload, request, kNoRetry).status();
}

absl::StatusOr<RemoteSimulation> Client::CreateFromSnapshot(
    const std::string& snapshot, const std::optional<v1::RemoteSoil>& solver) const {
  if (snapshot.empty()) return Invalid("the snapshot's id is empty");
  v1::CreateSimulationRequest request;
  request.set_snapshot(snapshot);
  if (solver) *request.mutable_solver() = *solver;
  return Create(request);
}

absl::StatusOr<RemoteSimulation> Client::Attach(const std::string& id) const {
  RemoteSimulation simulation(connection_);
  simulation.info_.set_simulation(id);
  RODASOLO_RETURN_IF_ERROR(simulation.Refresh());
  return simulation;
}

absl::StatusOr<std::vector<v1::SimulationInfo>> Client::List() const {
  RODASOLO_ASSIGN_OR_RETURN(const auto response,
                            connection_->Invoke(&Simulations::ListSimulations,
                                                v1::ListSimulationsRequest(), kRetryIfLost));
  return std::vector(response.simulations().begin(), response.simulations().end());
}

absl::StatusOr<std::vector<v1::SnapshotInfo>> Client::ListSnapshots() const {
  RODASOLO_ASSIGN_OR_RETURN(
      const auto response,
      connection_->Invoke(&Simulations::ListSnapshots, v1::ListSnapshotsRequest(), kRetryIfLost));
  return std::vector(response.snapshots().begin(), response.snapshots().end());
}

absl::Status Client::DeleteSnapshot(const std::string& snapshot) const {
  v1::DeleteSnapshotRequest request;
  request.set_snapshot(snapshot);
  return connection_->Invoke(&Simulations::DeleteSnapshot, request, kNoRetry).status();
}

absl::Status Client::DownloadSnapshot(const std::string& snapshot,
                                      const std::filesystem::path& path) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  v1::DownloadSnapshotRequest request;
  request.set_snapshot(snapshot);
  return ReplaceFile(path, [&](const ByteSink& write) {
    grpc::ClientContext context;
    connection_->SetDeadline(context);
    const auto reader = connection_->stub<Simulations>().DownloadSnapshot(&context, request);
    return WriteStream(context, *reader, write);
  });
}

absl::StatusOr<v1::SnapshotInfo> Client::UploadSnapshot(const std::filesystem::path& path) const {
  RODASOLO_ASSIGN_OR_RETURN(const ByteSource source, ReadFromFile(path));
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->SetDeadline(context);
  v1::UploadSnapshotResponse response;
  const auto writer = connection_->stub<Simulations>().UploadSnapshot(&context, &response);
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

absl::StatusOr<v1::OpenBodyResponse> Client::OpenBody(const v1::OpenBodyRequest& request) const {
  return connection_->Invoke(&Soils::OpenBody, request, kNoRetry);
}

absl::StatusOr<v1::QueryWheelContactResponse> Client::QueryWheelContact(
    const v1::QueryWheelContactRequest& request) const {
  return connection_->Invoke(&Soils::QueryWheelContact, request, kNoRetry);
}

absl::StatusOr<v1::QueryChassisForcesResponse> Client::QueryChassisForces(
    const v1::QueryChassisForcesRequest& request) const {
  return connection_->Invoke(&Soils::QueryChassisForces, request, kNoRetry);
}

absl::Status Client::TearDown(const std::string& simulation) const {
  v1::TearDownRequest request;
  request.set_simulation(simulation);
  return connection_->Invoke(&Soils::TearDown, request, kNoRetry).status();
}

}  // namespace rodasolo
