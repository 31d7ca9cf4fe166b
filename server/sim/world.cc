#include "sim/world.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "boundary/soil.h"
#include "sim/soil_query.h"

namespace rodasolo {
namespace {

// The fixed-point iteration has converged when a wheel's speed changes by less than these.
constexpr double kRelativeTolerance = 1e-3;
constexpr double kAbsoluteTolerance = 1e-7;  // m/s.
constexpr double kMaxParts = 1e6;
constexpr double kDivergedSpeed = 1e8;  // m/s or rad/s.

bool HasDiverged(const MultibodyState& state) {
  double sum = state.base.linear_velocity.norm() + state.base.angular_velocity.norm();
  for (const double rate : state.rates) sum += std::abs(rate);
  return !(sum < kDivergedSpeed);
}

void BeginStatistics(RoverState& state) {
  state.stats.step_time = 0;
  state.stats.missed = false;
  state.stats.chassis_contact.reset();
  for (WheelData& wheel : state.wheels) wheel.impulses = {};
}

void EndStatistics(RoverState& state) {
  if (state.stats.missed) ++state.stats.solver_misses;
  state.coupling.monitor.EndStep();
  for (WheelData& wheel : state.wheels) {
    if (wheel.impulses.guards.Any()) ++wheel.guarded_steps;
  }
}

// Sets the hub velocities for the rover's next attempt, by wheel id, and returns whether it has
// converged. If so it keeps those of the query, so that further attempts do not change its result.
bool UpdateGuess(const Rover& rover, std::span<Motion> guesses) {
  bool converged = true;
  for (int w = 0; w < std::ssize(rover.workspace.wheels); ++w) {
    const WheelState& asked = rover.workspace.wheels[w];
    const Motion& next = guesses[asked.id] = rover.Hub(w);
    const double change = (next.linear_velocity - asked.linear_velocity).norm() +
                          asked.radius * (next.angular_velocity - asked.angular_velocity).norm();
    const double speed = next.linear_velocity.norm() + asked.radius * next.angular_velocity.norm();
    converged = converged && change <= kRelativeTolerance * speed + kAbsoluteTolerance;
  }
  if (converged) {
    for (const WheelState& asked : rover.workspace.wheels)
      guesses[asked.id] = static_cast<const Motion&>(asked);
  }
  return converged;
}

// Each thread has one workspace, which stays in the CPU's cache however many simulations it steps.
// A large pile-up gets a temporary one, since its size is quadratic.
template <typename Use>
void WithIslandWorkspace(int dofs, const Use& use) {
  constexpr int kMaxKeptDofs = 500;
  thread_local IslandWorkspace kept;
  if (dofs <= kMaxKeptDofs) return use(kept);
  IslandWorkspace temporary;
  use(temporary);
}

}  // namespace

absl::Status World::Step(QueryId id, double time, double dt, const std::stop_token& stop) {
  const double parts = std::max<double>(settings_.substeps, MinSubsteps(traits_, dt));
  if (!(parts <= kMaxParts)) {
    return Invalid("soil ", soil_->Name(), " takes steps of at most ", *traits_.max_dt,
                   " s; raise the rate");
  }
  QueryId next = BeginStep(id, dt, static_cast<int64_t>(parts));
  absl::Status status;
  while (status.ok() && !schedule_.due().empty()) {
    status = Substep(next, time + schedule_.Elapsed(), dt, stop);
    if (!status.ok() && traits_.memory != SoilMemory::kForwardOnly) ++next.attempt;
  }
  if (status.ok()) {
    substeps_ = next.substep - id.substep;
    status = CheckForDivergence();
  }
  if (!status.ok()) rollback_.RollBack(next, schedule_.furthest(), rovers_);
  return status;
}

absl::Status World::Substep(QueryId& id, double time, double dt, const std::stop_token& stop) {
  const CollisionContext context = ContextAt(time, dt);
  CollideAndLimitSubsteps(context);
  CollidePairs(schedule_.due(), dt);
  ChooseRovers();
  if (stop.stop_requested()) return absl::CancelledError("the step was cancelled");
  for (int retries = settings_.retries ? settings_.attempts - 1 : 0;; --retries, ++id.attempt) {
    const ContactQuery query{id, schedule_.Length(), ChosenWheels(), stop};
    RODASOLO_RETURN_IF_ERROR(QuerySoil(*soil_, query, rovers_, answer_));
    AdvanceIslands(retries > 0);  // Builds the constraints, solves, integrates and senses.
    if (retries == 0 || !PrepareRetry(context)) break;
  }
  schedule_.Advance();
  ++id.substep;
  attempt_ = std::exchange(id.attempt, 0);
  return absl::OkStatus();
}

// Returns the id of the first query: `id`, or the one at which this step failed before.
QueryId World::BeginStep(const QueryId& id, double dt, int64_t parts) {
  schedule_.Start(dt, parts);
  may_have_diverged_.store(false, std::memory_order_relaxed);
  const std::optional<Interruption> failure = rollback_.RollForward(id, rovers_);
  if (!failure) return id;
  if (failure->ticks > 0) {
    schedule_.Resume([this](int i) { return rovers_[i].state.stats.step_time; });
    may_have_diverged_ = true;
  }
  return failure->id;
}

// All the work on a rover before the query is done in one pass, while it is in the CPU's cache.
void World::CollideAndLimitSubsteps(const CollisionContext& context) {
  const std::span<const int> due = schedule_.due();
  const double longest = schedule_.MaxLength();
  ParallelFor(static_cast<int>(due.size()), [&](int k) {
    Rover& rover = rovers_[due[k]];
    if (schedule_.furthest() == 0) {
      rollback_.SaveStart(due[k], rover.state);
      BeginStatistics(rover.state);
    }
    stepper_->Prepare(rover);
    stepper_->Collide(context, rover);
    const bool adapts = adapts_substeps_ && !rover.state.body.frozen;
    schedule_.Limit(
        due[k],
        adapts ? stepper_->MaxSubstep(rover, context.dt, settings_.gravity, longest) : longest);
  });
}

void World::CollidePairs(std::span<const int> chosen, double dt) {
  if (!settings_.rovers_collide || chosen.size() < 2) return islands_.Group(chosen, {});
  const BodyPairs& touching = pair_collider_.Collide(bodies_, chosen, settings_, dt);
  islands_.Group(chosen, touching);
  if (touching.empty()) return;
  for (const int i : chosen) SupportWheelsOnOtherBodies(rovers_[i]);
}

void World::ChooseRovers() {
  if (traits_.AcceptsPartialQueries()) {
    for (int i = 0; i < islands_.size(); ++i) schedule_.Join(islands_.Members(i));
  } else {
    schedule_.Join(schedule_.due());
  }
  schedule_.Choose();
}

std::span<const WheelState> World::ChosenWheels() {
  if (schedule_.chosen().size() == rovers_.size()) return wheels_;
  chosen_wheels_.clear();
  for (const int i : schedule_.chosen()) {
    const std::span<const WheelState> own = rovers_[i].workspace.wheels;
    chosen_wheels_.insert(chosen_wheels_.end(), own.begin(), own.end());
  }
  return chosen_wheels_;
}

void World::AdvanceIslands(bool may_retry) {
  const double dt = schedule_.Length();
  const double share = schedule_.ShareOfPart();
  const bool ends_step = schedule_.EndsStep();
  ParallelFor(islands_.size(), [&](int i) {
    const std::span<const int> members = islands_.Members(i);
    if (!schedule_.IsChosen(members.front())) return;
    int dofs = 0;
    for (const int member : members) {
      if (may_retry) before_attempt_[member] = rovers_[member].state;
      dofs += rovers_[member].model->dofs();
    }
    if (RoverState& first = rovers_[members.front()].state; first.body.frozen) {
      first.stats.step_time += dt;  // It collides with nothing, so it is an island by itself.
      return;
    }
    WithIslandWorkspace(dofs, [&](IslandWorkspace& workspace) {
      stepper_->Advance({rovers_, bodies_, members, answer_, settings_, dt, share, workspace});
    });
    if (!ends_step) return;
    for (const int member : members) {
      EndStatistics(rovers_[member].state);
      if (HasDiverged(rovers_[member].state.body)) may_have_diverged_ = true;
    }
  });
}

// Fixed-point iteration. If the attempt ended far from the velocities in the query, this undoes it,
// puts the final velocities into the query, and returns true.
bool World::PrepareRetry(const CollisionContext& context) {
  const std::span<const int> chosen = schedule_.chosen();
  next_guess_.resize(wheels_.size());
  bool converged = true;
  for (const int i : chosen) converged &= UpdateGuess(rovers_[i], next_guess_);
  if (converged) return false;
  for (const int i : chosen) {
    rovers_[i].state = before_attempt_[i];
    rovers_[i].UpdateKinematics();
  }
  Collide(chosen, context);
  for (const int i : chosen) {
    for (WheelState& wheel : rovers_[i].workspace.wheels) {
      wheel.linear_velocity = next_guess_[wheel.id].linear_velocity;
      wheel.angular_velocity = next_guess_[wheel.id].angular_velocity;
    }
  }
  return true;
}

void World::Collide(std::span<const int> chosen, const CollisionContext& context) {
  ParallelFor(static_cast<int>(chosen.size()),
              [&](int k) { stepper_->Collide(context, rovers_[chosen[k]]); });
  CollidePairs(chosen, context.dt);
}

CollisionContext World::ContextAt(double time, double dt) const {
  return {probes_terrain_ && !traits_.owns_geometry ? &terrain_ : nullptr, settings_, time, dt};
}

absl::Status World::CheckForDivergence() const {
  if (!may_have_diverged_) return absl::OkStatus();
  for (const Rover& rover : rovers_) {
    if (!HasDiverged(rover.state.body)) continue;
    return absl::OutOfRangeError(absl::StrCat(
        "rover \"", rover.name, "\" ran away, past ", kDivergedSpeed, " m/s or rad/s; ",
        settings_.explicit_coupling ? "use `coupling: implicit`"
                                    : "give its wheels a max_speed or more spin_inertia"));
  }
  return absl::OkStatus();
}

World::World(Terrain terrain, std::vector<Rover> rovers, const WorldSettings& settings)
    : terrain_(std::move(terrain)),
      settings_(settings),
      rovers_(std::move(rovers)),
      rollback_(rovers_.size()),
      islands_(static_cast<int>(rovers_.size())),
      schedule_(static_cast<int>(rovers_.size())),
      before_attempt_(rovers_.size()) {
  for (const Rover& rover : rovers_) {
    for (const WheelModel& model : rover.model->wheels) {
      WheelState& wheel = wheels_.emplace_back();
      wheel.id = static_cast<uint32_t>(wheels_.size() - 1);
      wheel.radius = model.radius;
      wheel.width = model.width;
      wheel.carried_mass = model.carried_mass;
    }
  }
  size_t first = 0;
  for (Rover& rover : rovers_) {
    rover.workspace.wheels = std::span(wheels_).subspan(first, rover.model->wheels.size());
    bodies_.push_back(rover.Body());
    first += rover.workspace.wheels.size();
  }
}

SoilSetup World::Setup(const std::string& simulation, uint64_t epoch, double dt) const {
  SoilSetup setup{simulation, epoch, settings_.gravity, dt, terrain_.surface()};
  uint32_t next_id = 0;
  for (const Rover& rover : rovers_) {
    for (const WheelModel& wheel : rover.model->wheels) {
      setup.wheels.push_back(ShapeOf(rover.name, wheel, next_id++));
    }
  }
  return setup;
}

void World::UseSoil(Soil& soil, const SoilTraits& traits) {
  soil_ = &soil;
  traits_ = traits;
  const auto surface =
      settings_.explicit_coupling ? SurfaceVelocity::kTrust : SurfaceVelocity::kClamp;
  stepper_ = traits.holds_suspension       ? &RaycastStepper(surface)
             : settings_.explicit_coupling ? &ExplicitStepper()
                                           : &ImplicitStepper();
  settings_.retries = settings_.attempts > 1 && traits.memory != SoilMemory::kForwardOnly &&
                      stepper_->UsesRetries();
  settings_.ignores_grousers = traits.ignores_grousers;
  for (Rover& rover : rovers_) {
    for (size_t w = 0; w < rover.workspace.wheels.size(); ++w) {
      rover.workspace.wheels[w].grousers =
          traits.ignores_grousers ? Grousers{} : rover.model->wheels[w].grousers;
    }
  }
}

void World::FollowClient(bool probe_terrain) {
  probes_terrain_ = probe_terrain;
  adapts_substeps_ = false;
}

void World::Restart(double time, double dt) {
  Resume(std::nullopt);
  schedule_.Start(dt, 1);
  Collide(schedule_.due(), ContextAt(time, dt));
}

void World::Resume(std::optional<Interruption> interruption) {
  for (Rover& rover : rovers_) rover.UpdateKinematics();
  rollback_.set_interruption(std::move(interruption));
}

}  // namespace rodasolo
