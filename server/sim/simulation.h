// A scenario, running. The server owns its bodies.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "io/scenario/scenario.h"
#include "io/scenario/soil_factory.h"
#include "io/snapshot/soil_files.h"
#include "rodasolo/v1/state.pb.h"
#include "sim/commands/command_kind.h"
#include "sim/reports/scene.h"
#include "sim/soil_slot.h"

namespace rodasolo {

namespace v1 {
class RecordedJump;
class SavedSoil;
class SavedState;
}  // namespace v1

class CommandSchedule;
class Events;
class Recorder;
class World;
struct RoverState;
struct Snapshot;

// Takes the next bytes of a recording, and says whether it wants more. `last` marks its end.
using RecordingSink = std::function<bool(std::string_view bytes, bool last)>;

// A new epoch tells clients that the state has jumped. A run with no clients can keep its epoch.
enum class ResumeEpoch : uint8_t { kNext, kSame };

// Only Cancel is thread-safe. Each call validates its messages, and changes nothing if it fails.
class Simulation {
 public:
  // `id` names it to its soil, so it must be unique among all the servers that share a solver.
  static absl::StatusOr<std::unique_ptr<Simulation>> Create(LoadedScenario scenario,
                                                            SoilFactory soils, std::string id,
                                                            const ResourceLimits& limits);
  // `solver`, if given, is the new address of the snapshot's remote soil.
  static absl::StatusOr<std::unique_ptr<Simulation>> Resume(const Snapshot& snapshot,
                                                            SoilFactory soils, std::string id,
                                                            const ResourceLimits& limits,
                                                            const v1::RemoteSoil* solver = nullptr,
                                                            ResumeEpoch epoch = ResumeEpoch::kNext);
  ~Simulation();

  // An error names the step, the soil and the wheel.
  absl::Status Step(const std::stop_token& stop = {});

  // They act from the next step, until the next command of a client or of the scenario.
  absl::Status SetCommands(const RoverCommands& commands,
                           CommandKind kind = CommandKind::kStanding);
  // See CommandSchedule::HandBack.
  absl::Status HandBack();

  // Each of these raises the epoch.
  absl::Status SetState(const google::protobuf::RepeatedPtrField<v1::RoverChange>& changes);
  absl::Status SetSoil(const v1::Soil& soil, const ResourceLimits& limits);
  absl::Status Reset();
  // Restores a snapshot of the same scenario, on any soil, and returns warnings. If a solver fails
  // part-way, the error says that its soil may have changed.
  absl::StatusOr<std::vector<std::string>> Restore(const Snapshot& snapshot,
                                                   const ResourceLimits& limits,
                                                   const v1::RemoteSoil* solver = nullptr);

  absl::Status CheckSameScenario(const Snapshot& snapshot);

  // FAILED_PRECONDITION where the soil cannot save.
  absl::StatusOr<Snapshot> TakeSnapshot();

  // A recording's file is RecordingStart's snapshot, which needs nothing of the soil, then the
  // bytes that the sink gets. Several may run at once.
  Snapshot RecordingStart();
  void StartRecording(const std::string& name, RecordingSink sink);
  bool StopRecording(const std::string& name);  // False if none has that name.
  void StopRecordings();

  // As RecordingEntry.state_hash defines it.
  uint64_t StateHash() const;

  // See Soil::Cancel.
  void Cancel() { soil_.Cancel(); }

  // Replaces all of `out`.
  void ReadState(v1::SimulationState* out) const;
  // The same, but each rover has only its events and contacts, and is left for ReportRover to fill.
  void ReadSummary(v1::SimulationState* out) const;

  // The ruts and berms that have changed since that version, in this epoch.
  absl::StatusOr<Deformation> ReadDeformation(uint64_t since);

  Scene MakeScene() const;

  uint64_t step() const { return step_; }
  uint64_t epoch() const { return epoch_; }
  double time() const { return static_cast<double>(step_) / rate(); }  // s.
  // Whether the command in force is a client's, and not the scenario's.
  bool FollowsClient(int rover) const;
  std::string SoilName() const { return soil_.get()->Name(); }
  SoilLatency soil_latency() const;
  const World& world() const { return *world_; }
  const Events& events() const { return *events_; }
  const Surface& surface() const;
  const v1::Scenario& scenario() const { return loaded_.scenario; }
  const std::vector<std::string>& warnings() const { return loaded_.warnings; }

 private:
  Simulation(LoadedScenario scenario, SoilFactory soils, std::string id);

  double rate() const { return loaded_.scenario.rate(); }
  absl::Status Build(const Terrain* terrain, const ResourceLimits& limits);
  absl::Status ChangeSoil(std::unique_ptr<Soil> soil, uint64_t epoch, const ResourceLimits& limits,
                          const SoilSlot::Initializer& initialize = nullptr);
  void Rewind();
  absl::Status RestoreInEpoch(uint64_t epoch, const Snapshot& snapshot,
                              const v1::RemoteSoil* solver, const ResourceLimits& limits,
                              std::vector<std::string>& warnings);
  absl::Status RestoreSoil(uint64_t epoch, const Snapshot& snapshot, const v1::RemoteSoil* solver,
                           const ResourceLimits& limits, std::vector<std::string>& warnings);
  const std::shared_ptr<const v1::Scenario>& SavedScenario();
  void Save(v1::SavedSoil* soil, v1::SavedState* state) const;
  void SaveJump(v1::RecordedJump* jump) const;

  LoadedScenario loaded_;
  const SoilFactory soils_;
  const std::string id_;
  std::shared_ptr<const v1::Scenario> saved_scenario_;  // Snapshots share it.
  std::unique_ptr<World> world_;
  std::vector<RoverState> starts_;
  const std::unique_ptr<CommandSchedule> commands_;
  const std::unique_ptr<Events> events_;
  SoilSlot soil_;
  std::shared_ptr<const SoilFiles> soil_files_;
  const std::unique_ptr<Recorder> recorder_;  // The world queries the soil through it.
  uint64_t step_ = 0;
  uint64_t epoch_ = 0;
  bool soil_awaits_jump_ = false;  // The epoch has risen since the soil's last query.
};

}  // namespace rodasolo
