#include "sim/world.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "boundary/soil.h"
#include "sim/soil_query.h"
#include "vehicle/wheels/tyre_spring.h"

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
  state.stats.contacts.clear();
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
IslandWorkspace& WorkspaceOfThisThread() {
  thread_local IslandWorkspace workspace;
  return workspace;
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
  if (!status.ok()) rollback_.RollBack(next, schedule_.furthest(), sleep_.awake(), members_);
  if (status.ok()) sleep_.Update({members_, terrain_, settings_, time + dt, dt});
  return status;
}

absl::Status World::Substep(QueryId& id, double time, double dt, const std::stop_token& stop) {
  const CollisionContext context = ContextAt(time, dt);
  CollideAndLimitSubsteps(context);
  CollidePairs(schedule_.due(), dt);
  if (has_tyres_ && !follows_client_) LimitSubstepsOfTyres();
  ChooseRovers();
  if (stop.stop_requested()) return absl::CancelledError("the step was cancelled");
  bool is_asked = true;
  for (int retries = settings_.retries ? settings_.attempts - 1 : 0;; --retries, ++id.attempt) {
    ContactQuery query{.id = id, .dt = schedule_.Length(), .stop = stop};
    query_.Gather(members_, schedule_.chosen(), query);
    // A soil that answers only for wheels may expect at least one.
    is_asked = !query.wheels.empty() || settings_.takes_bodies;
    answer_.clear();
    if (is_asked) RODASOLO_RETURN_IF_ERROR(QuerySoil(*soil_, query, members_, answer_));
    AdvanceIslands(retries > 0);  // Builds the constraints, solves, integrates and senses.
    if (retries == 0 || !PrepareRetry(context)) break;
  }
  schedule_.Advance();
  if (!is_asked) return absl::OkStatus();
  ++id.substep;
  attempt_ = std::exchange(id.attempt, 0);
  return absl::OkStatus();
}

// Returns the id of the first query: `id`, or the one at which this step failed before.
QueryId World::BeginStep(const QueryId& id, double dt, int64_t parts) {
  schedule_.Start(dt, parts, sleep_.awake());
  if (has_tools_) FindDeepestCut();
  may_have_diverged_.store(false, std::memory_order_relaxed);
  const std::optional<Interruption> failure = rollback_.RollForward(id, members_);
  if (!failure) return id;
  if (failure->ticks > 0) {
    schedule_.Resume([this](int i) { return members_[i].state.stats.step_time; });
    may_have_diverged_ = true;
  }
  return failure->id;
}

// All the work on a rover before the query is done in one pass, while it is in the CPU's cache.
void World::CollideAndLimitSubsteps(const CollisionContext& context) {
  const std::span<const int> due = schedule_.due();
  const double longest = schedule_.MaxLength();
  ParallelFor(static_cast<int>(due.size()), [&](int k) {
    Rover& rover = members_[due[k]];
    if (schedule_.furthest() == 0) {
      rollback_.SaveStart(due[k], rover.state);
      BeginStatistics(rover.state);
    }
    stepper_->Prepare(rover);
    stepper_->Collide(context, rover);
    if (rover.state.body.frozen) rover.workspace.queried.clear();
    const bool adapts = !follows_client_ && !rover.state.body.frozen;
    schedule_.Limit(
        due[k],
        adapts ? stepper_->MaxSubstep(rover, context.dt, settings_.gravity, longest) : longest);
  });
}

void World::CollidePairs(std::span<const int> chosen, double dt) {
  const bool only_rovers = chosen.empty() || std::cmp_less(chosen.back(), rover_count_);
  if (chosen.size() < 2 || (only_rovers && !settings_.rovers_collide))
    return islands_.Group(chosen, {});
  const BodyPairs& touching = pair_collider_.Collide(bodies_, chosen, settings_, dt);
  islands_.Group(chosen, touching);
  if (touching.empty()) return;
  for (const int i : chosen) SupportWheelsOnOtherBodies(members_[i]);
}

// It follows the pairs' collision, since a tyre may hit a loose body or another rover.
void World::LimitSubstepsOfTyres() {
  for (const int i : schedule_.due()) {
    if (members_[i].state.body.frozen) continue;
    schedule_.Shorten(i, ResolveTyreImpacts(members_[i], bodies_, schedule_.PartLength(),
                                            settings_.ScaleGravity()));
  }
}

void World::ChooseRovers() {
  if (traits_.AcceptsPartialQueries()) {
    for (int i = 0; i < islands_.size(); ++i) schedule_.Join(islands_.Members(i));
  } else {
    schedule_.Join(schedule_.due());
  }
  schedule_.Choose();
}

void World::AdvanceIslands(bool may_retry) {
  const double dt = schedule_.Length();
  const double share = schedule_.ShareOfPart();
  const bool ends_step = schedule_.EndsStep();
  ParallelFor(islands_.size(), [&](int i) {
    const std::span<const int> members = islands_.Members(i);
    if (!schedule_.IsChosen(members.front())) return;
    for (const int member : members) {
      if (may_retry) before_attempt_[member] = members_[member].state;
    }
    if (RoverState& first = members_[members.front()].state; first.body.frozen) {
      first.stats.step_time += dt;  // It collides with nothing, so it is an island by itself.
      return;
    }
    stepper_->Advance(
        {members_, bodies_, members, answer_, settings_, dt, share, WorkspaceOfThisThread()});
    if (!ends_step) return;
    for (const int member : members) {
      EndStatistics(members_[member].state);
      if (HasDiverged(members_[member].state.body)) may_have_diverged_ = true;
    }
  });
}

