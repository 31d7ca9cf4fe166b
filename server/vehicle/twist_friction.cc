#include "vehicle/twist_friction.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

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
  const std::optional<BodyId>& other = manifold.site.other;
  return {(left - right) / 2, axis,
          other ? builder.all_bodies[other->multibody].link(other->link).angular_velocity.dot(axis)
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

}  // namespace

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

}  // namespace rodasolo
