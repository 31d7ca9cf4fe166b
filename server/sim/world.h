// Rovers, terrain and soil, and the step that joins them.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "boundary/soil.h"
#include "collision/terrain.h"
#include "dynamics/islands.h"
#include "dynamics/neighbours.h"
#include "io/scenario/scenario.h"
#include "sim/substep_schedule.h"

namespace rodasolo {

WheelShape ShapeOf(const RoverModel& rover, const WheelModel& wheel, uint32_t id);

class World {
 public:
  // A step that failed.
  struct Interruption {
    QueryId id;                      // Of the query that it will go on from.
    int64_t ticks = 0;               // Those done by the rover that came furthest.
    std::vector<RoverState> rovers;  // As far as they came; none if no tick was done.
  };

  // The rovers are not yet placed, and there is no soil yet. A `built` terrain stands in for the
  // scenario's.
  static absl::StatusOr<std::unique_ptr<World>> Build(LoadedScenario& loaded,
                                                      const ResourceLimits& limits,
                                                      const Terrain* built = nullptr);
  World(Terrain terrain, std::vector<Rover> rovers, const DynamicsSettings& settings);

  SoilSetup Setup(const std::string& simulation, uint64_t epoch, double dt) const;

  // The soil has been set up, and outlives its use here.
  void UseSoil(Soil& soil, const SoilTraits& traits);

  // For a body that a client owns and moves in whole steps. Unless `probe_terrain`, each wheel has
  // only the ground that the client puts in its record.
  void FollowClient(bool probe_terrain);

  // Call it after moving rovers by hand: it looks at the ground, and drops any part of a step.
  void Restart(double time, double dt);

  // With the rovers' states, this is all that one step leaves for the next.
  std::optional<Interruption> interruption() const;
  // Call it, in place of Restart, after putting back states that were saved.
  void Resume(std::optional<Interruption> interruption);

  // One step from `time`, in as many substeps as it needs; the first is `id`.
  // After a failure the rovers are as they were, and the next call goes on from the query that
  // failed, since the soil has committed those before it.
  absl::Status Step(QueryId id, double time, double dt, const std::stop_token& stop);

  // Asks the soil, then checks and completes its contacts and sorts them by wheel. The error starts
  // with "soil".
  absl::Status AskSoil(const ContactQuery& query, std::vector<ContactResult>& contacts);

  std::span<Rover> rovers() { return rovers_; }
  std::span<const Rover> rovers() const { return rovers_; }
  const Terrain& terrain() const { return terrain_; }
  const DynamicsSettings& settings() const { return settings_; }
  const SoilTraits& traits() const { return traits_; }
  Neighbours& neighbours() { return neighbours_; }
  // The queries of the last step, without further attempts.
  uint32_t substeps() const { return substeps_; }
  // That of the last query.
  uint32_t attempt() const { return attempt_; }

 private:
  QueryId BeginStep(const QueryId& id, double dt, int64_t parts);
  void PlanSubstep(double time, double dt);
  absl::Status Substep(QueryId& id, double time, double dt, const std::stop_token& stop);
  std::span<const WheelState> GatherWheels();
  bool GuessAgain(double time, double dt);
  void Look(std::span<const int> chosen, double time, double dt);
  void Look(Rover& rover, double time, double dt);
  void LookAtEachOther(std::span<const int> chosen, double dt);
  absl::Status AskAndCheck(const ContactQuery& query, std::vector<ContactResult>& contacts);
  void Advance(double dt, bool may_retry);
  void HandOutContacts(Rover& rover, double dt);
  absl::Status CheckSpeeds() const;
  void SwapWithSaved();
  std::string WheelName(uint32_t id) const;

  Terrain terrain_;
  std::vector<Rover> rovers_;
  DynamicsSettings settings_;
  Soil* soil_ = nullptr;
  SoilTraits traits_;
  bool probes_terrain_ = true;
  bool splits_steps_ = true;  // Where an error estimate asks for it.

  std::vector<WheelState> wheels_;       // Of all the rovers; a wheel's id is its index.
  std::vector<WheelState> some_wheels_;  // Those of a partial query.
  std::vector<ContactResult> contacts_;
  Neighbours neighbours_;
  Islands islands_;
  std::vector<RoverState> saved_;  // The start of the step; or, after a failure, how far it came.
  std::optional<QueryId> interrupted_;  // The query that a failed step goes on from.
  int64_t interrupted_ticks_ = 0;
  SubstepSchedule schedule_;
  std::vector<RoverState> before_attempt_;
  std::vector<Motion> guesses_;             // Of the hubs, for the next attempt.
  std::atomic<bool> may_run_away_ = false;  // A rover may have ended this step too fast.
  uint32_t substeps_ = 0;
  uint32_t attempt_ = 0;
};

}  // namespace rodasolo
