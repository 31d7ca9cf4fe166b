#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/scenario/soil_factory.h"
#include "net/hosted_simulation.h"
#include "net/snapshot_store.h"
#include "net/state_note.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// SimulationService's handlers. Any thread may call them; no simulation waits for another.
class SimulationHost {
 public:
  using Hosted = std::shared_ptr<HostedSimulation>;

  struct Arrival {
    std::string id;
    std::unique_ptr<Simulation> simulation;
    // Its name, and its pacing with the defaults filled in. One with an origin never expires.
    StateNote note;
    Quota::Share place;
    bool restored = false;
    bool awaited = false;  // Since Expect; it is refused if a client has deleted it meanwhile.
    SnapshotUser snapshot_user = NewSnapshotUser();
  };

  explicit SimulationHost(const HostServices& services);
  ~SimulationHost() { ShutDown().IgnoreError(); }

  const HostServices& services() const { return services_; }
  SnapshotStore& snapshots() { return snapshots_; }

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

  // These are in simulation_host_saving.cc.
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

  // WheelContactService's.
  absl::Status GetDeformation(Call& call, const v1::GetDeformationRequest& request,
                              const Sender<v1::GetDeformationResponse>& send);

  // The rest, with DeleteSimulation, are in simulation_host_lifetimes.cc.
  absl::StatusOr<Posting> Adopt(Arrival arrival);
  // It is not idle while the result lives.
  absl::StatusOr<Hosted> Find(const std::string& id);

  // Until this, an id that is not here may yet be restored, so calls are told to come again.
  void Open() { open_ = true; }
  // The same for one id, whose calls get that error until it is adopted or deleted. The second
  // renews the error, and is false after either.
  void Expect(const std::string& id, const absl::Status& meanwhile);
  bool StillExpect(const std::string& id, const absl::Status& meanwhile);

  // Deletes those that have been out of use for that long. A running clock is a use.
  std::vector<Expired> ExpireSimulations(double seconds);
  std::string LongestUnused() const { return simulations_.LongestUnused("DeleteSimulation"); }

  // Refuses later calls, and saves everything if there is a state folder.
  absl::Status StopAndSave();
  // Does that if it is not done yet, and then closes every simulation.
  absl::Status ShutDown();

 private:
  static absl::Status CheckLabel(const std::string& name);

  absl::StatusOr<std::unique_ptr<Simulation>> Build(const Call& call,
                                                    const v1::CreateSimulationRequest& request,
                                                    const Arrival& arrival);
  absl::Status End(const std::string& id, const Hosted& hosted) const;

  const HostServices& services_;
  std::atomic<bool> open_ = false;
  SnapshotStore snapshots_;
  Registry<HostedSimulation> simulations_;
  std::vector<Registry<HostedSimulation>::Item> stopped_;  // From StopAndSave until ShutDown.
  std::mutex mutex_;  // It also lets the saver learn of each one before anything can take it.
  int64_t last_created_ = 0;
  std::map<std::string, absl::Status> expected_;  // What each one's calls get meanwhile.
};

}  // namespace rodasolo
