#include "sim/world.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/parallel_for.h"
#include "base/resource_limits.h"
#include "boundary/answer.h"
#include "boundary/substeps.h"
#include "dynamics/island.h"
#include "dynamics/perception.h"
#include "dynamics/raycast.h"
#include "dynamics/substep.h"
#include "sim/names.h"
#include "sim/rover_builder.h"
#include "sim/terrain_builder.h"

namespace rodasolo {
namespace {

// Of a wheel's speed; a smaller change needs no further attempt.
constexpr double kAgreement = 1e-3;
constexpr double kAtRest = 1e-7;  // m/s.
constexpr double kMaxParts = 1e6;
constexpr double kRunawaySpeed = 1e8;  // m/s or rad/s.

bool RunsAway(const RoverState& state) {
  double sum = state.chassis.linear_velocity.norm() + state.chassis.angular_velocity.norm();
  for (const double rate : state.rates) sum += std::abs(rate);
  return !(sum < kRunawaySpeed);
}

void CountFaults(RoverState& state) {
  if (state.missed) ++state.solver_misses;
  state.coupling.EndStep();
  for (WheelRecord& wheel : state.wheels) {
    if (wheel.impulses.guards.Any()) ++wheel.guarded_steps;
  }
}

// For a fleet's answer, so that its check is shared among the threads. False tells nothing.
bool IsLargeSoundAndSorted(std::span<const WheelState> wheels,
                           std::span<const ContactResult> contacts) {
  constexpr size_t kInAPart = 16;
  if (contacts.size() < 32 * kInAPart || contacts.size() > 4 * wheels.size()) return false;
  std::atomic<bool> good = true;
  ParallelFor(static_cast<int>((contacts.size() + kInAPart - 1) / kInAPart), [&](size_t i) {
    // With the next part's first, for the order between them.
    const auto rest = contacts.subspan(i * kInAPart);
    const auto part = rest.first(std::min(rest.size(), kInAPart + 1));
    if (!CheckAnswer(wheels, part).ok() ||
        !std::ranges::is_sorted(part, {}, &ContactResult::wheel_id)) {
      good = false;
    }
  });
  return good;
}

void ClearStepSums(RoverState& state) {
  state.step_time = 0;
  state.missed = false;
  state.chassis_contact.reset();
  for (WheelRecord& wheel : state.wheels) wheel.impulses = {};
}

// Puts the velocities for the rover's next attempt among `guesses`, by wheel id. Returns whether
// this attempt ended near those that the soil was asked about. They then stay, so that attempts for
// other rovers leave this one as it is.
bool GuessVelocities(const Rover& rover, std::span<Motion> guesses) {
  bool agrees = true;
  for (int w = 0; w < static_cast<int>(rover.wheels.size()); ++w) {
    const WheelState& asked = rover.wheels[w];
    const Motion& next = guesses[asked.id] = rover.Hub(w);
    const double change = (next.linear_velocity - asked.linear_velocity).norm() +
                          asked.radius * (next.angular_velocity - asked.angular_velocity).norm();
    const double speed = next.linear_velocity.norm() + asked.radius * next.angular_velocity.norm();
    agrees = agrees && change <= kAgreement * speed + kAtRest;
  }
  if (agrees) {
    for (const WheelState& asked : rover.wheels)
      guesses[asked.id] = static_cast<const Motion&>(asked);
  }
  return agrees;
}

// The solver's memory is the thread's and not the simulation's, so that many simulations share what
// is in the cache. That of a pile-up grows with its square, and must not stay with the thread.
void AdvanceIsland(std::span<Rover> rovers, std::span<const int> members,
                   const DynamicsSettings& settings, double dt) {
  constexpr int kMaxKeptDofs = 500;
  int dofs = 0;
  for (const int member : members) dofs += rovers[member].model->dofs();
  thread_local Island island;
  if (dofs <= kMaxKeptDofs) {
    island.Advance(rovers, members, settings, dt);
  } else {
    Island().Advance(rovers, members, settings, dt);
  }
}

// Stable, and with no allocation. The lists are short, and mostly in order already.
template <typename T, typename Key>
void InsertionSort(std::vector<T>& items, Key key) {
  for (auto it = std::ranges::is_sorted_until(items, {}, key); it != items.end(); ++it) {
    std::rotate(std::ranges::upper_bound(items.begin(), it, (*it).*key, {}, key), it, it + 1);
  }
}

// Stable, so that each wheel's contacts keep the soil's order.
void SortByWheel(std::vector<ContactResult>& contacts) {
  if (std::ranges::is_sorted(contacts, {}, &ContactResult::wheel_id)) return;
  std::multimap<uint32_t, ContactResult> sorted;
  for (const ContactResult& contact : contacts) sorted.emplace(contact.wheel_id, contact);
  contacts.clear();
  for (const auto& [id, contact] : sorted) contacts.push_back(contact);
}

}  // namespace

WheelShape ShapeOf(const RoverModel& rover, const WheelModel& wheel, uint32_t id) {
  return {id, absl::StrCat(rover.name, "/", wheel.name), wheel.radius, wheel.width, wheel.grousers};
}

absl::StatusOr<std::unique_ptr<World>> World::Build(LoadedScenario& loaded,
                                                    const ResourceLimits& limits,
                                                    const Terrain* built) {
  const v1::Scenario& scenario = loaded.scenario;
  std::vector<Rover> rovers;
  uint64_t wheels = 0;
  for (int i = 0; i < scenario.rovers_size(); ++i) {
    // Again, since this also asks whether the memory has room.
    wheels += scenario.rovers(i).wheels_size();
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckWheels(wheels), "rovers "));
    RODASOLO_ASSIGN_OR_RETURN(RoverModel model, BuildRover(scenario.rovers(i), scenario.gravity(),
                                                           ItemPath("", "rovers", i)));
    rovers.emplace_back(std::make_shared<const RoverModel>(std::move(model)));
  }
  RODASOLO_ASSIGN_OR_RETURN(
      Terrain terrain,
      built != nullptr ? *built : BuildTerrain(scenario.terrain(), loaded.warnings, limits));
  const v1::SolverSettings& solver = scenario.solver();
  return std::make_unique<World>(
      std::move(terrain), std::move(rovers),
      DynamicsSettings{.gravity = scenario.gravity(),
                       .explicit_coupling = scenario.coupling() == v1::COUPLING_EXPLICIT,
                       .rovers_collide = !solver.has_rovers_collide() || solver.rovers_collide(),
                       .max_iterations = static_cast<int>(solver.max_iterations()),
                       .tolerance = solver.tolerance(),
                       .floor_depth = solver.floor_depth(),
                       .substeps = static_cast<int>(solver.substeps()),
                       .attempts = static_cast<int>(solver.attempts())});
}

