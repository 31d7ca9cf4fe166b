#include "soil/bekker/shear.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// The pressure's resultant lies near this share of the entry angle.
constexpr double kResultantAngle = 0.45;
// A wheel has let go once it slides at this slip, and at this many m/s.
constexpr double kLetGoSlip = 0.5;
constexpr double kLetGoSpeed = 0.2;

double GripRatio(double force, double normal) {
  return normal > 0 ? std::clamp(force / normal, -kMaxGrip, kMaxGrip) : 0;
}

void SetDamper(double damping, double least, double most, AxisResponse& axis) {
  axis = {.stiffness = 0, .damping = damping, .min_force = least, .max_force = most};
}

}  // namespace

double SetLine(double force, double per_speed, double speed, double least, double most, double dt,
               AxisResponse& axis) {
  const double wanted = force - per_speed * speed;
  const double now = std::clamp(wanted, least, most);
  const double damping =
      now == wanted || speed == 0 ? per_speed : std::clamp((force - now) / speed, 0.0, per_speed);
  axis.damping = damping;
  axis.stiffness = (per_speed - damping) / dt;
  return now;
}

Shear::Shear(const Material& soil, const WheelState& wheel, const ArcLoads& arc, double load,
             double way, const Vec2& depths, const WheelSpeeds& speeds, double twist_rate)
    : wheel_(wheel), speeds_(speeds) {
  const double r = wheel.radius;
  const Vec2 half_chords(HalfChord(r, depths[0]), HalfChord(r, depths[1]));
  resistances_ = half_chords * (kResultantAngle / r);
  const double estimate = resistances_[way > 0 ? 0 : 1];
  const double resistance = std::max(0.0, GripRatio(arc.resistance, arc.normal));
  // Cohesion does not grow with a load beyond the arc's own.
  const double share = load > arc.normal ? 1 - arc.cohesive * (1 - arc.normal / load) : 1;
  steady_ = {.traction = way * GripRatio(share * arc.traction, arc.normal),
             .side = GripRatio(share * arc.side, arc.normal),
             .resistance = -way * resistance,
             .resistance_gain = arc.normal > 0 ? resistance / estimate : 1};
  tractions_ =
      way > 0 ? Vec2(-arc.most_brake, arc.most_drive) : Vec2(-arc.most_drive, arc.most_brake);
  tractions_ = (share * tractions_).cwiseMax(-kMaxGrip).cwiseMin(kMaxGrip);
  tractions_ = {std::min(tractions_[0], steady_.traction),
                std::max(tractions_[1], steady_.traction)};
  most_side_ = std::max(std::min(share * arc.most_side, kMaxGrip), std::abs(steady_.side));
  side_slope_ = arc.normal > 0 ? share * arc.side_slope / arc.normal : 0;

  // Soil is sheared for half the arc on average, before the wheel has rolled past it.
  const double renewal = std::max(half_chords.maxCoeff(), 1e-3 * r) / 2;
  const double slid = std::sqrt(Square(speeds.rim - speeds.hub) + Square(speeds.side));
  const double pace = std::max({std::abs(speeds.rim), std::abs(speeds.hub), std::abs(speeds.side)});
  reach_ = 1 / (1 / arc.shear_modulus + 1 / renewal);
  rate_ = slid / arc.shear_modulus + pace / renewal;

  // The mean arm of a b × l rectangle is within 8% of √(b² + l²) / 4, and a line's is exactly that.
  // The patch's rubbing shares the strength with its sliding, and rolling renews the soil:
  //   moment = −strength × arm × rubbing / √(rubbing² + sliding² + (rolling × K / renewal)²)
  twist_arm_ = std::sqrt(Square(wheel.width) + Square(half_chords.sum())) / 4;
  const double rubbing = twist_rate * twist_arm_;
  const double renewed = pace * arc.shear_modulus / renewal;
  if (rubbing != 0) {
    steady_.twist = -most_side_ * twist_arm_ * rubbing /
                    std::sqrt(Square(rubbing) + Square(slid) + Square(renewed) + 1e-30);
  }
  twist_build_ = rate_ + std::abs(rubbing) / reach_;

  // Each lag damps critically the mass that a wheel carries, so that it does not ratchet downhill.
  lag_ = 2 * std::sqrt(2 * reach_ / soil.gravity);
  // The pressure's own spring, seen along the ground through the slope of the arc.
  give_ = std::max(25 * depths.maxCoeff() / soil.unloading_ratio, 1e-4 * r);
  give_lag_ = 2 * std::sqrt(give_ / soil.gravity);
}

