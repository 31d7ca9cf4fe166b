// The part of a simulation that takes and restores snapshots, and starts recordings.
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "boundary/answer.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "sim/names.h"
#include "sim/saved/build.h"
#include "sim/saved/paths.h"
#include "sim/saved/rover_state.h"
#include "sim/saved/state_hash.h"
#include "sim/saved/terrain_parts.h"
#include "sim/simulation_parts.h"

namespace rodasolo {
namespace {

using google::protobuf::util::MessageDifferencer;

constexpr uint64_t kLargestCount = uint64_t{1} << 53;  // Of steps or epochs.

// A SavedState, checked and ready to take over.
struct BodySide {
  std::vector<RoverState> rovers;
  Events events{0};
  std::optional<World::Interruption> interruption;
};

WorldSize SizeOf(const World& world) {
  return {world.rovers().size(), world.terrain().bodies().size()};
}

absl::StatusOr<World::Interruption> LoadInterruption(const v1::SavedInterruption& in,
                                                     const World& world) {
  World::Interruption out{{.substep = in.substep(), .attempt = in.attempt()}, in.ticks()};
  if (in.rovers_size() != (in.ticks() > 0 ? std::ssize(world.rovers()) : 0)) {
    return Invalid("interruption has ", in.rovers_size(), " rovers");
  }
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(out.rovers.emplace_back(),
                              LoadRover(*world.rovers()[i].model, in.rovers(i), SizeOf(world),
                                        ItemPath("interruption", "rovers", i)));
  }
  return out;
}

absl::StatusOr<BodySide> LoadBodySide(const v1::SavedState& in, const World& world) {
  if (in.rovers_size() != std::ssize(world.rovers())) {
    return Invalid("it has ", in.rovers_size(), " rovers, and its scenario ",
                   world.rovers().size());
  }
  if (std::max(in.step(), in.epoch()) > kLargestCount) {
    return Invalid("it is at step ", in.step(), " of epoch ", in.epoch());
  }
  BodySide out;
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(out.rovers.emplace_back(),
                              LoadRover(*world.rovers()[i].model, in.rovers(i).motion(),
                                        SizeOf(world), ItemPath("", "rovers", i) + ".motion"));
  }
  RODASOLO_ASSIGN_OR_RETURN(out.events, Events::Load(in, SizeOf(world)));
  if (in.has_interruption()) {
    RODASOLO_ASSIGN_OR_RETURN(out.interruption, LoadInterruption(in.interruption(), world));
  }
  return out;
}

absl::StatusOr<v1::Soil> WithSolver(v1::Soil soil, const v1::RemoteSoil* solver) {
  if (solver == nullptr) return soil;
  if (!soil.has_remote()) {
    return Invalid("a solver is given, but the snapshot's soil is built in; leave it out");
  }
  RODASOLO_RETURN_IF_ERROR(CheckSettings(*solver, "solver"));
  const v1::RemoteSoil before = soil.remote();
  soil.mutable_remote()->MergeFrom(*solver);
  FillDefaults(soil);
  if (soil.remote().has_fallback() != before.has_fallback() ||
      !MessageDifferencer::Equals(soil.remote().fallback(), before.fallback())) {
    return Invalid(
        "solver.fallback is not the snapshot's, which is part of its state; leave it out");
  }
  return soil;
}

bool DeclaresTheSame(const SoilTraits& traits, const v1::SoilTraits& saved) {
  v1::SoilTraits now;
  ToProto(traits, saved.name(), &now);
  now.set_partial_queries(saved.partial_queries());  // It says nothing of the soil's answers.
  return MessageDifferencer::Equals(now, saved);
}

absl::Status LoadSoilState(const Snapshot& snapshot, uint64_t epoch, Soil& soil,
                           const SoilTraits& traits) {
  const absl::Status status = soil.Restore(snapshot.soil_state, epoch);
  if (!absl::IsUnimplemented(status)) return WithSoilName(soil, status);
  if (traits.memory == SoilMemory::kStateless && snapshot.soil_state.empty()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "soil ", soil.Name(), " cannot restore its state; its solver must offer RestoreSoil"));
}

}  // namespace

const std::shared_ptr<const v1::Scenario>& Simulation::Parts::SavedScenario() {
  if (saved_scenario == nullptr) {
    auto scenario = std::make_shared<v1::Scenario>(loaded.scenario);
    scenario->clear_soil();
    if (scenario->terrain().has_heightfield()) {
      // Clearing them would keep their memory.
      google::protobuf::RepeatedField<double>().Swap(
          scenario->mutable_terrain()->mutable_heightfield()->mutable_heights());
    }
    saved_scenario = std::move(scenario);
  }
  return saved_scenario;
}

void Simulation::Parts::SaveSoilSettings(v1::SavedSoil* out) const {
  *out->mutable_soil() = loaded.scenario.soil();
  ToProto(world->traits(), soil->Name(), out->mutable_traits());
}