World::World(Terrain terrain, std::vector<Rover> rovers, const DynamicsSettings& settings)
    : terrain_(std::move(terrain)),
      rovers_(std::move(rovers)),
      settings_(settings),
      splits_steps_(!settings.explicit_coupling),
      islands_(static_cast<int>(rovers_.size())),
      saved_(rovers_.size()),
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
    rover.wheels = std::span(wheels_).subspan(first, rover.model->wheels.size());
    first += rover.wheels.size();
  }
}

SoilSetup World::Setup(const std::string& simulation, uint64_t epoch, double dt) const {
  SoilSetup setup{simulation, epoch, settings_.gravity, dt, terrain_.surface()};
  for (const Rover& rover : rovers_) {
    for (const WheelModel& wheel : rover.model->wheels) {
      setup.wheels.push_back(
          ShapeOf(*rover.model, wheel, static_cast<uint32_t>(setup.wheels.size())));
    }
  }
  return setup;
}

void World::UseSoil(Soil& soil, const SoilTraits& traits) {
  soil_ = &soil;
  traits_ = traits;
  settings_.raycast = traits.holds_suspension;
  settings_.retries = settings_.attempts > 1 && traits.memory != SoilMemory::kForwardOnly &&
                      !settings_.explicit_coupling && !settings_.raycast;
  settings_.ignores_grousers = traits.ignores_grousers;
  for (Rover& rover : rovers_) {
    for (size_t w = 0; w < rover.wheels.size(); ++w) {
      rover.wheels[w].grousers =
          traits.ignores_grousers ? Grousers{} : rover.model->wheels[w].grousers;
    }
  }
}

void World::FollowClient(bool probe_terrain) {
  probes_terrain_ = probe_terrain;
  splits_steps_ = false;
}

void World::Restart(double time, double dt) {
  interrupted_.reset();
  for (Rover& rover : rovers_) rover.UpdateKinematics();
  schedule_.Start(dt, 1);
  Look(schedule_.due(), time, dt);
}

std::optional<World::Interruption> World::interruption() const {
  if (!interrupted_) return std::nullopt;
  return Interruption{*interrupted_, interrupted_ticks_,
                      interrupted_ticks_ > 0 ? saved_ : std::vector<RoverState>()};
}

void World::Resume(std::optional<Interruption> interruption) {
  for (Rover& rover : rovers_) rover.UpdateKinematics();
  interrupted_.reset();
  if (!interruption) return;
  interrupted_ = interruption->id;
  interrupted_ticks_ = interruption->ticks;
  if (interruption->ticks > 0) saved_ = std::move(interruption->rovers);
}

absl::Status World::Step(QueryId id, double time, double dt, const std::stop_token& stop) {
  const double parts = std::max<double>(settings_.substeps, FewestSubsteps(traits_, dt));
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
    status = CheckSpeeds();
  }
  if (!status.ok()) {
    SwapWithSaved();
    interrupted_ = next;
    interrupted_ticks_ = schedule_.furthest();
  }
  return status;
}

