// Rovers, loose bodies, terrain and soil, and the step that joins them. docs/architecture.md walks
// through it.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "multibody/collision/pair_contacts.h"
#include "sim/sleep.h"
#include "sim/soil_query.h"
#include "sim/step_rollback.h"
#include "sim/substep_schedule.h"
#include "vehicle/steppers/stepper.h"

namespace rodasolo {

struct WorldSettings : StepSettings {
  bool explicit_coupling = false;
  bool rovers_collide = true;
  int substeps = 1;  // The fewest in a step.
  int attempts = 1;  // The most queries for one substep.
};

class World {
 public:
  // `members` has the rovers, and then the terrain's loose bodies.
  World(Terrain terrain, std::vector<Rover> members, const WorldSettings& settings);

  SoilSetup Setup(const std::string& simulation, uint64_t epoch, double dt) const;

  // Chooses the stepper. The soil has been set up, and must outlive its use here.
  void UseSoil(Soil& soil, const SoilTraits& traits);

  // For a body that a client owns and moves in whole steps. Unless `probe_terrain`, each wheel has
  // only the ground that the client puts in its ground cache. Only its wheels meet the soil, and
  // loose bodies are left out. Call it before UseSoil.
  void FollowClient(bool probe_terrain);

  // Call it after teleporting rovers. It detects collisions, and discards any interrupted step.
  void Restart(double time, double dt);

  // This and the rovers' states are all that one step leaves for the next.
  const std::optional<Interruption>& interruption() const { return rollback_.interruption(); }
  // Call it, in place of Restart, after restoring saved states.
  void Resume(std::optional<Interruption> interruption);

  // Takes one step from `time` (s), in as many substeps as it needs; `id` names the first query.
  // After a failure the rovers are as they were, and the next call resumes at the failed query.
  absl::Status Step(QueryId id, double time, double dt, const std::stop_token& stop);

  std::span<Rover> members() { return members_; }
  std::span<const Rover> members() const { return members_; }
  std::span<Rover> rovers() { return members().first(rover_count_); }
  std::span<const Rover> rovers() const { return members().first(rover_count_); }
  std::span<const Rover> loose_bodies() const { return members().subspan(rover_count_); }
  std::span<const int> awake() const { return sleep_.awake(); }  // Indices of members.
  std::span<const MultibodyView> bodies() const { return bodies_; }
  const Terrain& terrain() const { return terrain_; }
  const WorldSettings& settings() const { return settings_; }
  const SoilTraits& traits() const { return traits_; }
  PairCollider& pair_collider() { return pair_collider_; }
  // How many substeps the last step took.
  uint32_t substeps() const { return substeps_; }
  // The attempt number of the last query.
  uint32_t attempt() const { return attempt_; }

 private:
  QueryId BeginStep(const QueryId& id, double dt, int64_t parts);
  absl::Status Substep(QueryId& id, double time, double dt, const std::stop_token& stop);
  void CollideAndLimitSubsteps(const CollisionContext& context);
  void CollidePairs(std::span<const int> chosen, double dt);
  void LimitSubstepsOfTyres();
  void ChooseRovers();
  void AdvanceIslands(bool may_retry);
  bool PrepareRetry(const CollisionContext& context);
  void Collide(std::span<const int> chosen, const CollisionContext& context);
  CollisionContext ContextAt(double time, double dt) const;
  void FindDeepestCut();
  absl::Status CheckForDivergence() const;

  // The model.
  const Terrain terrain_;
  WorldSettings settings_;
  Soil* soil_ = nullptr;
  SoilTraits traits_;
  const Stepper* stepper_ = &ImplicitStepper();
  bool probes_terrain_ = true;
  bool follows_client_ = false;
  bool has_tools_ = false;  // A rover has a collider of its own, with which it may move the soil.
  bool has_tyres_ = false;  // A rover has a compliant wheel.

  // The state. Each rover also holds its own model and workspace.
  std::vector<Rover> members_;
  size_t rover_count_;
  StepRollback rollback_;

  // The workspace.
  std::vector<MultibodyView> bodies_;
  SoilQuery query_;
  Sleep sleep_;
  std::vector<ContactResult> answer_;
  PairCollider pair_collider_;
  Islands islands_;
  SubstepSchedule schedule_;
  std::vector<RoverState> before_attempt_;
  std::vector<Motion> next_guess_;  // The hubs' velocities, for the next attempt.
  std::atomic<bool> may_have_diverged_ = false;
  uint32_t substeps_ = 0;
  uint32_t attempt_ = 0;
};

}  // namespace rodasolo