// Fixed-point iteration. If the attempt ended far from the velocities in the query, this undoes it,
// puts the final velocities into the query, and returns true.
bool World::PrepareRetry(const CollisionContext& context) {
  const std::span<const int> chosen = schedule_.chosen();
  next_guess_.resize(query_.wheel_count());
  bool converged = true;
  for (const int i : chosen) converged &= UpdateGuess(members_[i], next_guess_);
  if (converged) return false;
  for (const int i : chosen) {
    members_[i].state = before_attempt_[i];
    members_[i].UpdateKinematics();
  }
  Collide(chosen, context);
  for (const int i : chosen) {
    for (WheelState& wheel : members_[i].workspace.wheels) {
      wheel.linear_velocity = next_guess_[wheel.id].linear_velocity;
      wheel.angular_velocity = next_guess_[wheel.id].angular_velocity;
    }
  }
  return true;
}

void World::Collide(std::span<const int> chosen, const CollisionContext& context) {
  ParallelFor(static_cast<int>(chosen.size()),
              [&](int k) { stepper_->Collide(context, members_[chosen[k]]); });
  CollidePairs(chosen, context.dt);
}

CollisionContext World::ContextAt(double time, double dt) const {
  return {probes_terrain_ && !traits_.owns_geometry ? &terrain_ : nullptr, settings_, time, dt};
}

absl::Status World::CheckForDivergence() const {
  if (!may_have_diverged_) return absl::OkStatus();
  for (const Rover& rover : members_) {
    if (!HasDiverged(rover.state.body)) continue;
    return absl::OutOfRangeError(absl::StrCat(
        rover.model->is_loose() ? "body \"" : "rover \"", rover.name, "\" ran away, past ",
        kDivergedSpeed, " m/s or rad/s; ",
        settings_.explicit_coupling ? "use `coupling: implicit`"
                                    : "give its wheels a max_speed or more spin_inertia"));
  }
  return absl::OkStatus();
}

// Any rover may drive into what another has dug.
void World::FindDeepestCut() {
  settings_.deepest_cut = 0;
  for (const Rover& rover : rovers()) {
    settings_.deepest_cut = std::max(settings_.deepest_cut, rover.state.coupling.deepest_cut);
  }
}

World::World(Terrain terrain, std::vector<Rover> members, const WorldSettings& settings)
    : terrain_(std::move(terrain)),
      settings_(settings),
      members_(std::move(members)),
      rover_count_(
          std::ranges::count_if(members_, [](auto& each) { return !each.model->is_loose(); })),
      rollback_(members_.size()),
      query_(members_),
      islands_(static_cast<int>(members_.size())),
      schedule_(static_cast<int>(members_.size())),
      before_attempt_(members_.size()) {
  for (Rover& member : members_) {
    member.workspace.index = static_cast<int>(bodies_.size());
    bodies_.push_back(member.Body());
    for (const WheelModel& wheel : member.model->wheels) {
      settings_.largest_wheel = std::max(settings_.largest_wheel, wheel.radius);
    }
  }
  has_tools_ =
      std::ranges::any_of(rovers(), [](const Rover& rover) { return HasTools(*rover.model); });
  has_tyres_ = std::ranges::any_of(rovers(), [](auto& rover) { return rover.model->has_tyres; });
  if (!settings_.rovers_collide) pair_collider_.ExcludeAllRovers();
  sleep_.Reindex(members_);
}

SoilSetup World::Setup(const std::string& simulation, uint64_t epoch, double dt) const {
  SoilSetup setup{simulation, epoch, settings_.gravity, dt, terrain_.surface()};
  DescribeShapes(members_, setup);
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
  settings_.takes_bodies = traits.takes_bodies && !traits.holds_suspension && !follows_client_;
  settings_.owns_geometry = traits.owns_geometry;
  settings_.queries_all_bodies = has_tools_ || traits.owns_geometry;
  for (Rover& rover : members_) {
    rover.workspace.soil_drives = traits.holds_suspension;
    for (size_t w = 0; w < rover.workspace.wheels.size(); ++w) {
      rover.workspace.wheels[w].grousers =
          traits.ignores_grousers ? Grousers{} : rover.model->wheels[w].grousers;
      const std::optional<RadialSpring>& spring = rover.model->wheels[w].spring;
      rover.workspace.wheels[w].radial_stiffness =
          spring && traits.flattens_tyres ? std::optional(spring->stiffness) : std::nullopt;
    }
  }
}

void World::FollowClient(bool probe_terrain) {
  probes_terrain_ = probe_terrain;
  follows_client_ = true;
  for (Rover& body : members().subspan(rover_count_))
    body.state.body.frozen = body.state.body.asleep = true;
  sleep_.Reindex(members_);
}

void World::Restart(double time, double dt) {
  Resume(std::nullopt);
  sleep_.WakeDisturbed({members_, terrain_, settings_, time, dt});
  schedule_.Start(dt, 1, sleep_.awake());
  Collide(schedule_.due(), ContextAt(time, dt));
}

void World::Resume(std::optional<Interruption> interruption) {
  for (Rover& rover : members_) rover.UpdateKinematics();
  sleep_.Reindex(members_);
  rollback_.set_interruption(std::move(interruption));
}

}  // namespace rodasolo