void Simulation::Parts::SaveBodySide(v1::SavedState* out) const {
  out->set_epoch(epoch);
  out->set_step(step);
  out->set_soil_awaits_jump(soil_awaits_jump);
  const std::span<const Rover> rovers = world->rovers();
  for (size_t i = 0; i < rovers.size(); ++i) {
    v1::SavedRover* rover = out->add_rovers();
    SaveRover(*rovers[i].model, rovers[i].state, rover->mutable_motion());
    rover->set_follows_client(client_control[i].active);
    if (const auto& standing = client_control[i].standing)
      *rover->mutable_client_command() = *standing;
  }
  events.Save(out);

  const std::optional<World::Interruption> interruption = world->interruption();
  if (!interruption) return;
  v1::SavedInterruption* saved = out->mutable_interruption();
  saved->set_substep(interruption->id.substep);
  saved->set_attempt(interruption->id.attempt);
  saved->set_ticks(static_cast<uint32_t>(interruption->ticks));
  for (size_t i = 0; i < interruption->rovers.size(); ++i) {
    SaveRover(*rovers[i].model, interruption->rovers[i], saved->add_rovers());
  }
  // A rover that ran away in that step may be past all numbers, and the file must still open.
  if (!LoadInterruption(*saved, *world).ok()) out->clear_interruption();
}

absl::Status Simulation::Parts::CheckSameScenario(const Snapshot& snapshot) {
  const auto differs = [](const std::string& what) {
    return absl::FailedPreconditionError(
        absl::StrCat("the snapshot is of another scenario, which differs in its `", what,
                     "`; create a simulation from the snapshot instead"));
  };
  if (!SameTerrain(*snapshot.terrain, world->terrain())) return differs("terrain");
  if (snapshot.scenario == SavedScenario()) return absl::OkStatus();
  const auto& descriptor = *v1::Scenario::descriptor();
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const std::vector field = {descriptor.field(i)};
    const std::string name(field[0]->name());
    // The terrain was compared as it was built, wherever its files now are.
    if (name == "duration" || name == "terrain") continue;
    MessageDifferencer differencer;
    if (!differencer.CompareWithFields(*snapshot.scenario, *saved_scenario, field, field)) {
      return differs(name);
    }
  }
  return absl::OkStatus();
}

absl::Status Simulation::Parts::RestoreSoil(const Snapshot& snapshot, const v1::RemoteSoil* solver,
                                            uint64_t new_epoch, std::vector<std::string>& warnings,
                                            const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(v1::Soil settings, WithSolver(snapshot.soil.soil(), solver));
  const v1::SoilTraits& declared = snapshot.soil.traits();

  // The soil in use needs no new set-up, which may take a solver minutes.
  if (soil != nullptr && MessageDifferencer::Equals(settings, loaded.scenario.soil()) &&
      (soil_files == snapshot.soil_files || *soil_files == *snapshot.soil_files) &&
      DeclaresTheSame(world->traits(), declared)) {
    absl::Status status = LoadSoilState(snapshot, new_epoch, *soil, world->traits());
    if (status.ok()) epoch = new_epoch;
    if (status.ok() || !settings.has_remote() || absl::IsFailedPrecondition(status) ||
        world->traits().memory == SoilMemory::kStateless) {
      return status;
    }
    return {status.code(), absl::StrCat(status.message(), "; the rovers are still at step ", step,
                                        ", but the solver's soil may be lost: restore or reset")};
  }

  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> fresh,
                            MakeSoilFromFiles(soils, settings, *snapshot.soil_files, limits));
  RODASOLO_RETURN_IF_ERROR(
      ChangeSoil(std::move(fresh), new_epoch, limits, [&](Soil& arrived, const SoilTraits& traits) {
        return LoadSoilState(snapshot, new_epoch, arrived, traits);
      }));
  if (!DeclaresTheSame(world->traits(), declared)) {
    warnings.push_back(absl::StrCat("soil ", soil->Name(), " declares other traits than the ",
                                    "snapshot's did, so the run may differ from the first"));
  }
  soil_files = snapshot.soil_files;
  *loaded.scenario.mutable_soil() = std::move(settings);
  return absl::OkStatus();
}

void Simulation::Parts::RecordJump(v1::RecordedJump* (v1::RecordingEntry::*kind)()) {
  Record([&](v1::RecordingEntry& entry) {
    v1::RecordedJump* jump = (entry.*kind)();
    SaveSoilSettings(jump->mutable_soil());
    ForEachPath(*jump, MakeReadable);
    SaveBodySide(jump->mutable_state());
  });
}

void Simulation::Parts::DropRecorder() {
  recorder.reset();
  ConnectSoil(world->traits());
}

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Resume(const Snapshot& snapshot,
                                                               SoilFactory soils, std::string id,
                                                               const ResourceLimits& limits,
                                                               const v1::RemoteSoil* solver,
                                                               ResumeEpoch epoch) {
  std::unique_ptr<Simulation> simulation(new Simulation(std::make_unique<Parts>()));
  Parts& parts = *simulation->parts_;
  parts.loaded.scenario = *snapshot.scenario;
  parts.saved_scenario = snapshot.scenario;
  parts.soils = std::move(soils);
  parts.id = std::move(id);
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(parts.Build(snapshot.terrain.get(), limits), "the saved scenario's "));
  RODASOLO_ASSIGN_OR_RETURN(
      const std::vector<std::string> warnings,
      simulation->RestoreInEpoch(snapshot.state.epoch() + (epoch == ResumeEpoch::kNext ? 1 : 0),
                                 snapshot, solver, limits));
  parts.loaded.warnings.insert(parts.loaded.warnings.end(), warnings.begin(), warnings.end());
  return simulation;
}

