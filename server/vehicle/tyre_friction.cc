#include "vehicle/tyre_friction.h"

#include <algorithm>
#include <cmath>

#include "vehicle/wheels/grousers.h"
#include "vehicle/wheels/tyre_spring.h"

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
    if (wheel.rollers) across.ratio = std::min(friction, wheel.rollers->resistance);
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

constexpr double kMinTorqueShare = 0.01;  // Below this share of the full torque, there is no row.
constexpr double kMinSideSlip = 1e-3;     // Of w. It keeps asinh(w / v) finite.
constexpr double kMinSteerError = 1e-6;   // rad; a servo nearer to its target has arrived.

// A line of contact that is shorter than this share of the wheel's width is treated as a point.
constexpr double kMinLineShare = 0.01;

struct ContactLine {
  double half_length = 0;    // m; 0 for a point.
  Vec3 axis = Vec3::Zero();  // Unit; perpendicular to the line and to the heading.
  double ground_rate = 0;    // rad/s of the ground about that axis.
};

// As one rim lifts, the line shrinks to the point where the friction acts.
ContactLine FindContactLine(const ConstraintBuilder& builder, const ContactManifold& manifold) {
  const Collider& wheel = *manifold.site.collider;
  const std::span<const Contact> points = manifold.points;
  if (points.size() < 2) return {};
  const Vec3& axle = builder.body.link(wheel.link).axis;
  const double blend = kManifoldBlend * wheel.radius;
  if (points[1].surface.gap - points[0].surface.gap >= blend) return {};
  const Vec3 heading = FrameOf(axle, manifold.normal).heading;
  double left = 0;
  double right = 0;
  double slip_moment = 0;
  double second_moment = 0;
  for (const Contact& contact : points) {
    const double weight = 1 - (contact.surface.gap - points.front().surface.gap) / blend;
    if (weight <= 0) break;
    const double offset = (ArmOf(builder.body, contact) - manifold.arm).dot(axle);
    left = std::max(left, weight * offset);
    right = std::min(right, weight * offset);
    slip_moment += weight * offset * contact.surface.velocity.dot(heading);
    second_moment += weight * offset * offset;
  }
  if (left - right < kMinLineShare * wheel.width) return {};
  const Vec3 axis = heading.cross(axle);
  const std::optional<ColliderRef>& other = manifold.site.other;
  return {(left - right) / 2, axis,
          other ? builder.all_bodies[other->multibody]
                      .link(other->collider->link)
                      .angular_velocity.dot(axis)
                : -slip_moment / second_moment};
}

// N·s; a manifold's impulses in the last substep.
struct ManifoldImpulses {
  double normal = 0;
  Vec2 friction = Vec2::Zero();
};

ManifoldImpulses LastImpulses(const RoverState& state, int wheel, int slot) {
  ManifoldImpulses last;
  for (const CachedConstraint& row : state.body.cache.rows) {
    if (row.key.index != wheel) continue;
    if (row.key.kind == ConstraintKind::kNormal) {
      if (row.key.slot / kNormalSlotsPerManifold == slot) last.normal += row.impulse;
    } else if (row.key.kind == ConstraintKind::kFriction) {
      const int direction = row.key.slot - kFrictionSlotsPerManifold * slot;
      if (direction == 0 || direction == 1) last.friction[direction] = row.impulse;
    }
  }
  return last;
}

bool IsBeingSteered(const RoverState& state, const WheelModel& wheel) {
  return wheel.steer && std::abs(state.body.servo_targets[*wheel.steer] -
                                 state.body.positions[*wheel.steer]) > kMinSteerError;
}

// A twisting line already slips everywhere, so any force makes its centre slip too. `tip_speed` is
// w. A centre that slips faster than that slides as a point does.
void SoftenFriction(double tip_speed, double normal_impulse, ConstraintRow& along,
                    ConstraintRow& across) {
  if (Square(along.velocity) + Square(across.velocity) >= Square(tip_speed)) return;
  along.Soften(along.ratio * normal_impulse, tip_speed);
  const double grip = across.ratio * normal_impulse;
  if (grip >= across.slope * tip_speed) return;
  const double side_slip = std::max(std::abs(across.velocity) / tip_speed, kMinSideSlip);
  across.Soften(grip * std::max(1.0, std::asinh(1 / side_slip)), tip_speed);
}

