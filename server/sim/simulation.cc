#include "sim/simulation.h"

#include <google/protobuf/util/message_differencer.h>

#include <utility>

#include "io/snapshot/build.h"
#include "io/snapshot/rover_state.h"
#include "io/text/text.h"
#include "io/wire/deformation.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "sim/builders/world_builder.h"
#include "sim/commands/command_schedule.h"
#include "sim/commands/rover_change.h"
#include "sim/events.h"
#include "sim/fallback_soil.h"
#include "sim/recording/recorder.h"
#include "sim/reports/contacts.h"
#include "sim/reports/report.h"
#include "sim/terrain/soil_map.h"
#include "sim/world_snapshot.h"

namespace rodasolo {

Simulation::Simulation(LoadedScenario scenario, SoilFactory soils, std::string id)
    : loaded_(std::move(scenario)),
      soils_(std::move(soils)),
      id_(std::move(id)),
      commands_(std::make_unique<CommandSchedule>()),
      events_(std::make_unique<Events>(0)),
      recorder_(std::make_unique<Recorder>(*this, soil_)) {}

Simulation::~Simulation() = default;

absl::Status Simulation::Step(const std::stop_token& stop) {
  absl::Status status = world_->Step({epoch_, step_}, time(), 1 / rate(), stop);
  if (status.ok()) {
    ++step_;
    soil_awaits_jump_ = false;
    StopFallenRovers(*world_, time());
    events_->Observe(*world_, step_, rate());
    commands_->ApplyTimelines(step_, world_->rovers());
  } else {
    // A soil that was slow, or gave a bad answer, has still received its query.
    const bool unsent = absl::IsUnavailable(status) || absl::IsCancelled(status);
    soil_awaits_jump_ = soil_awaits_jump_ && unsent && world_->interruption()->ticks == 0;
    // Errors count steps from 1, so a failure of the first leaves the simulation at step 0.
    status = {status.code(), absl::StrCat("step ", step_ + 1, ": ", status.message(),
                                          "; the simulation is still at step ", step_)};
  }
  recorder_->RecordStep(status);
  return status;
}

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Create(LoadedScenario scenario,
                                                               SoilFactory soils, std::string id,
                                                               const ResourceLimits& limits) {
  std::unique_ptr<Simulation> self(
      new Simulation(std::move(scenario), std::move(soils), std::move(id)));
  const SourceMap& source = self->loaded_.source;
  RODASOLO_RETURN_IF_ERROR(source.Locate(self->Build(nullptr, limits)));
  absl::StatusOr<SoilOnTerrain> made =
      MakeSoilOnTerrain(self->soils_, self->scenario().soil(), TerrainFrameIn(*self->soil_files_),
                        self->loaded_.warnings, limits);
  RODASOLO_RETURN_IF_ERROR(source.Locate(made.status()));
  self->soil_files_ = made->files;
  RODASOLO_RETURN_IF_ERROR(self->ChangeSoil(std::move(made->soil), 0, limits));
  self->Rewind();
  WarnOfRigidGround(self->world(), self->SoilName(), self->loaded_.warnings);
  WarnOfRigidTyres(self->world(), self->SoilName(), self->loaded_.warnings);
  return self;
}

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Resume(const Snapshot& snapshot,
                                                               SoilFactory soils, std::string id,
                                                               const ResourceLimits& limits,
                                                               const v1::RemoteSoil* solver,
                                                               ResumeEpoch epoch) {
  std::unique_ptr<Simulation> self(
      new Simulation({*snapshot.scenario}, std::move(soils), std::move(id)));
  self->saved_scenario_ = snapshot.scenario;
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(self->Build(snapshot.terrain.get(), limits), "the saved scenario's "));
  const uint64_t first_epoch = snapshot.state.epoch() + (epoch == ResumeEpoch::kNext ? 1 : 0);
  RODASOLO_RETURN_IF_ERROR(
      self->RestoreInEpoch(first_epoch, snapshot, solver, limits, self->loaded_.warnings));
  return self;
}

