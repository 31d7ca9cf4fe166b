#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "io/snapshot/snapshot.h"
#include "net/batch_turn.h"
#include "net/checkpoint.h"
#include "net/command_leases.h"
#include "net/grpc/turns.h"
#include "net/host_services.h"
#include "net/metronome.h"
#include "net/snapshot_store.h"
#include "net/state_board.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// A Simulation that many threads share. Calls that change it take turns; the rest read its board.
// Requests come checked against their rules, and a Pacing with its defaults filled in.
class HostedSimulation {
 public:
  HostedSimulation(std::unique_ptr<Simulation> simulation, const std::string& id,
                   const std::string& name, const HostServices& services,
                   SnapshotUser snapshot_user);

  absl::Status Step(Call& call, const v1::StepRequest& request, v1::StepResponse* response);
  BatchOutcome StepInBatch(const Call& call, const BatchOrder& order);
  absl::StatusOr<uint64_t> SendCommands(const Call& call, const v1::SendCommandsRequest& request);
  absl::StatusOr<Posting> SetState(const Call& call, const v1::SetStateRequest& request);
  absl::StatusOr<Posting> Reset(const Call& call);
  absl::StatusOr<Posting> SetSoil(const Call& call, const v1::Soil& soil,
                                  const ResourceLimits& limits);
  absl::StatusOr<Posting> SetPacing(const Call& call, const std::optional<v1::Pacing>& pacing);

  absl::StatusOr<Snapshot> TakeSnapshot(const Call& call);
  absl::Status Restore(const Call& call, const Snapshot& snapshot, const ResourceLimits& limits,
                       const v1::RemoteSoil* solver, v1::RestoreSnapshotResponse* response);

  // For the state folder. It comes between two steps, even those of one long call.
  absl::StatusOr<Checkpoint> TakeCheckpoint(const Call& call);
  // The same after RefuseCalls, once the step under way has ended.
  absl::StatusOr<Checkpoint> TakeLastCheckpoint(const Call& call,
                                                std::optional<uint64_t> saved_revision);
  // It starts at 0, and rises whenever a snapshot would differ.
  uint64_t revision() const { return revision_; }
  uint64_t first_step() const { return first_step_; }
  // SolverAllowance of its soil, or 0 if that is built in.
  double solver_allowance() const { return solver_allowance_; }

  // Gives the snapshot that the queue's bytes follow.
  absl::StatusOr<Snapshot> StartRecording(const Call& call, const std::string& id,
                                          std::shared_ptr<RecordingQueue> queue);
  absl::Status StopRecording(const Call& call, const std::string& id);

  absl::Status GetDeformation(const Call& call, const v1::DeformationMark& since,
                              const Sender<v1::GetDeformationResponse>& send);

  StateBoard& board() { return board_; }
  const Scene& scene() const { return scene_; }
  const Surface& surface() const { return surface_; }

  const SnapshotUser& snapshot_user() const { return snapshot_user_; }

  bool ClockIsRunning() const { return metronome_.running(); }

  // Ends its calls with `why`. The step under way is finished, and not cancelled.
  void RefuseCalls(const absl::Status& why) { turns_.Close(why); }
  // Ends its calls, even one that waits on a solver, then its watchers and recordings, and tears
  // its soil down. Call it once.
  void Close(const absl::Status& why);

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
  absl::Status StepOnce(const std::stop_token& stop);
  bool IsQuick(uint32_t steps) const;
  absl::Status Tick();
  absl::StatusOr<Posting> Change(const Call& call, const std::function<absl::Status()>& change);
  bool PostIsDue() const;
  absl::Status Rewind();
  void UpdateInfo();
  Posting Post();

  // These, with the calls for snapshots and recordings, are in hosted_simulation_saving.cc.
  absl::StatusOr<Checkpoint> MakeCheckpoint(std::optional<uint64_t> saved_revision = {});
  void AnswerCheckpointRequest();
  // One whose reader lock-step must wait for, or null. It drops those that have ended.
  RecordingQueue* LaggingRecording();
  // Whatever makes an entry in a recording calls this first.
  absl::Status AwaitRecorders(const Call& call);

  // These, with StepInBatch, are in hosted_simulation_batch.cc.
  absl::Status BeginInBatch(const BatchOrder& order);
  void PostDraft();

  const Surface surface_;
  const Scene scene_;
  const HostServices& services_;
  const SnapshotUser snapshot_user_;
  const uint64_t first_step_;
  std::atomic<uint64_t> revision_ = 0;
  std::atomic<double> solver_allowance_ = 0;
  CheckpointRequest checkpoint_request_;
  Turns turns_;
  StateBoard board_;

  // Only the holder of the turn uses these.
  std::unique_ptr<Simulation> simulation_;
  v1::SimulationInfo info_;
  WallClock::time_point posted_at_;
  std::optional<StoredStep> stored_;
  CommandLeases leases_;
  std::map<std::string, std::shared_ptr<RecordingQueue>> recordings_;  // By id.
  BatchMemory batch_;
  double step_time_ = kQuickCall;  // s that each step of the last call took.

  Metronome metronome_;  // Last, so that its thread ends first.
};

}  // namespace rodasolo
