#include "soil/sph/runner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boundary/wheel_geometry.h"

namespace rodasolo::hybrid {
namespace {

constexpr double kCatchUp = 1.0 / 60;  // s; the longest over which a lag is made up.
constexpr double kAreaMemory = 0.2;    // s.
// Of the normal slope; the least on the hub's speed, since particles come and go as it rolls.
constexpr double kMinResistance = 0.05;
// Of the normal spring; the part that is also given as a stiffness, which the body side integrates
// implicitly. It damps the bounce of a wheel on the elastic bed.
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

WheelState Runner::OnGround(const WheelState& wheel) {
  WheelState seen = wheel;
  seen.more_ground.clear();
  if (seen.ground) {
    carried += seen.ground->velocity * dt;
    seen.ground->point -= carried;
    seen.linear_velocity -= std::exchange(seen.ground->velocity, Vec3::Zero());
  }
  seen.position -= carried;
  return seen;
}

bool Runner::MoveWindow(const WheelState& wheel, double next_dt, const Settings& settings) {
  const double tip = wheel.TipRadius();
  if (adaptive.share > 0 && wheel.ground) {
    // It opens before the wheel can land, and shuts only once that is well clear.
    const double fall = wheel.linear_velocity.norm() * next_dt;
    if (wheel.ground->gap < (window.IsOpen() ? 2 : 1) * tip + fall) {
      const Window needed = WindowFor(wheel, next_dt, settings);
      if (Serves(window, needed, settings.medium.spacing)) return false;
      window = needed;
      return true;
    }
  } else if (adaptive.share > 0 && (wheel.position - window.hub).norm() < tip) {
    return false;
  }
  return std::exchange(window, {}).IsOpen();
}

Motion Runner::Path(const WheelState& wheel, double next_dt, double whole_dt, bool new_epoch) {
  Vec3 lag = wheel.position - hub;
  turn_lag += (wheel.angular_velocity - spin) * dt;
  if (dt == 0 || new_epoch || lag.norm() > wheel.radius) lag = turn_lag = Vec3::Zero();
  const double rate = 1 / std::max(next_dt, std::min(whole_dt, kCatchUp));
  Motion path{wheel.position - lag,
              Eigen::AngleAxisd(-turn_lag.norm(), turn_lag.normalized()) * wheel.orientation,
              wheel.linear_velocity + lag * rate, wheel.angular_velocity + turn_lag * rate};
  if (wheel.ground) {
    // A dent cannot be taken back. So a wheel that is still in the air, or has only just begun to
    // sink, goes in no further than it is seen to have gone.
    const Vec3& normal = wheel.ground->normal;
    const double sinking = -wheel.linear_velocity.dot(normal);
    const double clearance = wheel.ground->gap + wheel.radius - wheel.TipRadius();
    const double believed = clearance > 0 ? clearance / next_dt : 2 * std::max(0.0, plunge);
    path.linear_velocity += normal * std::max(0.0, sinking - believed);
    plunge = sinking;
  }
  dt = next_dt;
  hub = path.position + path.linear_velocity * dt;
  spin = wheel.angular_velocity;
  turn_lag *= 1 - rate * dt;
  return path;
}

ContactResult Runner::Answer(const WheelState& wheel, const Felt& felt, const Medium& medium) {
  const Vec3 normal = wheel.ground ? wheel.ground->normal : window.plane.normal;
  const ContactFrame frame = FrameOf(wheel.Axle(), normal);
  const double load = felt.impulse.force.dot(normal) / dt;
  ContactResult contact{.wheel_id = wheel.id,
                        .torque = Vec3::Zero(),
                        .normal = normal,
                        .sinkage = wheel.ground ? -wheel.ground->gap : -wheel.radius,
                        .in_contact = load > 0};
  area = std::max(felt.area / dt, area * kAreaMemory / (kAreaMemory + dt));
  ContactResponse& response = contact.response;
  if (load <= 0) {
    response.traction = response.resistance = response.side = {0, 0, 0, 0};
    return contact;
  }
  contact.force = felt.impulse.force / dt;
  contact.torque = felt.impulse.torque / dt;
  // On a berm, it is from the berm's top.
  const double grousers = wheel.TipRadius() - wheel.radius;
  if (*contact.sinkage < -grousers) contact.sinkage = medium.spacing / 4 - grousers;

  // The springs of a rigid disc of radius a on an elastic layer of thickness H:
  //   normal: 4 G a / (1 - ν) × (1 + 1.28 a / H)      shear: 8 G a / (2 - ν) × (1 + 0.5 a / H)
  // The window's floor is near enough to double them, and a slope that is too low makes a light
  // rover shake.
  const double disc = std::sqrt(area / kPi);
  const double layer = std::max(
      2 * medium.spacing, (window.layers - 1) * medium.spacing - std::max(0.0, *contact.sinkage));
  const double half_space = 4 * medium.ShearModulus() * disc;
  const double normal_spring = half_space / (1 - Medium::kPoissonRatio) * (1 + 1.28 * disc / layer);
  const double shear_spring =
      2 * half_space / (2 - Medium::kPoissonRatio) * (1 + 0.5 * disc / layer);

  // A change of speed meets the mass of the particles that it touches, the impedance of a wave, and
  // that spring. The force already has all three at the query's speed, so they are given as
  // damping, which acts only on a change, and leaves every steady state as it is.
  const auto slope = [&](double wave_speed, double spring) {
    return medium.density * area * (2 * medium.spacing / dt + wave_speed) + spring * dt;
  };
  const double pressing = slope(medium.SoundSpeed(), normal_spring);
  const double shearing = slope(medium.ShearSpeed(), shear_spring);
  const auto facing = [&](const Vec3& axis) {
    return std::max(0.0, axis.dot(felt.facing * axis)) / std::max(felt.area, 1e-300);
  };
  // However fast a wheel is spun or swung, it gets no more than the soil's strength.
  const double strength = medium.friction * load + medium.cohesion * area;
  const auto along = [&](double force, double damping) {
    return AxisResponse{0, damping, std::min(force, 0.0) - strength,
                        std::max(force, 0.0) + strength};
  };
  const double traction = -contact.torque->dot(wheel.Axle()) / wheel.radius;
  response.normal = {
      .stiffness = kImplicitSpringShare * normal_spring, .damping = pressing, .min_force = 0};
  response.traction = along(traction, shearing);
  response.resistance = along(contact.force.dot(frame.heading) - traction,
                              pressing * std::max(kMinResistance, facing(frame.heading)));
  response.side = along(contact.force.dot(frame.side), shearing + pressing * facing(frame.side));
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

}  // namespace rodasolo::hybrid