absl::Status Simulation::Build(const Terrain* terrain, const ResourceLimits& limits) {
  std::optional<MapFrame> frame;
  RODASOLO_ASSIGN_OR_RETURN(world_, BuildWorld(loaded_, limits, terrain, &frame));
  soil_files_ = std::make_shared<const SoilFiles>(FilesOfTerrainFrame(frame));
  RODASOLO_ASSIGN_OR_RETURN(*commands_,
                            CommandSchedule::Build(scenario(), world_->rovers(), loaded_.warnings));
  RODASOLO_RETURN_IF_ERROR(PlaceRovers(loaded_, limits, *world_));
  // A snapshot is past its start, and must open whatever that was.
  RODASOLO_RETURN_IF_ERROR(CheckStarts(loaded_, /*refuses=*/terrain == nullptr, *world_));
  for (const Rover& rover : world_->members()) starts_.push_back(rover.state);
  return absl::OkStatus();
}

absl::Status Simulation::ChangeSoil(std::unique_ptr<Soil> soil, uint64_t epoch,
                                    const ResourceLimits& limits,
                                    const SoilSlot::Initializer& initialize) {
  RODASOLO_ASSIGN_OR_RETURN(
      const SoilTraits traits,
      soil_.Replace(std::move(soil), world_->Setup(id_, epoch, 1 / rate()), limits, initialize));
  world_->UseSoil(*recorder_, traits);
  epoch_ = epoch;
  soil_awaits_jump_ = false;
  return absl::OkStatus();
}

void Simulation::Rewind() {
  const std::span<Rover> rovers = world_->rovers();
  step_ = 0;
  soil_awaits_jump_ = false;
  *events_ = Events(rovers.size());
  for (size_t i = 0; i < starts_.size(); ++i) world_->members()[i].state = starts_[i];
  commands_->Rewind();
  commands_->ApplyTimelines(0, rovers);
  world_->Restart(0, 1 / rate());
}

absl::Status Simulation::SetCommands(const RoverCommands& commands, CommandKind kind) {
  RODASOLO_RETURN_IF_ERROR(commands_->ApplyClientCommands(commands, kind, world_->rovers()));
  recorder_->RecordCommands(commands);
  return absl::OkStatus();
}

absl::Status Simulation::HandBack() {
  RODASOLO_ASSIGN_OR_RETURN(const RoverCommands commands,
                            commands_->HandBack(scenario(), world_->rovers()));
  if (!commands.empty()) recorder_->RecordCommands(commands);
  return absl::OkStatus();
}

absl::Status Simulation::SetState(
    const google::protobuf::RepeatedPtrField<v1::RoverChange>& changes) {
  RODASOLO_RETURN_IF_ERROR(ApplyChanges(changes, world_->rovers()));
  ++epoch_;
  soil_awaits_jump_ = true;
  world_->Restart(time(), 1 / rate());
  recorder_->Record([&](auto& entry) { *entry.mutable_set_state()->mutable_rovers() = changes; });
  return absl::OkStatus();
}

absl::Status Simulation::SetSoil(const v1::Soil& soil, const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(CheckSettings(soil, "soil"));
  v1::Soil filled = soil;
  if (filled.kind_case() == v1::Soil::KIND_NOT_SET) filled.mutable_rigid();
  FillDefaults(filled);
  std::vector<std::string> warnings;
  RODASOLO_ASSIGN_OR_RETURN(
      SoilOnTerrain made,
      MakeSoilOnTerrain(soils_, filled, TerrainFrameIn(*soil_files_), warnings, limits));
  RODASOLO_RETURN_IF_ERROR(ChangeSoil(std::move(made.soil), epoch_ + 1, limits));
  for (Rover& rover : world_->members()) rover.ClearContactHistory();
  world_->Restart(time(), 1 / rate());
  *loaded_.scenario.mutable_soil() = std::move(filled);
  soil_files_ = std::move(made.files);
  recorder_->Record([&](auto& entry) { SaveJump(entry.mutable_set_soil()); });
  return absl::OkStatus();
}

