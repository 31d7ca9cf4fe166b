#include "sim/events.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/thread_pool.h"
#include "io/wire/rules.h"
#include "sim/names.h"

namespace rodasolo {
namespace {

constexpr double kOverturnedCosine = 0.1736;  // 80°.
constexpr double kRightedCosine = 0.5;        // 60°.
constexpr double kTouchPause = 0.5;           // s clear of the ground that end a chassis contact.
constexpr double kStuckTime = 5;              // s.
constexpr double kStuckShare = 0.05;
constexpr double kBriskSpin =
    4;  // rad/s; a rover that makes way is not stuck, however its wheels spin.
constexpr double kStalledSpin = 0.05;  // rad/s that a wheel under torque is taken to be asked for.

}  // namespace

bool Events::BecameStuck(const Rover& rover, double dt, Watch& watch) {
  bool drives = false;
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      const WheelModel& wheel = rover.model->wheels[w];
      const WheelTarget& target = rover.state.wheels[w].target;
      if (target.value == 0 || target.brake == 1 || target.mode == MotorMode::kFollow) continue;
      drives = true;
      const double spin =
          target.mode == MotorMode::kSpeed
              ? std::min(std::abs(target.value), motor.max_speed)
              : std::max(std::abs(rover.state.body.rates[wheel.spin]), kStalledSpin);
      watch.asked += dt * std::min(spin, kBriskSpin) * wheel.radius;
      if (const std::optional<SupportSurface>& support = rover.state.wheels[w].support) {
        // This is low by the cosine of the wheel's lean, which is near enough.
        const Kinematics::Link& hub = rover.link(wheel.spin);
        const double speed =
            (hub.linear_velocity - support->velocity).dot(hub.axis.cross(support->normal));
        watch.made += dt * std::copysign(1.0, target.value) * speed;
      }
    }
  }
  watch.driving_time += dt;
  if (drives && watch.driving_time < kStuckTime - dt / 2) return false;
  const bool stuck = drives && std::abs(watch.made) < kStuckShare * watch.asked;
  watch.driving_time = watch.asked = watch.made = 0;
  return !std::exchange(watch.stuck, stuck) && stuck;
}

Events::News Events::Update(const World& world, const Rover& rover, uint64_t step, double rate,
                            Watch& watch) {
  const Terrain& terrain = world.terrain();
  const Vec3& position = rover.state.body.base.position;
  News news;
  const bool was_out = std::exchange(watch.out_of_bounds, rover.state.body.frozen);
  if (was_out && watch.out_of_bounds) return news;
  news.out_of_bounds = watch.out_of_bounds;
  if (rover.state.stats.chassis_contact) {
    const std::optional<uint64_t> last = std::exchange(watch.last_touch, step);
    news.touched = !last || static_cast<double>(step - *last - 1) > kTouchPause * rate;
  }
  const double uprightness = rover.link(kBase).axes(2, 2);
  const bool overturned = uprightness < (watch.overturned ? kRightedCosine : kOverturnedCosine);
  news.overturned = !std::exchange(watch.overturned, overturned) && overturned;

  const bool off = rover.state.body.frozen ||
                   (!world.traits().owns_geometry && !terrain.HeightAt(position.head<2>()));
  news.left_terrain = !std::exchange(watch.off_terrain, off) && off;

  const std::optional<uint32_t> sensor =
      terrain.SensorAt(position, static_cast<double>(step) / rate);
  news.entered_sensor = std::exchange(watch.sensor, sensor) != sensor && sensor;
  news.stuck = BecameStuck(rover, 1 / rate, watch);
  return news;
}

void Events::Observe(const World& world, uint64_t step, double rate) {
  ParallelFor(static_cast<int>(watches_.size()),
              [&](int i) { news_[i] = Update(world, world.rovers()[i], step, rate, watches_[i]); });
  for (size_t i = 0; i < news_.size(); ++i) {
    const auto add = [&](v1::EventKind kind, std::optional<Obstacle> other = std::nullopt) {
      Add({kind, step, i, other});
    };
    const News& news = news_[i];
    if (news.touched)
      add(v1::EVENT_KIND_CHASSIS_CONTACT, world.rovers()[i].state.stats.chassis_contact);
    if (news.overturned) add(v1::EVENT_KIND_ROLLOVER);
    if (news.left_terrain) add(v1::EVENT_KIND_LEFT_TERRAIN);
    if (news.entered_sensor)
      add(v1::EVENT_KIND_ENTERED_SENSOR, Obstacle{.id = *watches_[i].sensor});
    if (news.stuck) add(v1::EVENT_KIND_STUCK);
    if (news.out_of_bounds) add(v1::EVENT_KIND_OUT_OF_BOUNDS);
  }
}

void Events::Add(const Entry& entry) {
  ring_[count_++ % kKept] = entry;
  ++tallies_[entry.rover].try_emplace(entry.kind, Tally{entry}).first->second.count;
}