// Friction against a wheel's rotation about the normal of rigid ground, as when it is steered.
//
// A cylinder touches along a line of half-length a. At a twist rate ω, the point y of that line
// slips at (u - ω·y, v), where u and v are the slip of its centre along and across the heading.
// Coulomb's law under an even load N then gives, with w = |ω|·a:
//
//   the torque, if u = v = 0    M = μ·N·a / 2
//   the force, if v = 0         Fx = μ·N·u / w,  up to u = w
//   the force, if u = 0         Fy = μ·N·(v / w)·asinh(w / |v|)
//
// Force and torque share the same friction. With f = F / (μ·N), the limit surface is taken as
//
//   M = (μ·N·a / 2)·(1 - fx² - fy²) / sqrt(1 - fy²)
//
// which is exact for fy = 0. N, f, ω and v are those of the last substep. The torque's bound is
// then a constant of the solve, so it needs no extra iteration.
void AddTwistFriction(const Rover& rover, ConstraintBuilder& builder,
                      const ContactManifold& manifold) {
  const int w = manifold.site.collider->id;
  const WheelModel& wheel = rover.model->wheels[w];
  // A ray or a sphere touches at a point, which does not resist the rover's turning. It stands for
  // a wheel with a width, though, so its steering joint gets the torque of that wheel's line.
  const bool on_joint = wheel.probe != ProbeKind::kCylinder;
  if (on_joint && !IsBeingSteered(rover.state, wheel)) return;
  const ContactLine line =
      on_joint ? ContactLine{wheel.width / 2} : FindContactLine(builder, manifold);
  if (line.half_length == 0) return;
  const ManifoldImpulses last = LastImpulses(rover.state, w, manifold.index);
  if (last.normal <= 0) return;

  const double half_length = line.half_length;
  const double rate =
      on_joint ? rover.state.body.rates[*wheel.steer]
               : rover.link(wheel.spin).angular_velocity.dot(line.axis) - line.ground_rate;
  ConstraintRow& along = builder.rows.rows.end()[-2];
  ConstraintRow& across = builder.rows.rows.end()[-1];
  // Below its bound, each point of the line creeps as the wheel does along its heading.
  const double slope = along.slope * Square(half_length) / 3;
  const double multiplier_share = along.multiplier_share;
  SoftenFriction(std::abs(rate) * half_length, last.normal, along, across);

  const double fx = last.friction.x() / (along.ratio * last.normal);
  const double fy = last.friction.y() / (across.ratio * last.normal);
  const double unused = 1 - fx * fx - fy * fy;
  if (!(unused >= kMinTorqueShare)) return;
  const double limit =
      along.ratio * last.normal * half_length / 2 * unused / std::sqrt(1 - fy * fy);

  const ConstraintKey key{ConstraintKind::kFriction, w, -1 - manifold.index};
  const Wrench torque{Vec3::Zero(), line.axis};
  ConstraintRow& row = on_joint ? builder.AddJointRow(key, *wheel.steer, 1)
                                : *builder.AddContactRows(key, manifold.site, {&torque, 1});
  row.velocity = rate;
  row.SetHard(slope, 0, -limit, limit);
  row.multiplier_share = multiplier_share;
}

// The moment  M = c·N·r  opposes the spin over the ground, for the coefficient c. It is dry
// friction, so it holds a parked wheel without creep. N is the load in the last substep.
void AddRollingResistance(const Rover& rover, ConstraintBuilder& builder,
                          const ContactManifold& manifold) {
  constexpr int kFirstSlot = -(1 << 24);  // Below those of twist friction and of tyres.
  const int w = manifold.site.collider->id;
  const WheelModel& wheel = rover.model->wheels[w];
  const double limit =
      wheel.rolling_resistance * wheel.radius * LastImpulses(rover.state, w, manifold.index).normal;
  if (limit <= 0) return;
  const Wrench torque{Vec3::Zero(), rover.link(wheel.spin).axis};
  builder
      .AddContactRows({ConstraintKind::kFriction, w, kFirstSlot - manifold.index}, manifold.site,
                      {&torque, 1})
      ->SetHard(rover.model->HardSlope(wheel.radius), 0, -limit, limit);
}

}  // namespace

void AddRoverContacts(const Rover& rover, ConstraintBuilder& builder) {
  if (rover.model->has_tyres) AddHysteresisOnSoil(rover, builder);
  if (rover.workspace.contacts.empty()) return;
  const size_t first = builder.contact_rows.size();
  const bool has_tyre = std::ranges::any_of(rover.workspace.contacts, HasTyre);
  if (has_tyre) AddRimContacts(builder);
  AddContactConstraints(builder, [&](ConstraintBuilder& /*same*/, const ContactManifold& manifold) {
    if (!manifold.site.collider->is_wheel()) return;
    ApplySlipModel(rover, builder, manifold);
    const WheelModel& wheel = rover.model->wheels[manifold.site.collider->id];
    // A roller touches at a point.
    if (!wheel.rollers) AddTwistFriction(rover, builder, manifold);
    if (wheel.rolling_resistance > 0) AddRollingResistance(rover, builder, manifold);
  });
  if (has_tyre) SoftenTyreContacts(rover, first, builder);
  if (rover.model->has_grousers) AddGrouserCatches(rover, builder);
}

}  // namespace rodasolo
