#include "sim/world_snapshot.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

#include "boundary/answer.h"
#include "io/snapshot/rover_state.h"
#include "io/snapshot/terrain_parts.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"

namespace rodasolo {
namespace {

using google::protobuf::util::MessageDifferencer;

constexpr uint64_t kMaxCount = uint64_t{1} << 53;  // Of steps or epochs.

WorldSize SizeOf(const World& world) {
  return {world.rovers().size(), world.terrain().bodies().size()};
}

absl::StatusOr<Interruption> LoadInterruption(const v1::SavedInterruption& in, const World& world) {
  Interruption out{{.substep = in.substep(), .attempt = in.attempt()}, in.ticks()};
  if (in.rovers_size() != (in.ticks() > 0 ? std::ssize(world.members()) : 0)) {
    return InvalidField("interruption", " has ", in.rovers_size(), " rovers");
  }
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(out.rovers.emplace_back(),
                              LoadRover(*world.members()[i].model, in.rovers(i), SizeOf(world),
                                        ItemPath("interruption", "rovers", i)));
  }
  return out;
}

}  // namespace

void SaveWorld(const World& world, v1::SavedState* out) {
  for (const Rover& body : world.loose_bodies())
    SaveRover(*body.model, body.state, out->add_loose_bodies());
  for (const Rover& rover : world.rovers())
    SaveRover(*rover.model, rover.state, out->add_rovers()->mutable_motion());
  const std::optional<Interruption>& interruption = world.interruption();
  if (!interruption) return;
  v1::SavedInterruption* saved = out->mutable_interruption();
  saved->set_substep(interruption->id.substep);
  saved->set_attempt(interruption->id.attempt);
  saved->set_ticks(static_cast<uint32_t>(interruption->ticks));
  for (size_t i = 0; i < interruption->rovers.size(); ++i) {
    SaveRover(*world.members()[i].model, interruption->rovers[i], saved->add_rovers());
  }
  // A rover that diverged in that step may have non-finite values, and the file must still open.
  if (!LoadInterruption(*saved, world).ok()) out->clear_interruption();
}

absl::StatusOr<RestoredWorld> LoadWorld(const v1::SavedState& in, const World& world) {
  if (in.rovers_size() != std::ssize(world.rovers())) {
    return Invalid("it has ", in.rovers_size(), " rovers, and its scenario ",
                   world.rovers().size());
  }
  if (std::max(in.step(), in.epoch()) > kMaxCount) {
    return Invalid("it is at step ", in.step(), " of epoch ", in.epoch());
  }
  RestoredWorld out;
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(out.rovers.emplace_back(),
                              LoadRover(*world.rovers()[i].model, in.rovers(i).motion(),
                                        SizeOf(world), IndexPath("rovers", i) + ".motion"));
  }
  if (in.loose_bodies_size() != std::ssize(world.loose_bodies())) {
    return InvalidField("loose_bodies", " has ", in.loose_bodies_size(),
                        " bodies, and the terrain ", world.loose_bodies().size());
  }
  for (int i = 0; i < in.loose_bodies_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(out.rovers.emplace_back(),
                              LoadRover(*world.loose_bodies()[i].model, in.loose_bodies(i),
                                        SizeOf(world), IndexPath("loose_bodies", i)));
  }
  RODASOLO_ASSIGN_OR_RETURN(out.events, Events::Load(in, SizeOf(world)));
  if (in.has_interruption()) {
    RODASOLO_ASSIGN_OR_RETURN(out.interruption, LoadInterruption(in.interruption(), world));
  }
  return out;
}

v1::Scenario ScenarioToSave(v1::Scenario scenario) {
  scenario.clear_soil();
  if (scenario.terrain().has_heightfield()) {
    // Clearing them would keep their memory.
    google::protobuf::RepeatedField<double>().Swap(
        scenario.mutable_terrain()->mutable_heightfield()->mutable_heights());
  }
  return scenario;
}

absl::Status CheckSameScenario(const Snapshot& snapshot, const v1::Scenario& own,
                               const Terrain& terrain) {
  const auto differs = [](const std::string& what) {
    return absl::FailedPreconditionError(
        absl::StrCat("the snapshot is of another scenario, which differs in its `", what,
                     "`; create a simulation from the snapshot instead"));
  };
  if (!SameTerrain(*snapshot.terrain, terrain)) return differs("terrain");
  if (snapshot.scenario.get() == &own) return absl::OkStatus();
  const auto& descriptor = *v1::Scenario::descriptor();
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const std::vector field = {descriptor.field(i)};
    const std::string name(field[0]->name());
    // The terrain was compared as it was built, wherever its files now are.
    if (name == "duration" || name == "terrain") continue;
    MessageDifferencer differencer;
    if (!differencer.CompareWithFields(*snapshot.scenario, own, field, field)) {
      return differs(name);
    }
  }
  return absl::OkStatus();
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

bool HasSameTraits(const SoilTraits& traits, const v1::SoilTraits& saved) {
  v1::SoilTraits now;
  ToProto(traits, saved.name(), &now);
  // These say nothing of the soil's state, and a soil may gain them in a later release.
  now.set_partial_queries(saved.partial_queries());
  now.set_takes_bodies(saved.takes_bodies());
  now.set_flattens_tyres(saved.flattens_tyres());
  return MessageDifferencer::Equals(now, saved);
}

absl::StatusOr<std::string> SaveSoilState(Soil& soil, const SoilTraits& traits) {
  absl::StatusOr<std::string> saved = soil.Save();
  if (!absl::IsUnimplemented(saved.status())) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(saved.status(), "soil ", soil.Name(), " "));
    return saved;
  }
  if (traits.memory == SoilMemory::kStateless) return std::string();
  return absl::FailedPreconditionError(absl::StrCat(
      "soil ", soil.Name(), " cannot save its state, so no snapshot can be taken; its solver must ",
      "offer SaveSoil and RestoreSoil, or declare itself stateless (a recording needs neither)"));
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

}  // namespace rodasolo
