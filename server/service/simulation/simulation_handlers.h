#pragma once

#include "service/simulation/simulation_directory.h"

namespace rodasolo {

// SimulationService's handlers, except those for snapshots and recordings. Thread-safe.
class SimulationHandlers {
 public:
  explicit SimulationHandlers(SimulationDirectory& directory) : directory_(directory) {}

  absl::Status CreateSimulation(Call& call, const v1::CreateSimulationRequest& request,
                                v1::CreateSimulationResponse* response);
  absl::Status ListSimulations(Call& call, const v1::ListSimulationsRequest& request,
                               v1::ListSimulationsResponse* response);
  absl::Status DeleteSimulation(Call& call, const v1::DeleteSimulationRequest& request,
                                v1::DeleteSimulationResponse* response);
  absl::Status Step(Call& call, const v1::StepRequest& request, v1::StepResponse* response);
  absl::Status GetState(Call& call, const v1::GetStateRequest& request,
                        v1::GetStateResponse* response);
  absl::Status SetState(Call& call, const v1::SetStateRequest& request,
                        v1::SetStateResponse* response);
  absl::Status Reset(Call& call, const v1::ResetRequest& request, v1::ResetResponse* response);
  absl::Status SetSoil(Call& call, const v1::SetSoilRequest& request,
                       v1::SetSoilResponse* response);
  absl::Status SendCommands(Call& call, const v1::SendCommandsRequest& request,
                            v1::SendCommandsResponse* response);
  absl::Status SetPacing(Call& call, const v1::SetPacingRequest& request,
                         v1::SetPacingResponse* response);
  absl::Status Watch(Call& call, const v1::WatchRequest& request,
                     const Sender<v1::WatchResponse>& send);
  absl::Status GetTerrain(Call& call, const v1::GetTerrainRequest& request,
                          const Sender<v1::GetTerrainResponse>& send);
  absl::Status GetScene(Call& call, const v1::GetSceneRequest& request,
                        const Sender<v1::GetSceneResponse>& send);
  absl::Status UploadFiles(Call& call, const Receiver<v1::UploadFilesRequest>& receive,
                           v1::UploadFilesResponse* response);
  absl::Status DeleteUpload(Call& call, const v1::DeleteUploadRequest& request,
                            v1::DeleteUploadResponse* response);

  // This one belongs to WheelContactService.
  absl::Status GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                              const Sender<v1::GetDeformationResponse>& send);

 private:
  absl::StatusOr<std::unique_ptr<Simulation>> Build(const Call& call,
                                                    const v1::CreateSimulationRequest& request,
                                                    const NewSimulation& incoming);

  SimulationDirectory& directory_;
  const HostServices& services_ = directory_.services();
};

}  // namespace rodasolo
