#include "soil/sph/coupling/wheel_coupling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boundary/wheel_geometry.h"
#include "soil/sph/coupling/impedance.h"

namespace rodasolo::sph {
namespace {

// A floor on the resistance slope, over the normal slope, since contacts flicker as a wheel rolls.
constexpr double kMinResistance = 0.05;

void BlendAxis(const AxisResponse& other, double share, AxisResponse& axis) {
  const auto blend = [share](std::optional<double> from, std::optional<double> to) {
    return std::lerp(from.value_or(0), to.value_or(0), share);
  };
  const auto limit = [share](double from, double to) {
    return std::isinf(from) ? from : std::isinf(to) ? to : std::lerp(from, to, share);
  };
  axis = {blend(axis.stiffness, other.stiffness), blend(axis.damping, other.damping),
          limit(axis.min_force, other.min_force), limit(axis.max_force, other.max_force)};
}

}  // namespace

WheelState ParticleCoupling::InGroundFrame(const WheelState& wheel) {
  WheelState seen = wheel;
  seen.more_ground.clear();
  if (seen.ground) {
    ground_shift += seen.ground->velocity * dt;
    seen.ground->point -= ground_shift;
    seen.linear_velocity -= std::exchange(seen.ground->velocity, Vec3::Zero());
  }
  seen.position -= ground_shift;
  return seen;
}

bool ParticleCoupling::MoveWindow(const WheelState& wheel, double heap, double next_dt,
                                  const Settings& settings) {
  const double tip = wheel.TipRadius();
  if (adaptive.share > 0 && wheel.ground) {
    // With hysteresis: it opens before touchdown, and closes once the wheel is well clear.
    const double fall = wheel.linear_velocity.norm() * next_dt;
    if (wheel.ground->gap - heap < (window.IsOpen() ? 2 : 1) * tip + fall) {
      const Window needed = WindowFor(wheel, next_dt, settings);
      if (IsCloseEnough(window, needed, settings.continuum.spacing)) return false;
      window = needed;
      return true;
    }
  } else if (adaptive.share > 0 && (wheel.position - window.hub).norm() < tip) {
    return false;
  }
  return std::exchange(window, {}).IsOpen();
}

Motion ParticleCoupling::Path(const WheelState& wheel, double next_dt, double step_dt,
                              bool new_epoch) {
  Vec3 correction = Vec3::Zero();
  if (wheel.ground) {
    const Vec3& normal = wheel.ground->normal;
    const double clearance = wheel.ground->gap + wheel.radius - wheel.TipRadius();
    correction = normal * ExcessSinking(-wheel.linear_velocity.dot(normal), clearance, next_dt);
  }
  return Follow(wheel, next_dt, step_dt, new_epoch ? 0 : wheel.radius, correction);
}

ContactResult ParticleCoupling::ContactOf(const WheelState& wheel, const Reaction& reaction,
                                          const Continuum& continuum) {
  const Vec3 normal = wheel.ground ? wheel.ground->normal : window.plane.normal;
  const ContactFrame frame = FrameOf(wheel.Axle(), normal);
  const double load = reaction.impulse.force.dot(normal) / dt;
  ContactResult contact{.wheel_id = wheel.id,
                        .torque = Vec3::Zero(),
                        .normal = normal,
                        .sinkage = wheel.ground ? -wheel.ground->gap : -wheel.radius,
                        .in_contact = load > 0};
  area = HeldArea(area, reaction.area / dt, dt);
  ContactResponse& response = contact.response;
  if (load <= 0) {
    response.traction = response.resistance = response.side = {0, 0, 0, 0};
    return contact;
  }
  contact.force = reaction.impulse.force / dt;
  contact.torque = reaction.impulse.torque / dt;
  // On a berm, sinkage is measured from the berm's top.
  const double grousers = wheel.TipRadius() - wheel.radius;
  if (*contact.sinkage < -grousers) contact.sinkage = continuum.spacing / 4 - grousers;

  const double layer = (window.layers - 1) * continuum.spacing - std::max(0.0, *contact.sinkage);
  const Impedance impedance(continuum, area, layer, dt);
  const double strength = continuum.friction * load + continuum.cohesion * area;
  const double traction = -contact.torque->dot(wheel.Axle()) / wheel.radius;
  response.normal = impedance.Normal();
  response.traction = TangentialResponse(traction, impedance.shearing, strength);
  response.resistance = TangentialResponse(
      contact.force.dot(frame.heading) - traction,
      impedance.pressing * std::max(kMinResistance, reaction.FabricAlong(frame.heading)), strength);
  response.side = TangentialResponse(
      contact.force.dot(frame.side),
      impedance.shearing + impedance.pressing * reaction.FabricAlong(frame.side), strength);
  return contact;
}

void Blend(const ContactResult& other, double share, ContactResult& answer) {
  answer.force += share * (other.force - answer.force);
  *answer.torque += share * (*other.torque - *answer.torque);
  answer.sinkage = std::lerp(*answer.sinkage, *other.sinkage, share);
  answer.in_contact = *answer.in_contact || *other.in_contact;
  for (const auto axis : {&ContactResponse::normal, &ContactResponse::traction,
                          &ContactResponse::resistance, &ContactResponse::side}) {
    BlendAxis(other.response.*axis, share, answer.response.*axis);
  }
}

}  // namespace rodasolo::sph
