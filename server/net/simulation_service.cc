#include "net/simulation_service.h"

#include "net/grpc/gated_service.h"

namespace rodasolo {

NamedService SimulationService(SimulationHost& host) {
  const auto service = std::make_shared<GatedService>("rodasolo.v1.SimulationService");
  service->Add("CreateSimulation", host, &SimulationHost::CreateSimulation);
  service->Add("ListSimulations", host, &SimulationHost::ListSimulations);
  service->Add("DeleteSimulation", host, &SimulationHost::DeleteSimulation);
  service->Add("Step", host, &SimulationHost::Step);
  service->Add("GetState", host, &SimulationHost::GetState);
  service->Add("SetState", host, &SimulationHost::SetState);
  service->Add("Reset", host, &SimulationHost::Reset);
  service->Add("SetSoil", host, &SimulationHost::SetSoil);
  service->Add("SendCommands", host, &SimulationHost::SendCommands);
  service->Add("SetPacing", host, &SimulationHost::SetPacing);
  service->Add("Watch", host, &SimulationHost::Watch);
  service->Add("GetTerrain", host, &SimulationHost::GetTerrain);
  service->Add("GetScene", host, &SimulationHost::GetScene);
  service->Add("TakeSnapshot", host, &SimulationHost::TakeSnapshot);
  service->Add("RestoreSnapshot", host, &SimulationHost::RestoreSnapshot);
  service->Add("ListSnapshots", host, &SimulationHost::ListSnapshots);
  service->Add("DeleteSnapshot", host, &SimulationHost::DeleteSnapshot);
  service->Add("DownloadSnapshot", host, &SimulationHost::DownloadSnapshot);
  service->Add("UploadSnapshot", host, &SimulationHost::UploadSnapshot);
  service->Add("Record", host, &SimulationHost::Record);
  service->Add("StopRecording", host, &SimulationHost::StopRecording);
  service->Add("UploadFiles", host, &SimulationHost::UploadFiles);
  service->Add("DeleteUpload", host, &SimulationHost::DeleteUpload);
  return {service->name(), service};
}

}  // namespace rodasolo