absl::Status Simulation::Reset() {
  RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits,
                            soil_.Reset(world_->Setup(id_, epoch_ + 1, 1 / rate())));
  world_->UseSoil(*recorder_, traits);
  ++epoch_;
  Rewind();
  recorder_->Record([&](auto& entry) { SaveJump(entry.mutable_reset()); });
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> Simulation::Restore(const Snapshot& snapshot,
                                                             const ResourceLimits& limits,
                                                             const v1::RemoteSoil* solver) {
  std::vector<std::string> warnings;
  RODASOLO_RETURN_IF_ERROR(RestoreInEpoch(epoch_ + 1, snapshot, solver, limits, warnings));
  return warnings;
}

absl::Status Simulation::RestoreInEpoch(uint64_t epoch, const Snapshot& snapshot,
                                        const v1::RemoteSoil* solver, const ResourceLimits& limits,
                                        std::vector<std::string>& warnings) {
  const v1::SavedState& saved = snapshot.state;
  RODASOLO_RETURN_IF_ERROR(CheckSameScenario(snapshot));
  absl::StatusOr<RestoredWorld> restored = LoadWorld(saved, world());
  RODASOLO_RETURN_IF_ERROR(Prefixed(restored.status(), "the saved state is damaged: "));
  if (!IsThisBuild(snapshot.header.build())) {
    warnings.push_back(absl::StrCat(
        "the snapshot is from another build (", DescribeBuild(snapshot.header.build()),
        "; this is ", DescribeBuild(ThisBuild()), "), so the run may differ from the first"));
  }
  RODASOLO_RETURN_IF_ERROR(RestoreSoil(epoch, snapshot, solver, limits, warnings));

  // The soil treats the epoch that it was just given as the one in which it was saved.
  soil_awaits_jump_ = saved.soil_awaits_jump();
  if (soil_awaits_jump_) ++epoch_;
  step_ = saved.step();
  *events_ = std::move(restored->events);
  commands_->Load(saved);
  for (size_t i = 0; i < restored->rovers.size(); ++i)
    world_->members()[i].state = std::move(restored->rovers[i]);
  if (restored->interruption) {
    restored->interruption->id.epoch = epoch_;
    restored->interruption->id.step = step_;
  }
  world_->Resume(std::move(restored->interruption));
  recorder_->Record([&](auto& entry) { SaveJump(entry.mutable_restore()); });
  return absl::OkStatus();
}

absl::Status Simulation::RestoreSoil(uint64_t epoch, const Snapshot& snapshot,
                                     const v1::RemoteSoil* solver, const ResourceLimits& limits,
                                     std::vector<std::string>& warnings) {
  RODASOLO_ASSIGN_OR_RETURN(v1::Soil settings, WithSolver(snapshot.soil.soil(), solver));
  const SoilTraits& traits = world_->traits();

  // Reuse the current soil if it is the same, since a new set-up may take a solver minutes.
  if (soil_.get() != nullptr &&
      google::protobuf::util::MessageDifferencer::Equals(settings, scenario().soil()) &&
      (soil_files_ == snapshot.soil_files || *soil_files_ == *snapshot.soil_files) &&
      HasSameTraits(traits, snapshot.soil.traits())) {
    absl::Status status = LoadSoilState(snapshot, epoch, *soil_.get(), traits);
    if (status.ok()) epoch_ = epoch;
    if (status.ok() || !settings.has_remote() || absl::IsFailedPrecondition(status) ||
        traits.memory == SoilMemory::kStateless) {
      return status;
    }
    return {status.code(), absl::StrCat(status.message(), "; the rovers are still at step ", step_,
                                        ", but the solver's soil may be lost: restore or reset")};
  }

  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> fresh,
                            RemakeSoil(soils_, settings, *snapshot.soil_files, limits));
  RODASOLO_RETURN_IF_ERROR(ChangeSoil(std::move(fresh), epoch, limits,
                                      std::bind_front(LoadSoilState, std::cref(snapshot), epoch)));
  if (!HasSameTraits(traits, snapshot.soil.traits())) {
    warnings.push_back(absl::StrCat("soil ", SoilName(), " declares other traits than the ",
                                    "snapshot's did, so the run may differ from the first"));
  }
  soil_files_ = snapshot.soil_files;
  *loaded_.scenario.mutable_soil() = std::move(settings);
  return absl::OkStatus();
}

