#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "net/batch_turn.h"
#include "net/command_leases.h"
#include "net/host_services.h"
#include "net/metronome.h"
#include "net/rpc/turns.h"
#include "net/state_board.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "sim/saved/snapshot.h"
#include "sim/simulation.h"

namespace rodasolo {

// A Simulation that many threads share. Calls that change it take turns; the rest read its board.
// Requests come checked against their rules, and a Pacing with its defaults filled in.
class HostedSimulation {
 public:
  // Has the last use of a simulation that is being closed.
  using Keeper = std::function<void(const v1::SimulationInfo&, Simulation&)>;

  HostedSimulation(std::unique_ptr<Simulation> simulation, const std::string& id,
                   const std::string& name, const HostServices& services);

  absl::Status Step(Call& call, const v1::StepRequest& request, v1::StepResponse* response);
  BatchOutcome StepInBatch(const Call& call, const BatchOrder& order);
  absl::StatusOr<uint64_t> SendCommands(const Call& call, const v1::SendCommandsRequest& request);
  absl::StatusOr<Posting> SetState(const Call& call, const v1::SetStateRequest& request);
  absl::StatusOr<Posting> Reset(const Call& call);
  absl::StatusOr<Posting> SetSoil(const Call& call, const v1::Soil& soil);
  absl::StatusOr<Posting> SetPacing(const Call& call, const std::optional<v1::Pacing>& pacing);

  absl::StatusOr<Snapshot> TakeSnapshot(const Call& call);
  absl::Status Restore(const Call& call, const Snapshot& snapshot, const v1::RemoteSoil* solver,
                       v1::RestoreSnapshotResponse* response);

  // Gives the snapshot that the sink's bytes follow.
  absl::StatusOr<Snapshot> StartRecording(const Call& call, const std::string& id,
                                          RecordingSink sink);
  absl::Status StopRecording(const Call& call, const std::string& id);

  absl::Status GetDeformation(const Call& call, const v1::DeformationMark& since,
                              const Sender<v1::GetDeformationResponse>& send);

  StateBoard& board() { return board_; }
  const Scene& scene() const { return scene_; }
  const Surface& surface() const { return surface_; }

  // Whether its clock is held up in a step on a solver.
  bool WaitsOnSolver() const { return waits_on_solver_; }

  // Ends its calls with `why`, then its watchers and recordings, and tears its soil down. For a
  // keeper, the step under way is finished, and not cancelled. Call it once.
  void Close(const absl::Status& why, const Keeper& keep = nullptr);

 private:
  // The latest Step that stepped.
  struct StoredStep {
    v1::StepRequest request;
    uint32_t steps_done = 0;
    absl::Status status;
    Posting after;
  };

  absl::Status CheckMayStep(const v1::StepRequest& request) const;
  absl::Status TakeCommands(const RoverCommands& commands,
                            CommandKind kind = CommandKind::kStanding);
  void LeaseCommandsInForce();
  void DescribeSoil();
  absl::Status RunSteps(const Call& call, uint32_t steps, uint32_t& done);
  absl::Status StepOnce();
  bool IsQuick(uint32_t steps) const;
  absl::Status Tick();
  absl::StatusOr<Posting> Change(const Call& call, const std::function<absl::Status()>& change);
  bool PostIsDue() const;
  absl::Status Rewind();
  void UpdateInfo();
  Posting Post();

  // These, with StepInBatch, are in hosted_simulation_batch.cc.
  absl::Status BeginInBatch(const BatchOrder& order);
  void PostDraft();

  const Surface surface_;
  const Scene scene_;
  const HostServices& services_;
  std::atomic<bool> waits_on_solver_ = false;
  Turns turns_;
  StateBoard board_;

  // Only the holder of the turn uses these.
  std::unique_ptr<Simulation> simulation_;
  v1::SimulationInfo info_;
  WallClock::time_point posted_at_;
  std::optional<StoredStep> stored_;
  CommandLeases leases_;
  BatchMemory batch_;
  double step_time_ = kQuickCall;  // s that each step of the last call took.

  Metronome metronome_;  // Last, so that its thread ends first.
};

}  // namespace rodasolo
