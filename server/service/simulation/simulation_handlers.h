#pragma once

#include "service/simulation/simulation_directory.h"

namespace rodasolo {

// SimulationService's handlers, except those for snapshots and recordings. Thread-safe.
class SimulationHandlers {
 public:
  explicit SimulationHandlers(SimulationDirectory& directory) : directory_(directory) {}

  Unary<v1::CreateSimulationRequest, v1::CreateSimulationResponse> CreateSimulation;
  Unary<v1::ListSimulationsRequest, v1::ListSimulationsResponse> ListSimulations;
  Unary<v1::DeleteSimulationRequest, v1::DeleteSimulationResponse> DeleteSimulation;
  Unary<v1::StepRequest, v1::StepResponse> Step;
  Unary<v1::GetStateRequest, v1::GetStateResponse> GetState;
  Unary<v1::SetStateRequest, v1::SetStateResponse> SetState;
  Unary<v1::ResetRequest, v1::ResetResponse> Reset;
  Unary<v1::SetSoilRequest, v1::SetSoilResponse> SetSoil;
  Unary<v1::SendCommandsRequest, v1::SendCommandsResponse> SendCommands;
  Unary<v1::SetPacingRequest, v1::SetPacingResponse> SetPacing;
  ServerStreaming<v1::WatchRequest, v1::WatchResponse> Watch;
  ServerStreaming<v1::GetTerrainRequest, v1::GetTerrainResponse> GetTerrain;
  ServerStreaming<v1::GetSceneRequest, v1::GetSceneResponse> GetScene;
  ClientStreaming<v1::UploadFilesRequest, v1::UploadFilesResponse> UploadFiles;
  Unary<v1::DeleteUploadRequest, v1::DeleteUploadResponse> DeleteUpload;

  // This one belongs to WheelContactService.
  ServerStreaming<v1::GetDeformationRequest, v1::GetDeformationResponse> GetDeformation;

 private:
  absl::StatusOr<std::unique_ptr<Simulation>> Build(const Call& call,
                                                    const v1::CreateSimulationRequest& request,
                                                    const NewSimulation& incoming);

  SimulationDirectory& directory_;
  const HostServices& services_ = directory_.services();
};

}  // namespace rodasolo