const std::shared_ptr<const v1::Scenario>& Simulation::SavedScenario() {
  if (!saved_scenario_)
    saved_scenario_ = std::make_shared<v1::Scenario>(ScenarioToSave(scenario()));
  return saved_scenario_;
}

absl::Status Simulation::CheckSameScenario(const Snapshot& snapshot) {
  return rodasolo::CheckSameScenario(snapshot, *SavedScenario(), world_->terrain());
}

void Simulation::Save(v1::SavedSoil* soil, v1::SavedState* state) const {
  *soil->mutable_soil() = scenario().soil();
  ToProto(world_->traits(), SoilName(), soil->mutable_traits());
  state->set_epoch(epoch_);
  state->set_step(step_);
  state->set_soil_awaits_jump(soil_awaits_jump_);
  SaveWorld(world(), state);
  commands_->Save(state);
  events_->Save(state);
}

void Simulation::SaveJump(v1::RecordedJump* jump) const {
  Save(jump->mutable_soil(), jump->mutable_state());
  ForEachFilePath(*jump->mutable_soil(), EscapeNonUtf8);
}

absl::StatusOr<Snapshot> Simulation::TakeSnapshot() {
  Snapshot snapshot = RecordingStart();
  snapshot.soil_files = soil_files_;
  RODASOLO_ASSIGN_OR_RETURN(snapshot.soil_state, SaveSoilState(*soil_.get(), world_->traits()));
  return snapshot;
}

Snapshot Simulation::RecordingStart() {
  Snapshot snapshot;
  *snapshot.header.mutable_build() = ThisBuild();
  snapshot.scenario = SavedScenario();
  snapshot.terrain = std::make_shared<const Terrain>(world_->terrain());
  Save(&snapshot.soil, &snapshot.state);
  return snapshot;
}

void Simulation::StartRecording(const std::string& name, RecordingSink sink) {
  recorder_->Start(name, std::move(sink));
}

bool Simulation::StopRecording(const std::string& name) { return recorder_->Stop(name); }

void Simulation::StopRecordings() { recorder_->StopAll(); }

uint64_t Simulation::StateHash() const { return HashRovers(world_->members()); }

void Simulation::ReadState(v1::SimulationState* out) const {
  ReadSummary(out);
  std::vector<PosedSolid> loose;
  FindScannedBodies(world(), loose);
  for (int i = 0; i < out->rovers_size(); ++i) {
    ReportRover(world_->rovers()[i], world_->settings().gravity, {world_->terrain(), loose, time()},
                out->mutable_rovers(i));
  }
}

void Simulation::ReadSummary(v1::SimulationState* out) const {
  out->Clear();
  out->set_epoch(epoch_);
  out->set_step(step_);
  out->set_time(time());
  events_->Report(world(), out);
  ReportContacts(world(), out);
  if (!world_->settings().takes_bodies) WarnOfRigidBellies(SoilName(), out);
  ReportFallback(*soil_.get(), out);
}

absl::StatusOr<Deformation> Simulation::ReadDeformation(uint64_t since) {
  absl::StatusOr<Deformation> changes = FlatIfUnimplemented(soil_.get()->ReadDeformation(since));
  RODASOLO_RETURN_IF_ERROR(Prefixed(changes.status(), "soil ", SoilName(), " "));
  return changes;
}

Scene Simulation::MakeScene() const { return Scene(*world_); }

SoilLatency Simulation::soil_latency() const {
  constexpr double kManySubsteps = 100;
  const bool many = MinSubsteps(world_->traits(), 1 / rate()) > kManySubsteps;
  return many ? SoilLatency::kLongRunning : soil_.get()->Latency();
}

bool Simulation::FollowsClient(int rover) const { return commands_->FollowsClient(rover); }
const Surface& Simulation::surface() const { return world_->terrain().surface(); }

}  // namespace rodasolo