Grip Shear::Steady() const {
  Grip grip = steady_;
  if (speeds_.hub == 0) grip.resistance = 0;
  return grip;
}

double Shear::Closing(double rate, double dt) const {
  const double steps = rate * (dt + lag_);
  return steps / (1 + steps);
}

double Shear::ResistanceGain(const Grip& grip, double share) const {
  return std::max(std::lerp(grip.resistance_gain, steady_.resistance_gain, share), 0.0);
}

Grip Shear::Advance(const Grip& grip, double dt) const {
  const double share = Closing(rate_, dt) * dt / (dt + lag_);
  const double twist_share = Closing(twist_build_, dt) * dt / (dt + lag_);
  const double gain = ResistanceGain(grip, share);
  return {.traction = std::lerp(grip.traction, steady_.traction, share),
          .side = std::lerp(grip.side, steady_.side, share),
          .resistance = std::clamp(grip.resistance - speeds_.hub * dt / give_,
                                   -gain * resistances_[0], gain * resistances_[1]),
          .resistance_gain = gain,
          .twist = std::lerp(grip.twist, steady_.twist, twist_share)};
}

SteadyLoads Shear::Answer(const Grip& grip, double normal, double dt,
                          ContactResponse& response) const {
  const double closing = Closing(rate_, dt);
  const double traction = normal * std::lerp(grip.traction, steady_.traction, closing);
  const double side = normal * std::lerp(grip.side, steady_.side, closing);
  // The arc's limits follow the slip ratios, which are only noise at rest. So a force that is held
  // stays within the limits, and only sliding releases it.
  const Vec2 tractions(std::min(tractions_[0], grip.traction),
                       std::max(tractions_[1], grip.traction));
  const double most_side = std::max(most_side_, std::abs(grip.side));

  // No slip's slope is steeper than these, so a step cannot overshoot.
  const double per_grip = normal * (dt + lag_) * (1 - closing) / reach_;
  const double most_traction = std::max(-tractions[0], tractions[1]);
  const double lever = wheel_.TipRadius() / wheel_.radius;  // The traction's axis is at the rim.
  SetDamper(lever * per_grip * (most_traction + std::abs(steady_.traction - grip.traction)),
            lever * normal * tractions[0], lever * normal * tractions[1], response.traction);
  // That slope would hold back a wheel that spins or skids, as if it had mass. No one line is both
  // true there and safe at rest, so the body side is left to derive its own.
  const double pace = std::max(std::abs(speeds_.rim), std::abs(speeds_.hub));
  if (std::abs(speeds_.rim - speeds_.hub) > std::max(kLetGoSlip * pace, kLetGoSpeed)) {
    response.traction.stiffness = response.traction.damping = std::nullopt;
  }
  SetDamper(std::max(per_grip * (most_side + std::abs(steady_.side - grip.side)),
                     normal * closing * side_slope_),
            -normal * most_side, normal * most_side, response.side);

  const double twist_closing = Closing(twist_build_, dt);
  const double twist = normal * std::lerp(grip.twist, steady_.twist, twist_closing);
  const double most_twist = std::max(most_side_ * twist_arm_, std::abs(grip.twist));
  const double per_twist = normal * (dt + lag_) * (1 - twist_closing) * twist_arm_ / reach_;
  SetDamper(per_twist * (most_twist + std::abs(steady_.twist - grip.twist)), -normal * most_twist,
            normal * most_twist, response.twist);

  const double gain = ResistanceGain(grip, closing);
  const double least = -normal * std::min(gain * resistances_[0], kMaxGrip);
  const double most = normal * std::min(gain * resistances_[1], kMaxGrip);
  const double resistance =
      SetLine(std::clamp(normal * grip.resistance, least, most), normal * (dt + give_lag_) / give_,
              speeds_.hub, least, most, dt, response.resistance);
  const double rest = (1 - lever) * traction;
  response.resistance.min_force = least + rest;
  response.resistance.max_force = most + rest;
  return {.normal = normal,
          .traction = traction,
          .drawbar = traction + resistance,
          .side = side,
          .twist = twist};
}

}  // namespace rodasolo
