#include "vehicle/tyre_friction.h"

#include <algorithm>
#include <cmath>

#include "vehicle/twist_friction.h"

namespace rodasolo {
namespace {

// The slip at which a rolling wheel reaches its friction limit; even a steel wheel creeps. Without
// it, wheels whose speeds differ by a millionth would push against each other with all their grip.
constexpr double kCreepage = 0.002;

// The force is μ·curve(slip)·N. Up to the curve's peak, that is a damper on the sliding velocity
// slip·speed, bounded by the peak. Past the peak, the bound follows the curve.
void FollowSlipCurve(const Curve& curve, double slip, double speed, double load,
                     ConstraintRow& row) {
  const Vec2& peak = *std::ranges::max_element(curve, {}, [](const Vec2& p) { return p.y(); });
  const double rising = std::clamp(slip, std::min(1e-6, peak.x()), peak.x());
  const double friction = row.ratio;
  row.ratio = friction * std::max(1e-6, slip > peak.x() ? ValueAt(curve, slip) : peak.y());
  const double grip = friction * std::max(1e-6 * rising, ValueAt(curve, rising)) * load;
  row.Soften(grip, rising * speed);
}

void ApplySlipModel(const Rover& rover, ConstraintBuilder& builder,
                    const ContactManifold& manifold) {
  const int w = manifold.site.collider->id;
  const WheelModel& wheel = rover.model->wheels[w];
  ConstraintRow& along = builder.rows.rows.end()[-2];
  ConstraintRow& across = builder.rows.rows.end()[-1];
  const double friction = along.ratio;
  if (!wheel.tyre) {
    const double rim = std::abs(rover.state.body.rates[wheel.spin]) * wheel.radius;
    const double weight = builder.dt * wheel.carried_mass * builder.settings.ScaleGravity();
    for (ConstraintRow& row : std::span(&along, 2)) row.Soften(friction * weight, kCreepage * rim);
    return;
  }
  const double hub = rover.SpeedsOver(w, {manifold.normal, manifold.site.surface_velocity}).hub;
  const double speed = std::max(std::abs(hub), std::abs(hub - along.velocity));
  constexpr double kCrawl = 1e-3;  // m/s; slower sliding is not yet past any peak.
  const double last_load = rover.state.wheels[w].load;
  const double load =
      builder.dt *
      (last_load > 0 ? last_load : wheel.carried_mass * builder.settings.ScaleGravity());
  FollowSlipCurve(wheel.tyre->along, std::abs(along.velocity) / std::max(speed, kCrawl), speed,
                  load, along);
  const double angle = std::atan2(std::abs(across.velocity), std::max(std::abs(hub), kCrawl));
  FollowSlipCurve(wheel.tyre->across, angle, std::abs(hub), load, across);
}

}  // namespace

void AddRoverContacts(const Rover& rover, ConstraintBuilder& builder) {
  if (rover.workspace.contacts.empty()) return;
  AddContactConstraints(builder, [&](ConstraintBuilder& /*same*/, const ContactManifold& manifold) {
    if (!manifold.site.collider->is_wheel()) return;
    ApplySlipModel(rover, builder, manifold);
    AddTwistFriction(rover, builder, manifold);
  });
}

}  // namespace rodasolo
