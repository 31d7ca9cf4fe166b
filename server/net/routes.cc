#include "net/routes.h"

#include "net/grpc/grpc_service.h"
#include "net/remote_soil/solver.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxInlineRequest = 16 << 10;  // Bytes.

template <typename Host, typename Request, typename Response>
absl::Status AnswerInline(Host& host, Unary<Request, Response> Host::* handler, const char* method,
                          CallMonitor& monitor, Call& call, const std::string& in,
                          std::string& out) {
  Request request;
  Response response;
  if (in.size() > kMaxInlineRequest || !request.ParseFromString(in)) return WouldBlock();
  // The socket has authenticated.
  absl::Status status = monitor.Run(method, absl::OkStatus(),
                                    [&] { return (host.*handler)(call, request, &response); });
  if (status.ok()) response.SerializeToString(&out);
  return status;
}

}  // namespace

std::vector<NamedService> GrpcRoutes(ServerHandlers& handlers) {
  auto& [simulations, snapshots, batches, soils] = handlers;
  const auto service = std::make_shared<GrpcService>("rodasolo.v1.SimulationService");
  service->Add("CreateSimulation", simulations, &SimulationHandlers::CreateSimulation);
  service->Add("ListSimulations", simulations, &SimulationHandlers::ListSimulations);
  service->Add("DeleteSimulation", simulations, &SimulationHandlers::DeleteSimulation);
  service->Add("Step", simulations, &SimulationHandlers::Step);
  service->Add("GetState", simulations, &SimulationHandlers::GetState);
  service->Add("SetState", simulations, &SimulationHandlers::SetState);
  service->Add("Reset", simulations, &SimulationHandlers::Reset);
  service->Add("SetSoil", simulations, &SimulationHandlers::SetSoil);
  service->Add("SendCommands", simulations, &SimulationHandlers::SendCommands);
  service->Add("SetPacing", simulations, &SimulationHandlers::SetPacing);
  service->Add("Watch", simulations, &SimulationHandlers::Watch);
  service->Add("GetTerrain", simulations, &SimulationHandlers::GetTerrain);
  service->Add("GetScene", simulations, &SimulationHandlers::GetScene);
  service->Add("TakeSnapshot", snapshots, &SnapshotHandlers::TakeSnapshot);
  service->Add("RestoreSnapshot", snapshots, &SnapshotHandlers::RestoreSnapshot);
  service->Add("ListSnapshots", snapshots, &SnapshotHandlers::ListSnapshots);
  service->Add("DeleteSnapshot", snapshots, &SnapshotHandlers::DeleteSnapshot);
  service->Add("DownloadSnapshot", snapshots, &SnapshotHandlers::DownloadSnapshot);
  service->Add("UploadSnapshot", snapshots, &SnapshotHandlers::UploadSnapshot);
  service->Add("Record", snapshots, &SnapshotHandlers::Record);
  service->Add("StopRecording", snapshots, &SnapshotHandlers::StopRecording);
  service->Add("UploadFiles", simulations, &SimulationHandlers::UploadFiles);
  service->Add("DeleteUpload", simulations, &SimulationHandlers::DeleteUpload);
  const auto batch = std::make_shared<GrpcService>("rodasolo.v1.BatchService");
  batch->Add("StepBatch", batches, &BatchHandlers::StepBatch);
  return {{service->name(), service}, {batch->name(), batch}, SoilService(soils)};
}

InlineHandler InlineRoutes(ServerHandlers& handlers, CallMonitor& monitor) {
  return [&](const std::string& path, Call& call, const std::string& in, std::string& out) {
    const auto answer = [&](auto& host, auto handler, const char* method) {
      return AnswerInline(host, handler, method, monitor, call, in, out);
    };
    if (path == "/rodasolo.v1.SimulationService/Step") {
      return answer(handlers.simulations, &SimulationHandlers::Step, "Step");
    }
    if (path == "/rodasolo.v1.WheelContactService/QueryChassisForces") {
      return answer(handlers.soils, &SoilHost::QueryChassisForces, "QueryChassisForces");
    }
    if (path == "/rodasolo.v1.WheelContactService/QueryWheelContact") {
      return answer(handlers.soils, &SoilHost::QueryWheelContact, "QueryWheelContact");
    }
    return WouldBlock();
  };
}

}  // namespace rodasolo