void Events::ReportEntry(const World& world, const Entry& entry, v1::Event* out) {
  out->set_kind(entry.kind);
  out->set_step(entry.step);
  if (!entry.other) return;
  out->set_other(entry.other->is_multibody ? world.rovers()[entry.other->id].name
                                           : world.terrain().NameOf(entry.other->id));
}

void Events::Report(const World& world, v1::SimulationState* out) const {
  out->set_event_count(count_);
  for (uint64_t i = count_ - std::min<uint64_t>(count_, kKept); i < count_; ++i) {
    const Entry& entry = ring_[i % kKept];
    v1::Event* event = out->add_events();
    ReportEntry(world, entry, event);
    event->set_rover(world.rovers()[entry.rover].name);
  }
  for (const auto& tallies : tallies_) {
    v1::RoverState* rover = out->add_rovers();
    for (const auto& [kind, tally] : tallies) {
      v1::EventTally* reported = rover->add_event_tallies();
      ReportEntry(world, tally.first, reported->mutable_first());
      reported->set_count(tally.count);
    }
  }
}

void Events::SaveEntry(const Entry& entry, v1::SavedEvent* out) {
  const auto& [kind, step, rover, other] = entry;
  out->set_kind(kind);
  out->set_step(step);
  out->set_rover(static_cast<uint32_t>(rover));
  if (other) SaveObstacle(*other, out->mutable_other());
}

void Events::Save(v1::SavedState* out) const {
  out->set_event_count(count_);
  for (uint64_t i = count_ - std::min<uint64_t>(count_, kKept); i < count_; ++i) {
    SaveEntry(ring_[i % kKept], out->add_events());
  }
  for (int i = 0; i < out->rovers_size(); ++i) {
    // The rover's own state has `out_of_bounds`.
    const auto& [overturned, off_terrain, stuck, out_of_bounds, last_touch, sensor, driving_time,
                 asked, made] = watches_[i];
    v1::SavedWatch* watch = out->mutable_rovers(i)->mutable_watch();
    watch->set_overturned(overturned);
    watch->set_off_terrain(off_terrain);
    watch->set_stuck(stuck);
    if (last_touch) watch->set_last_touch(*last_touch);
    if (sensor) watch->set_sensor(*sensor);
    watch->set_driving_time(driving_time);
    watch->set_asked(asked);
    watch->set_made(made);
    for (const auto& [kind, tally] : tallies_[i]) {
      v1::SavedEventTally* saved = watch->add_event_tallies();
      SaveEntry(tally.first, saved->mutable_first());
      saved->set_count(tally.count);
    }
  }
}

absl::StatusOr<Events::Entry> Events::LoadEntry(const v1::SavedEvent& in, const WorldSize& size,
                                                const std::string& path) {
  if (in.rover() >= size.rovers) return Invalid(path, ".rover is not there");
  Entry entry{in.kind(), in.step(), in.rover()};
  if (in.has_other()) {
    RODASOLO_ASSIGN_OR_RETURN(entry.other, LoadObstacle(in.other(), size, path + ".other"));
  }
  return entry;
}

absl::Status Events::LoadWatch(const v1::SavedRover& in, size_t rover, const WorldSize& size) {
  const v1::SavedWatch& saved = in.watch();
  const std::string path = ItemPath("", "rovers", static_cast<int>(rover)) + ".watch";
  RODASOLO_RETURN_IF_ERROR(CheckRules(saved, path));
  auto& [overturned, off_terrain, stuck, out_of_bounds, last_touch, sensor, driving_time, asked,
         made] = watches_[rover];
  overturned = saved.overturned();
  off_terrain = saved.off_terrain();
  stuck = saved.stuck();
  out_of_bounds = in.motion().out_of_bounds();
  if (saved.has_last_touch()) last_touch = saved.last_touch();
  if (saved.has_sensor()) sensor = saved.sensor();
  driving_time = saved.driving_time();
  asked = saved.asked();
  made = saved.made();
  for (int i = 0; i < saved.event_tallies_size(); ++i) {
    const v1::SavedEventTally& tally = saved.event_tallies(i);
    RODASOLO_ASSIGN_OR_RETURN(
        const Entry first,
        LoadEntry(tally.first(), size, ItemPath(path, "event_tallies", i) + ".first"));
    tallies_[rover][first.kind] = {first, tally.count()};
  }
  return absl::OkStatus();
}

absl::StatusOr<Events> Events::Load(const v1::SavedState& in, const WorldSize& size) {
  Events events(size.rovers);
  const auto listed = static_cast<uint64_t>(in.events_size());
  if (listed != std::min<uint64_t>(in.event_count(), kKept)) {
    return Invalid("events lists ", listed, " of ", in.event_count());
  }
  // The listed events are tallied, for a file that has no tallies; those that it has replace these.
  events.count_ = in.event_count() - listed;
  for (int i = 0; i < in.events_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(const Entry entry,
                              LoadEntry(in.events(i), size, ItemPath("", "events", i)));
    events.Add(entry);
  }
  for (int i = 0; i < in.rovers_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(events.LoadWatch(in.rovers(i), i, size));
  }
  return events;
}

}  // namespace rodasolo
