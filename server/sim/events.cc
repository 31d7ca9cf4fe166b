#include "sim/events.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

constexpr double kOverturnedCosine = 0.1736;  // 80°.
constexpr double kRightedCosine = 0.5;        // 60°.
constexpr double kContactGap = 0.5;           // s without contact that end a chassis contact.

// A rover is stuck if |hub travel| < kStuckFraction · rim travel over kStuckTime of driving.
constexpr double kStuckTime = 5;  // s.
constexpr double kStuckFraction = 0.05;
constexpr double kMaxSpin = 4;     // rad/s; so that wheelspin alone does not count as stuck.
constexpr double kMinSpin = 0.05;  // rad/s; so that a wheel stalled under torque does.

// Stores a condition, and returns whether it has just become true.
bool RisingEdge(bool& stored, bool value) { return !std::exchange(stored, value) && value; }

// m by which the whole rover must be below the lowest ground. No rut is that deep.
constexpr double kClearance = 1;
// A solver that owns the geometry may have ground anywhere below the terrain, so the rover must
// also have the speed of a free fall from this height h (m): v² ≥ 2·g·h.
constexpr double kMinFallHeight = 200;

bool IsAirborne(const RoverState& state) {
  return state.stats.contacts.empty() &&
         std::ranges::none_of(state.wheels,
                              [](const WheelData& wheel) { return wheel.impulses.normal > 0; });
}

bool HasFallenOff(const World& world, const Rover& rover, double time) {
  const Motion& chassis = rover.state.body.base;
  const double falling = -chassis.linear_velocity.z();
  const double gravity = world.settings().gravity;
  if (falling <= 0 || gravity <= 0 || !IsAirborne(rover.state)) return false;
  if (world.traits().owns_geometry && Square(falling) < 2 * gravity * kMinFallHeight) return false;
  const std::optional<double> bottom = world.terrain().BottomAt(chassis.position.head<2>(), time);
  return bottom && chassis.position.z() + rover.model->radius + kClearance < *bottom;
}

}  // namespace

bool Events::Detector::BecameStuck(const Rover& rover, double dt) {
  bool drives = false;
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      const WheelModel& wheel = rover.model->wheels[w];
      const WheelTarget& target = rover.state.wheels[w].target;
      if (target.value == 0 || target.brake == 1 || target.mode == MotorMode::kFollow) continue;
      drives = true;
      const double spin = target.mode == MotorMode::kSpeed
                              ? std::min(std::abs(target.value), motor.max_speed)
                              : std::max(std::abs(rover.state.body.rates[wheel.spin]), kMinSpin);
      rim_travel += dt * std::min(spin, kMaxSpin) * wheel.radius;
      if (const std::optional<SupportSurface>& support = rover.state.wheels[w].support) {
        const double speed = rover.SpeedsOver(w, *support).hub;
        hub_travel += dt * std::copysign(1.0, target.value) * speed;
      }
    }
  }
  driving_time += dt;
  if (drives && driving_time < kStuckTime - dt / 2) return false;
  const bool stuck = drives && std::abs(hub_travel) < kStuckFraction * rim_travel;
  driving_time = rim_travel = hub_travel = 0;
  return RisingEdge(conditions.stuck, stuck);
}

void Events::Detector::Update(const World& world, size_t index, uint64_t step, double rate) {
  const Rover& rover = world.rovers()[index];
  const Terrain& terrain = world.terrain();
  const Vec3& position = rover.state.body.base.position;
  const auto emit = [&](v1::EventKind kind, std::optional<Obstacle> other = std::nullopt) {
    pending.push_back({kind, step, index, other});
  };
  if (std::exchange(out_of_bounds, rover.state.body.frozen) && out_of_bounds) return;
  if (const std::optional<Obstacle>& other = rover.state.stats.chassis_contact) {
    const std::optional<uint64_t> last = std::exchange(last_contact, step);
    if (!last || static_cast<double>(step - *last - 1) > kContactGap * rate) {
      emit(v1::EVENT_KIND_CHASSIS_CONTACT, other);
    }
  }
  const double cos_tilt = rover.link(kBase).axes(2, 2);
  const bool overturned = cos_tilt < (conditions.overturned ? kRightedCosine : kOverturnedCosine);
  if (RisingEdge(conditions.overturned, overturned)) emit(v1::EVENT_KIND_ROLLOVER);

  const bool off_terrain =
      out_of_bounds || (!world.traits().owns_geometry && !terrain.HeightAt(position.head<2>()));
  if (RisingEdge(conditions.off_terrain, off_terrain)) emit(v1::EVENT_KIND_LEFT_TERRAIN);

  const auto inside = terrain.SensorAt(position, static_cast<double>(step) / rate);
  if (std::exchange(sensor, inside) != inside && inside) {
    emit(v1::EVENT_KIND_ENTERED_SENSOR, Obstacle{.id = *inside});
  }
  if (BecameStuck(rover, 1 / rate)) emit(v1::EVENT_KIND_STUCK);
  if (out_of_bounds) emit(v1::EVENT_KIND_OUT_OF_BOUNDS);
}

void Events::Observe(const World& world, uint64_t step, double rate) {
  ParallelFor(static_cast<int>(detectors_.size()),
              [&](int i) { detectors_[i].Update(world, i, step, rate); });
  for (Detector& detector : detectors_) {
    for (const Entry& entry : detector.pending) Add(entry);
    detector.pending.clear();
  }
}

void Events::Add(const Entry& entry) {
  log_[count_++ % kLogSize] = entry;
  ++detectors_[entry.rover].tallies.try_emplace(entry.kind, Tally{entry}).first->second.count;
}

