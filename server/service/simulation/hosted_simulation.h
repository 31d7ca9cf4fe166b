#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "io/snapshot/snapshot.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "service/call/fifo_lock.h"
#include "service/host_services.h"
#include "service/saving/checkpointer.h"
#include "service/saving/snapshot_store.h"
#include "service/simulation/batch_step.h"
#include "service/simulation/command_leases.h"
#include "service/simulation/real_time_pacer.h"
#include "service/simulation/state_publisher.h"
#include "sim/simulation.h"

namespace rodasolo {

// A Simulation shared between threads. Calls that change it hold its FIFO lock; the others read its
// published state. Requests must be validated already, and a Pacing must have its defaults.
class HostedSimulation {
 public:
  HostedSimulation(std::unique_ptr<Simulation> simulation, const std::string& id,
                   const std::string& name, const HostServices& services,
                   SnapshotUser snapshot_user);

  absl::Status Step(Call& call, const v1::StepRequest& request, v1::StepResponse* response);
  BatchOutcome StepInBatch(const Call& call, const BatchStep& batch);
  absl::StatusOr<uint64_t> SendCommands(const Call& call, const v1::SendCommandsRequest& request);
  absl::StatusOr<PublishedState> SetState(const Call& call, const v1::SetStateRequest& request);
  absl::StatusOr<PublishedState> Reset(const Call& call);
  absl::StatusOr<PublishedState> SetSoil(const Call& call, const v1::Soil& soil,
                                         const ResourceLimits& limits);
  absl::StatusOr<PublishedState> SetPacing(const Call& call,
                                           const std::optional<v1::Pacing>& pacing);

  absl::StatusOr<Snapshot> TakeSnapshot(const Call& call);
  absl::Status Restore(const Call& call, const Snapshot& snapshot, const ResourceLimits& limits,
                       const v1::RemoteSoil* solver, v1::RestoreSnapshotResponse* response);

  Checkpointer& checkpointer() { return checkpointer_; }
  // Starts at 0, and rises whenever a snapshot would differ.
  uint64_t revision() const { return revision_; }
  uint64_t first_step() const { return first_step_; }
  // SolverAllowance of its soil, or 0 if that is built in.
  double solver_allowance() const { return solver_allowance_; }

  // Returns the snapshot at which the recording starts.
  absl::StatusOr<Snapshot> StartRecording(const Call& call, const std::string& id,
                                          std::shared_ptr<RecordingQueue> queue);
  absl::Status StopRecording(const Call& call, const std::string& id);

  absl::Status GetDeformation(const Call& call, const v1::DeformationMark& since,
                              const Sender<v1::GetDeformationResponse>& send);

  StatePublisher& publisher() { return publisher_; }
  const Scene& scene() const { return scene_; }
  const Surface& surface() const { return surface_; }

  const SnapshotUser& snapshot_user() const { return snapshot_user_; }

  bool ClockIsRunning() const { return pacer_.running(); }

  // Fails its calls with `why`. The current step is allowed to finish.
  void RefuseCalls(const absl::Status& why) { lock_.Close(why); }
  // Ends its calls (even one waiting on a solver), its watchers and its recordings, and tears down
  // its soil. Call it only once.
  void Close(const absl::Status& why);

 private:
  // The latest Step call that advanced, kept so that a retry does not step twice.
  struct StoredStep {
    v1::StepRequest request;
    uint32_t steps_done = 0;
    absl::Status status;
    PublishedState after;
  };

  absl::Status CheckMayStep(const v1::StepRequest& request) const;
  absl::Status TakeCommands(const RoverCommands& commands,
                            CommandKind kind = CommandKind::kStanding);
  void LeaseCommandsInForce();
  void DescribeSoil();
  absl::Status RunSteps(const Call& call, uint32_t steps, uint32_t& done);
  absl::Status StepOnce(const std::stop_token& stop);
  absl::Status RunPacedSteps();
  absl::StatusOr<PublishedState> Change(const Call& call,
                                        const std::function<absl::Status()>& change);
  absl::Status BeginInBatch(const BatchStep& batch);
  bool PublishIsDue() const;
  absl::Status Rewind();
  void UpdateInfo();
  PublishedState Publish();
  void PublishLazily();
  absl::StatusOr<Checkpoint> MakeCheckpoint(std::optional<uint64_t> saved_revision);
  RecordingQueue* LaggingRecording();
  // Applies back-pressure. Anything that adds an entry to a recording calls this first.
  absl::Status AwaitRecorders(const Call& call);

  const Surface surface_;
  const Scene scene_;
  const HostServices& services_;
  const SnapshotUser snapshot_user_;
  const uint64_t first_step_;
  std::atomic<uint64_t> revision_ = 0;
  std::atomic<double> solver_allowance_ = 0;
  FifoLock lock_;
  Checkpointer checkpointer_{lock_, std::bind_front(&HostedSimulation::MakeCheckpoint, this)};
  StatePublisher publisher_;

  // Guarded by the lock.
  std::unique_ptr<Simulation> simulation_;
  v1::SimulationInfo info_;
  WallClock::time_point published_at_;
  std::optional<StoredStep> stored_;
  CommandLeases leases_;
  ActiveRecordings recordings_;
  StoredBatch stored_batch_;
  LazyPublisher lazy_publisher_;
  double step_time_ = kMaxInlineTime;  // Seconds per step in the last call.

  RealTimePacer pacer_;  // Last, so that its thread ends first.
};

}  // namespace rodasolo
