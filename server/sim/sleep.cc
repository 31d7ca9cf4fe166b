#include "sim/sleep.h"

#include <algorithm>
#include <cmath>

#include "boundary/speculative_margin.h"
#include "multibody/collision/pair_contacts.h"
#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

// A body of radius r is at rest while its speed is below this share of √(g r), which is 1 mm/s for
// a rock of 0.1 m on Earth. In the time below, one that starts to roll down 0.02° exceeds that.
constexpr double kRestSpeed = 1e-3;
constexpr double kRestTime = 0.5;  // s.

constexpr size_t kMaxRecent = 32;  // Bodies that are searched one by one.

Bounds BoundsAround(const Vec3& center, double radius) {
  return {center - Vec3::Constant(radius), center + Vec3::Constant(radius)};
}

// A body that drifts in space is not at rest, however slowly it moves.
bool IsAtRest(Rover& body, double gravity) {
  const double limit =
      body.state.stats.contacts.empty() ? 0 : kRestSpeed * std::sqrt(gravity * body.model->radius);
  return SpeedBound(body.Body()) <= limit;
}

bool IsNearAMovingBody(Rover& body, const SleepContext& context) {
  const double speed = context.terrain.MaxBodySpeed();
  const double radius = 1.1 * body.model->radius + TravelBound(speed, context.dt, 0);
  return speed > 0 &&
         context.terrain.HasMovingBodyNear(body.state.body.base.position, radius, context.time);
}

// A loose body disturbs only those that it may touch, so that the rest of a field of rocks sleeps.
// A rover also moves the soil beside it.
bool Disturbs(const MultibodyView& awake, const MultibodyView& sleeper,
              const SleepContext& context) {
  const double travel = RelativeTravel(awake, sleeper, context.settings, context.dt);
  const double gap =
      travel + awake.model.colliders.front().margin + sleeper.model.colliders.front().margin;
  if (awake.model.is_loose()) return AreWithin(awake, sleeper, gap);
  return std::ranges::any_of(awake.model.colliders, [&](const Collider& collider) {
    const auto [pose, joint_speed] = Place(awake, collider);
    return (pose.center - sleeper.state.base.position).norm() <
           1.2 * collider.solid->radius() + sleeper.model.radius + gap +
               TravelBound(joint_speed, context.dt, 0);
  });
}

}  // namespace

void Sleep::Reindex(std::span<const Rover> members) {
  awake_.clear();
  for (int i = 0; i < std::ssize(members); ++i) {
    if (!members[i].state.body.asleep) awake_.push_back(i);
  }
  IndexSleepers(members);
}

void Sleep::IndexSleepers(std::span<const Rover> members) {
  std::vector<Bvh::Item> items;
  for (uint32_t i = 0; i < members.size(); ++i) {
    const MultibodyState& state = members[i].state.body;
    if (state.asleep)
      items.push_back({BoundsAround(state.base.position, 1.1 * members[i].model->radius), i});
  }
  sleepers_ = Bvh(std::move(items));
  recent_.clear();
}

void Sleep::Update(const SleepContext& context) {
  if (!context.members.back().model->is_loose()) return;
  std::erase_if(awake_, [&](int i) {
    Rover& body = context.members[i];
    if (!body.model->is_loose()) return false;
    MultibodyState& state = body.state.body;
    state.rest_time = IsAtRest(body, context.settings.gravity) ? state.rest_time + context.dt : 0;
    state.asleep = state.frozen || state.rest_time >= kRestTime;
    if (state.asleep) recent_.push_back(i);
    return state.asleep;
  });
  // A sleeping body keeps its velocity, so one that is woken at once goes on as if it had not
  // slept.
  WakeDisturbed(context);
}

void Sleep::WakeDisturbed(const SleepContext& context) {
  if (awake_.size() == context.members.size()) return;
  // Most of the recent ones may be about to wake again, so the index is rebuilt early only if
  // searching them would cost more.
  if (recent_.size() * awake_.size() > kMaxRecent * context.members.size())
    IndexSleepers(context.members);
  for (int i = 0; context.terrain.MaxBodySpeed() > 0 && i < std::ssize(context.members); ++i) {
    const MultibodyState& state = context.members[i].state.body;
    if (state.asleep && !state.frozen && IsNearAMovingBody(context.members[i], context))
      Wake(i, context);
  }
  // The list grows as bodies wake.
  for (size_t next = 0; next < awake_.size();) WakeNeighbours(awake_[next++], context);
  std::ranges::sort(awake_);
  std::erase_if(recent_, [&](int i) { return !context.members[i].state.body.asleep; });
  if (recent_.size() > kMaxRecent) IndexSleepers(context.members);
}

void Sleep::WakeNeighbours(int index, const SleepContext& context) {
  const MultibodyView awake = context.members[index].Body();
  if (awake.state.frozen || awake.model.colliders.empty()) return;
  const Vec3& center = awake.state.base.position;
  const Bounds region =
      BoundsAround(center, SweptRadius(awake, context.dt) +
                               TravelBound(0, context.dt, context.settings.ScaleGravity()));
  const auto visit = [&](int i) {
    const MultibodyView body = context.members[i].Body();
    if (body.state.asleep && !body.state.frozen &&
        region.Intersects(BoundsAround(body.state.base.position, 1.1 * body.model.radius)) &&
        Disturbs(awake, body, context)) {
      Wake(i, context);
    }
  };
  sleepers_.Query(center, [&](const Bounds& bounds) { return bounds.Intersects(region); }, visit);
  std::ranges::for_each(recent_, visit);
}

void Sleep::Wake(int index, const SleepContext& context) {
  context.members[index].state.body.asleep = false;
  awake_.push_back(index);
}

}  // namespace rodasolo