void Events::Report(const World& world, v1::SimulationState* out) const {
  const auto report = [&](const Entry& entry, v1::Event* event) {
    event->set_kind(entry.kind);
    event->set_step(entry.step);
    if (!entry.other) return;
    event->set_other(entry.other->is_rover ? world.rovers()[entry.other->id].name
                                           : world.terrain().NameOf(entry.other->id));
  };
  out->set_event_count(count_);
  for (uint64_t i = count_ - std::min<uint64_t>(count_, kLogSize); i < count_; ++i) {
    v1::Event* event = out->add_events();
    report(log_[i % kLogSize], event);
    event->set_rover(world.rovers()[log_[i % kLogSize].rover].name);
  }
  for (const Detector& detector : detectors_) {
    v1::RoverState* rover = out->add_rovers();
    for (const auto& [kind, tally] : detector.tallies) {
      v1::EventTally* reported = rover->add_event_tallies();
      report(tally.first, reported->mutable_first());
      reported->set_count(tally.count);
    }
  }
}

void Events::Save(v1::SavedState* out) const {
  const auto save = [](const Entry& entry, v1::SavedEvent* event) {
    const auto& [kind, step, rover, other] = entry;
    event->set_kind(kind);
    event->set_step(step);
    event->set_rover(static_cast<uint32_t>(rover));
    if (other) SaveObstacle(*other, event->mutable_other());
  };
  out->set_event_count(count_);
  for (uint64_t i = count_ - std::min<uint64_t>(count_, kLogSize); i < count_; ++i) {
    save(log_[i % kLogSize], out->add_events());
  }
  for (int i = 0; i < out->rovers_size(); ++i) {
    // `out_of_bounds` is saved with the rover's state, and `pending` is empty between steps.
    const auto& [conditions, out_of_bounds, last_contact, sensor, driving_time, rim_travel,
                 hub_travel, tallies, pending] = detectors_[i];
    v1::SavedWatch* saved = out->mutable_rovers(i)->mutable_watch();
    saved->set_overturned(conditions.overturned);
    saved->set_off_terrain(conditions.off_terrain);
    saved->set_stuck(conditions.stuck);
    if (last_contact) saved->set_last_touch(*last_contact);
    if (sensor) saved->set_sensor(*sensor);
    saved->set_driving_time(driving_time);
    saved->set_asked(rim_travel);
    saved->set_made(hub_travel);
    for (const auto& [kind, tally] : tallies) {
      v1::SavedEventTally* saved_tally = saved->add_event_tallies();
      save(tally.first, saved_tally->mutable_first());
      saved_tally->set_count(tally.count);
    }
  }
}

absl::StatusOr<Events::Entry> Events::LoadEntry(const v1::SavedEvent& in, const WorldSize& size,
                                                const std::string& path) {
  if (in.rover() >= size.rovers) return InvalidField(path + ".rover", " does not exist");
  Entry entry{in.kind(), in.step(), in.rover()};
  if (in.has_other()) {
    RODASOLO_ASSIGN_OR_RETURN(entry.other, LoadObstacle(in.other(), size, path + ".other"));
  }
  return entry;
}

absl::Status Events::LoadDetector(const v1::SavedRover& in, int rover, const WorldSize& size) {
  const v1::SavedWatch& saved = in.watch();
  const std::string path = IndexPath("rovers", rover) + ".watch";
  RODASOLO_RETURN_IF_ERROR(CheckRules(saved, path));
  auto& [conditions, out_of_bounds, last_contact, sensor, driving_time, rim_travel, hub_travel,
         tallies, pending] = detectors_[rover];
  conditions = {saved.overturned(), saved.off_terrain(), saved.stuck()};
  out_of_bounds = in.motion().out_of_bounds();
  if (saved.has_last_touch()) last_contact = saved.last_touch();
  if (saved.has_sensor()) sensor = saved.sensor();
  driving_time = saved.driving_time();
  rim_travel = saved.asked();
  hub_travel = saved.made();
  for (int i = 0; i < saved.event_tallies_size(); ++i) {
    const v1::SavedEventTally& tally = saved.event_tallies(i);
    const std::string item = ItemPath(path, "event_tallies", i) + ".first";
    RODASOLO_ASSIGN_OR_RETURN(const Entry first, LoadEntry(tally.first(), size, item));
    tallies[first.kind] = {first, tally.count()};
  }
  return absl::OkStatus();
}

absl::StatusOr<Events> Events::Load(const v1::SavedState& in, const WorldSize& size) {
  Events events(size.rovers);
  const auto listed = static_cast<uint64_t>(in.events_size());
  if (listed != std::min<uint64_t>(in.event_count(), kLogSize)) {
    return InvalidField("events", " lists ", listed, " of ", in.event_count());
  }
  // Tally the listed events, in case the file has no tallies. Any saved tallies replace these.
  events.count_ = in.event_count() - listed;
  for (int i = 0; i < in.events_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(Entry entry, LoadEntry(in.events(i), size, IndexPath("events", i)));
    events.Add(entry);
  }
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(events.LoadDetector(in.rovers(i), i, size));
  }
  return events;
}

void StopFallenRovers(World& world, double time) {
  for (const int i : world.awake()) {
    Rover& rover = world.members()[i];
    if (!HasFallenOff(world, rover, time)) continue;
    RoverState& state = rover.state;
    state.body.frozen = true;
    state.body.base.linear_velocity = state.body.base.angular_velocity = Vec3::Zero();
    std::ranges::fill(state.body.rates, 0);
    rover.ClearContactHistory();
    rover.UpdateKinematics();
  }
}

}  // namespace rodasolo
