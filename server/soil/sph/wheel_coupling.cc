#include "soil/sph/wheel_coupling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boundary/wheel_geometry.h"

namespace rodasolo::sph {
namespace {

constexpr double kMaxLagTime = 1.0 / 60;  // s; the longest time over which a lag is removed.
constexpr double kAreaDecayTime = 0.2;    // s.
// A floor on the resistance slope, over the normal slope, since contacts flicker as a wheel rolls.
constexpr double kMinResistance = 0.05;
// The share of the normal spring that is also reported as a stiffness. The body side integrates it
// implicitly, which damps the wheel's bounce.
constexpr double kImplicitSpringShare = 0.15;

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

bool ParticleCoupling::MoveWindow(const WheelState& wheel, double next_dt,
                                  const Settings& settings) {
  const double tip = wheel.TipRadius();
  if (adaptive.share > 0 && wheel.ground) {
    // With hysteresis: it opens before touchdown, and closes once the wheel is well clear.
    const double fall = wheel.linear_velocity.norm() * next_dt;
    if (wheel.ground->gap < (window.IsOpen() ? 2 : 1) * tip + fall) {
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
  Vec3 lag = wheel.position - hub;
  turn_lag += (wheel.angular_velocity - spin) * dt;
  if (dt == 0 || new_epoch || lag.norm() > wheel.radius) lag = turn_lag = Vec3::Zero();
  const double rate = 1 / std::max(next_dt, std::min(step_dt, kMaxLagTime));
  Motion path{wheel.position - lag,
              Eigen::AngleAxisd(-turn_lag.norm(), turn_lag.normalized()) * wheel.orientation,
              wheel.linear_velocity + lag * rate, wheel.angular_velocity + turn_lag * rate};
  if (wheel.ground) {
    // Plastic deformation cannot be undone. So a wheel that is in the air, or has only just begun
    // to sink, is not extrapolated further into the soil than it has been observed to go.
    const Vec3& normal = wheel.ground->normal;
    const double sinking = -wheel.linear_velocity.dot(normal);
    const double clearance = wheel.ground->gap + wheel.radius - wheel.TipRadius();
    const double max_sinking =
        clearance > 0 ? clearance / next_dt : 2 * std::max(0.0, sinking_speed);
    path.linear_velocity += normal * std::max(0.0, sinking - max_sinking);
    sinking_speed = sinking;
  }
  dt = next_dt;
  hub = path.position + path.linear_velocity * dt;
  spin = wheel.angular_velocity;
  turn_lag *= 1 - rate * dt;
  return path;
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
  area = std::max(reaction.area / dt, area * kAreaDecayTime / (kAreaDecayTime + dt));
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

  // The springs of a rigid disc of radius a on an elastic layer of thickness H:
  //   normal: 4 G a / (1 - ν) × (1 + 1.28 a / H)      shear: 8 G a / (2 - ν) × (1 + 0.5 a / H)
  // The window's floor is near enough to double them, and a slope that is too low makes a light
  // rover shake.
  const double disc = std::sqrt(area / kPi);
  const double layer = std::max(2 * continuum.spacing, (window.layers - 1) * continuum.spacing -
                                                           std::max(0.0, *contact.sinkage));
  const double half_space = 4 * continuum.ShearModulus() * disc;
  const double normal_spring =
      half_space / (1 - Continuum::kPoissonRatio) * (1 + 1.28 * disc / layer);
  const double shear_spring =
      2 * half_space / (2 - Continuum::kPoissonRatio) * (1 + 0.5 * disc / layer);

  // A change of speed meets the particles' mass, the wave impedance, and that spring:
  //   slope = ρ A (2 spacing / dt + wave speed) + spring × dt
  // The force already includes all three at the query's speed, so they are reported as damping,
  // which leaves every steady state unchanged.
  const auto slope = [&](double wave_speed, double spring) {
    return continuum.density * area * (2 * continuum.spacing / dt + wave_speed) + spring * dt;
  };
  const double pressing = slope(continuum.SoundSpeed(), normal_spring);
  const double shearing = slope(continuum.ShearSpeed(), shear_spring);
  const auto fabric = [&](const Vec3& axis) {
    return std::max(0.0, axis.dot(reaction.fabric * axis)) / std::max(reaction.area, 1e-300);
  };
  // The tangential force is bounded by the Mohr-Coulomb strength, μ N + c A.
  const double strength = continuum.friction * load + continuum.cohesion * area;
  const auto along = [&](double force, double damping) {
    return AxisResponse{0, damping, std::min(force, 0.0) - strength,
                        std::max(force, 0.0) + strength};
  };
  const double traction = -contact.torque->dot(wheel.Axle()) / wheel.radius;
  response.normal = {
      .stiffness = kImplicitSpringShare * normal_spring, .damping = pressing, .min_force = 0};
  response.traction = along(traction, shearing);
  response.resistance = along(contact.force.dot(frame.heading) - traction,
                              pressing * std::max(kMinResistance, fabric(frame.heading)));
  response.side = along(contact.force.dot(frame.side), shearing + pressing * fabric(frame.side));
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
