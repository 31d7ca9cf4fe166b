// A world's state to and from a snapshot, and the checks that a snapshot fits a simulation.
#pragma once

#include <optional>
#include <vector>

#include "io/snapshot/snapshot.h"
#include "sim/events.h"
#include "sim/world.h"

namespace rodasolo {

// A SavedState that has been checked against a world.
struct RestoredWorld {
  std::vector<RoverState> rovers;  // And then the loose bodies.
  Events events{0};
  std::optional<Interruption> interruption;
};

// Adds the rovers, and any interrupted step.
void SaveWorld(const World& world, v1::SavedState* out);
absl::StatusOr<RestoredWorld> LoadWorld(const v1::SavedState& in, const World& world);

// The scenario as a snapshot holds it: without the soil or the terrain's heights.
v1::Scenario ScenarioToSave(v1::Scenario scenario);

// `own` is a result of ScenarioToSave.
absl::Status CheckSameScenario(const Snapshot& snapshot, const v1::Scenario& own,
                               const Terrain& terrain);

// `solver`, if given, is the new address of the snapshot's remote soil.
absl::StatusOr<v1::Soil> WithSolver(v1::Soil soil, const v1::RemoteSoil* solver);

bool HasSameTraits(const SoilTraits& traits, const v1::SoilTraits& saved);

absl::StatusOr<std::string> SaveSoilState(Soil& soil, const SoilTraits& traits);
absl::Status LoadSoilState(const Snapshot& snapshot, uint64_t epoch, Soil& soil,
                           const SoilTraits& traits);

}  // namespace rodasolo