absl::StatusOr<std::vector<std::string>> Simulation::Restore(const Snapshot& snapshot,
                                                             const ResourceLimits& limits,
                                                             const v1::RemoteSoil* solver) {
  return RestoreInEpoch(parts_->epoch + 1, snapshot, solver, limits);
}

absl::StatusOr<std::vector<std::string>> Simulation::RestoreInEpoch(uint64_t epoch,
                                                                    const Snapshot& snapshot,
                                                                    const v1::RemoteSoil* solver,
                                                                    const ResourceLimits& limits) {
  Parts& parts = *parts_;
  const v1::SavedState& saved = snapshot.state;
  RODASOLO_RETURN_IF_ERROR(parts.CheckSameScenario(snapshot));
  absl::StatusOr<BodySide> body = LoadBodySide(saved, *parts.world);
  RODASOLO_RETURN_IF_ERROR(Prefixed(body.status(), "the saved state is damaged: "));
  std::vector<std::string> warnings;
  if (!IsThisBuild(snapshot.header.build())) {
    warnings.push_back(absl::StrCat(
        "the snapshot is from another build (", BuildInWords(snapshot.header.build()), "; this is ",
        BuildInWords(ThisBuild()), "), so the run may differ from the first"));
  }
  RODASOLO_RETURN_IF_ERROR(parts.RestoreSoil(snapshot, solver, epoch, warnings, limits));

  // The soil takes the epoch that it was just given as the one that it was saved in.
  parts.soil_awaits_jump = saved.soil_awaits_jump();
  if (parts.soil_awaits_jump) ++parts.epoch;
  parts.step = saved.step();
  parts.events = std::move(body->events);
  parts.client_control.assign(saved.rovers_size(), {});
  for (int i = 0; i < saved.rovers_size(); ++i) {
    parts.world->rovers()[i].state = std::move(body->rovers[i]);
    parts.client_control[i].active = saved.rovers(i).follows_client();
    if (saved.rovers(i).has_client_command()) {
      parts.client_control[i].standing = saved.rovers(i).client_command();
    }
    auto& [entries, next] = parts.timelines[i];
    next = std::ranges::count_if(entries, [step = static_cast<double>(parts.step)](auto& entry) {
      return entry.first <= step;
    });
  }
  if (body->interruption) {
    body->interruption->id.epoch = parts.epoch;
    body->interruption->id.step = parts.step;
  }
  parts.world->Resume(std::move(body->interruption));
  parts.RecordJump(&v1::RecordingEntry::mutable_restore);
  return warnings;
}

absl::Status Simulation::CheckSameScenario(const Snapshot& snapshot) {
  return parts_->CheckSameScenario(snapshot);
}

absl::StatusOr<Snapshot> Simulation::TakeSnapshot() {
  Snapshot snapshot = RecordingStart();
  snapshot.soil_files = parts_->soil_files;
  absl::StatusOr<std::string> saved = parts_->soil->Save();
  if (!absl::IsUnimplemented(saved.status())) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(saved.status(), "soil ", SoilName(), " "));
    snapshot.soil_state = *std::move(saved);
  } else if (parts_->world->traits().memory != SoilMemory::kStateless) {
    return absl::FailedPreconditionError(absl::StrCat(
        "soil ", SoilName(),
        " cannot save its state, so no snapshot can be taken; its solver must ",
        "offer SaveSoil and RestoreSoil, or declare itself stateless (a recording needs neither)"));
  }
  return snapshot;
}

Snapshot Simulation::RecordingStart() {
  Snapshot snapshot;
  *snapshot.header.mutable_build() = ThisBuild();
  snapshot.scenario = parts_->SavedScenario();
  snapshot.terrain = std::make_shared<const Terrain>(parts_->world->terrain());
  parts_->SaveSoilSettings(&snapshot.soil);
  parts_->SaveBodySide(&snapshot.state);
  return snapshot;
}

void Simulation::StartRecording(const std::string& name, RecordingSink sink) {
  if (parts_->recorder == nullptr) {
    parts_->recorder = std::make_unique<Recorder>(*this);
    parts_->ConnectSoil(parts_->world->traits());
  }
  parts_->recorder->Start(name, std::move(sink));
}

bool Simulation::StopRecording(const std::string& name) {
  if (parts_->recorder == nullptr || !parts_->recorder->Stop(name)) return false;
  if (parts_->recorder->idle()) parts_->DropRecorder();
  return true;
}

void Simulation::StopRecordings() {
  if (parts_->recorder == nullptr) return;
  parts_->recorder->StopAll();
  parts_->DropRecorder();
}

uint64_t Simulation::StateHash() const { return HashRovers(parts_->world->rovers()); }

}  // namespace rodasolo