// Returns the id of the first query: `id`, or the one at which this step failed before.
QueryId World::BeginStep(const QueryId& id, double dt, int64_t parts) {
  schedule_.Start(dt, parts);
  may_run_away_.store(false, std::memory_order_relaxed);
  const std::optional<QueryId> failed = std::exchange(interrupted_, std::nullopt);
  if (!failed || failed->epoch != id.epoch || failed->step != id.step) return id;
  if (interrupted_ticks_ == 0) return *failed;

  // Commands that came after the failure act on the rest of the step.
  SwapWithSaved();
  for (size_t i = 0; i < rovers_.size(); ++i) {
    RoverState& state = rovers_[i].state;
    state.servo_targets = saved_[i].servo_targets;
    for (size_t w = 0; w < state.wheels.size(); ++w) {
      state.wheels[w].target = saved_[i].wheels[w].target;
    }
  }
  schedule_.Resume([this](int i) { return rovers_[i].state.step_time; });
  may_run_away_ = true;
  return *failed;
}

absl::Status World::Substep(QueryId& id, double time, double dt, const std::stop_token& stop) {
  PlanSubstep(time, dt);
  const double length = schedule_.Length();
  for (int left = settings_.retries ? settings_.attempts - 1 : 0;; --left, ++id.attempt) {
    // If this fails, nothing has moved yet.
    RODASOLO_RETURN_IF_ERROR(AskAndCheck({id, length, GatherWheels(), stop}, contacts_));
    Advance(length, left > 0);
    if (left == 0 || !GuessAgain(time, dt)) break;
  }
  schedule_.Advance();
  ++id.substep;
  attempt_ = std::exchange(id.attempt, 0);
  return absl::OkStatus();
}

// Looks at the ground under the rovers that are due, and chooses which take the next substep. All
// that a rover does before the query is done in one pass, while it is in the processor's cache.
void World::PlanSubstep(double time, double dt) {
  const std::span<const int> due = schedule_.due();
  const bool splits = splits_steps_ && !settings_.raycast;
  const double most = schedule_.MaxLength();
  ParallelFor(static_cast<int>(due.size()), [&](int k) {
    Rover& rover = rovers_[due[k]];
    if (schedule_.furthest() == 0) {
      saved_[due[k]] = rover.state;
      ClearStepSums(rover.state);
    }
    if (settings_.raycast) HoldJoints(rover);
    Look(rover, time, dt);
    const bool may_split = splits && !rover.state.out_of_bounds;
    schedule_.Limit(due[k], may_split ? LongestSubstep(rover, dt, settings_.gravity, most) : most);
  });
  LookAtEachOther(due, dt);
  if (traits_.AcceptsPartialQueries()) {
    for (int i = 0; i < islands_.size(); ++i) schedule_.Join(islands_.Members(i));
  } else {
    schedule_.Join(due);
  }
  schedule_.Choose();
}

std::span<const WheelState> World::GatherWheels() {
  if (schedule_.chosen().size() == rovers_.size()) return wheels_;
  some_wheels_.clear();
  for (const int i : schedule_.chosen()) {
    some_wheels_.insert(some_wheels_.end(), rovers_[i].wheels.begin(), rovers_[i].wheels.end());
  }
  return some_wheels_;
}

void World::Advance(double dt, bool may_retry) {
  const bool ends_step = schedule_.EndsStep();
  const double share = schedule_.ShareOfPart();
  ParallelFor(islands_.size(), [&](int i) {
    const std::span<const int> members = islands_.Members(i);
    if (!schedule_.IsChosen(members.front())) return;
    for (const int member : members) {
      Rover& rover = rovers_[member];
      if (may_retry) before_attempt_[member] = rover.state;
      if (rover.state.out_of_bounds) {  // It touches no other, so it is an island by itself.
        rover.state.step_time += dt;
        return;
      }
      HandOutContacts(rover, dt);
      NoteSubstep(share, rover);
    }
    AdvanceIsland(rovers_, members, settings_, dt);
    if (!ends_step) return;
    for (const int member : members) {
      CountFaults(rovers_[member].state);
      if (RunsAway(rovers_[member].state)) may_run_away_ = true;
    }
  });
}

// If the attempt ended far from the velocities that the soil was asked about, takes it back, and
// puts those that it ended with into the query.
bool World::GuessAgain(double time, double dt) {
  const std::span<const int> chosen = schedule_.chosen();
  guesses_.resize(wheels_.size());
  bool agrees = true;
  for (const int i : chosen) agrees &= GuessVelocities(rovers_[i], guesses_);
  if (agrees) return false;
  for (const int i : chosen) {
    rovers_[i].state = before_attempt_[i];
    rovers_[i].UpdateKinematics();
  }
  Look(chosen, time, dt);
  for (const int i : chosen) {
    for (WheelState& wheel : rovers_[i].wheels) {
      wheel.linear_velocity = guesses_[wheel.id].linear_velocity;
      wheel.angular_velocity = guesses_[wheel.id].angular_velocity;
    }
  }
  return true;
}

void World::Look(std::span<const int> chosen, double time, double dt) {
  ParallelFor(static_cast<int>(chosen.size()), [&](int k) { Look(rovers_[chosen[k]], time, dt); });
  LookAtEachOther(chosen, dt);
}

void World::Look(Rover& rover, double time, double dt) {
  const bool probes = probes_terrain_ && !traits_.owns_geometry;
  ProbeTerrain(rover, probes ? &terrain_ : nullptr, settings_, time, dt);
  if (settings_.raycast) DescribeRays(rover);
}

void World::LookAtEachOther(std::span<const int> chosen, double dt) {
  if (!settings_.rovers_collide || chosen.size() < 2) return islands_.Group(chosen, {});
  islands_.Group(chosen, neighbours_.Probe(rovers_, chosen, settings_, dt));
}

absl::Status World::AskSoil(const ContactQuery& query, std::vector<ContactResult>& contacts) {
  RODASOLO_RETURN_IF_ERROR(AskAndCheck(query, contacts));
  for (ContactResult& contact : contacts) {
    CompleteContact(*WheelWithId(query.wheels, contact.wheel_id), contact);
  }
  return absl::OkStatus();
}

absl::Status World::AskAndCheck(const ContactQuery& query, std::vector<ContactResult>& contacts) {
  contacts.clear();
  absl::Status status = soil_->QueryWheelContact(query, contacts);
  if (status.ok()) {
    if (IsLargeSoundAndSorted(query.wheels, contacts)) return status;
    status = CheckAnswer(query.wheels, contacts, [this](uint32_t id) { return WheelName(id); });
  }
  if (!status.ok()) return Prefixed(status, "soil ", soil_->Name(), " ");
  SortByWheel(contacts);
  return status;
}

void World::HandOutContacts(Rover& rover, double dt) {
  auto contact =
      std::ranges::lower_bound(contacts_, rover.wheels.front().id, {}, &ContactResult::wheel_id);
  rover.soil_contacts.clear();
  for (int w = 0; w < static_cast<int>(rover.wheels.size()); ++w) {
    const WheelState& wheel = rover.wheels[w];
    WheelRecord& record = rover.state.wheels[w];
    record.soil.rigid = false;
    auto end = contact;
    for (; end != contacts_.end() && end->wheel_id == wheel.id; ++end) CompleteContact(wheel, *end);
    if (!settings_.explicit_coupling && ClampSurfaceVelocity(wheel, settings_.ScaleGravity(), dt,
                                                             {contact, end}, record.soil.rising)) {
      record.impulses.guards.Add(Guard::kLift);
    }
    for (; contact != end; ++contact) {
      if (contact->rigid) {
        record.soil.rigid = true;
        rover.rigid_contacts.emplace_back(w, *contact->rigid, std::nullopt, true);
        if (!record.footing) record.footing = {contact->rigid->normal, contact->rigid->velocity};
      } else {
        rover.soil_contacts.push_back(&*contact);
        if (!record.footing && *contact->in_contact) {
          record.footing = {*contact->normal, contact->ground_velocity, traits_.ignores_grousers};
        }
      }
    }
  }
  InsertionSort(rover.rigid_contacts, &RigidContact::wheel);
}

absl::Status World::CheckSpeeds() const {
  if (!may_run_away_) return absl::OkStatus();
  for (const Rover& rover : rovers_) {
    if (!RunsAway(rover.state)) continue;
    return absl::OutOfRangeError(absl::StrCat(
        "rover \"", rover.model->name, "\" ran away, past ", kRunawaySpeed, " m/s or rad/s; ",
        settings_.explicit_coupling ? "use `coupling: implicit`"
                                    : "give its wheels a max_speed or more spin_inertia"));
  }
  return absl::OkStatus();
}

void World::SwapWithSaved() {
  for (size_t i = 0; i < rovers_.size(); ++i) {
    std::swap(rovers_[i].state, saved_[i]);
    rovers_[i].UpdateKinematics();
  }
}

std::string World::WheelName(uint32_t id) const {
  for (const Rover& rover : rovers_) {
    const uint32_t index = id - rover.wheels.front().id;
    if (index >= rover.wheels.size()) continue;
    const std::string of =
        rovers_.size() > 1 ? absl::StrCat(" of \"", rover.model->name, "\"") : "";
    return absl::StrCat("\"", rover.model->wheels[index].name, "\"", of);
  }
  return absl::StrCat(id);
}

}  // namespace rodasolo
