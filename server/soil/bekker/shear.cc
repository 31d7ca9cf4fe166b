#include "soil/bekker/shear.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// The pressure's resultant lies near this share of the entry angle.
constexpr double kResultantAngle = 0.45;
// A wheel is in gross sliding above both this slip and this speed (m/s).
constexpr double kGrossSlip = 0.5;
constexpr double kGrossSlipSpeed = 0.2;

double GripRatio(double force, double normal) {
  return normal > 0 ? std::clamp(force / normal, -kMaxGrip, kMaxGrip) : 0;
}

void SetDamper(double damping, double low, double high, AxisResponse& axis) {
  axis = {.stiffness = 0, .damping = damping, .min_force = low, .max_force = high};
}

}  // namespace

double SetLine(double force, double per_speed, double speed, double low, double high, double dt,
               AxisResponse& axis) {
  const double wanted = force - per_speed * speed;
  const double now = std::clamp(wanted, low, high);
  const double damping =
      now == wanted || speed == 0 ? per_speed : std::clamp((force - now) / speed, 0.0, per_speed);
  axis.damping = damping;
  axis.stiffness = (per_speed - damping) / dt;
  return now;
}

JanosiShear::JanosiShear(const Material& soil, const WheelState& wheel, const ArcLoads& arc,
                         double load, double sign, const Vec2& depths, const WheelSpeeds& speeds,
                         double twist_rate)
    : wheel_(wheel), speeds_(speeds) {
  const double r = wheel.radius;
  const Vec2 half_chords(HalfChord(r, depths[0]), HalfChord(r, depths[1]));
  resistances_ = half_chords * (kResultantAngle / r);
  const double estimate = resistances_[sign > 0 ? 0 : 1];
  const double resistance = std::max(0.0, GripRatio(arc.resistance, arc.normal));
  // Cohesion does not grow with any load beyond the arc's.
  const double share = load > arc.normal ? 1 - arc.cohesive * (1 - arc.normal / load) : 1;
  steady_ = {.traction = sign * GripRatio(share * arc.traction, arc.normal),
             .side = GripRatio(share * arc.side, arc.normal),
             .resistance = -sign * resistance,
             .resistance_gain = arc.normal > 0 ? resistance / estimate : 1};
  tractions_ = sign > 0 ? Vec2(-arc.max_brake, arc.max_drive) : Vec2(-arc.max_drive, arc.max_brake);
  tractions_ = (share * tractions_).cwiseMax(-kMaxGrip).cwiseMin(kMaxGrip);
  tractions_ = {std::min(tractions_[0], steady_.traction),
                std::max(tractions_[1], steady_.traction)};
  max_side_ = std::max(std::min(share * arc.max_side, kMaxGrip), std::abs(steady_.side));
  side_slope_ = arc.normal > 0 ? share * arc.side_slope / arc.normal : 0;

  // Soil is sheared for half the arc on average, before the wheel has rolled past it.
  const double renewal = std::max({half_chords.maxCoeff(), arc.tyre_length, 1e-3 * r}) / 2;
  const double slid = std::sqrt(Square(speeds.rim - speeds.hub) + Square(speeds.side));
  const double speed =
      std::max({std::abs(speeds.rim), std::abs(speeds.hub), std::abs(speeds.side)});
  build_length_ = 1 / (1 / arc.shear_modulus + 1 / renewal);
  rate_ = slid / arc.shear_modulus + speed / renewal;

  // The mean arm of a b × l rectangle is within 8% of √(b² + l²) / 4, and a line's is exactly that.
  // The patch's rubbing shares the strength with its sliding, and rolling renews the soil:
  //   moment = −strength × arm × rubbing / √(rubbing² + sliding² + (rolling × K / renewal)²)
  twist_arm_ = std::sqrt(Square(wheel.width) + Square(half_chords.sum())) / 4;
  const double rubbing = twist_rate * twist_arm_;
  const double renewed = speed * arc.shear_modulus / renewal;
  if (rubbing != 0) {
    steady_.twist = -max_side_ * twist_arm_ * rubbing /
                    std::sqrt(Square(rubbing) + Square(slid) + Square(renewed) + 1e-30);
  }
  twist_rate_ = rate_ + std::abs(rubbing) / build_length_;

  // Each lag gives critical damping to the carried mass, so that it does not ratchet downhill.
  lag_ = 2 * std::sqrt(2 * build_length_ / soil.gravity);
  // The normal spring, projected along the ground by the slope of the arc.
  yield_length_ = std::max(25 * depths.maxCoeff() / soil.unloading_ratio, 1e-4 * r);
  yield_lag_ = 2 * std::sqrt(yield_length_ / soil.gravity);
}

ShearState JanosiShear::Steady() const {
  ShearState grip = steady_;
  if (speeds_.hub == 0) grip.resistance = 0;
  return grip;
}

double JanosiShear::Relaxation(double rate, double dt) const {
  const double steps = rate * (dt + lag_);
  return steps / (1 + steps);
}

double JanosiShear::ResistanceGain(const ShearState& grip, double share) const {
  return std::max(std::lerp(grip.resistance_gain, steady_.resistance_gain, share), 0.0);
}

ShearState JanosiShear::Advance(const ShearState& grip, double dt) const {
  const double share = Relaxation(rate_, dt) * dt / (dt + lag_);
  const double twist_share = Relaxation(twist_rate_, dt) * dt / (dt + lag_);
  const double gain = ResistanceGain(grip, share);
  return {.traction = std::lerp(grip.traction, steady_.traction, share),
          .side = std::lerp(grip.side, steady_.side, share),
          .resistance = std::clamp(grip.resistance - speeds_.hub * dt / yield_length_,
                                   -gain * resistances_[0], gain * resistances_[1]),
          .resistance_gain = gain,
          .twist = std::lerp(grip.twist, steady_.twist, twist_share)};
}

SteadyLoads JanosiShear::Loads(const ShearState& grip, double normal, double dt,
                               ContactResponse& response) const {
  const double closing = Relaxation(rate_, dt);
  const double traction = normal * std::lerp(grip.traction, steady_.traction, closing);
  const double side = normal * std::lerp(grip.side, steady_.side, closing);
  // The arc's limits depend on the slip ratios, which are noise at rest. So they are widened to
  // include the force that is held, which only sliding releases.
  const Vec2 tractions(std::min(tractions_[0], grip.traction),
                       std::max(tractions_[1], grip.traction));
  const double max_side = std::max(max_side_, std::abs(grip.side));

  // These slopes bound the true ones at any slip, so a step cannot overshoot.
  const double per_grip = normal * (dt + lag_) * (1 - closing) / build_length_;
  const double max_traction = std::max(-tractions[0], tractions[1]);
  const double lever = wheel_.TipRadius() / wheel_.radius;  // The traction's axis is at the rim.
  SetDamper(lever * per_grip * (max_traction + std::abs(steady_.traction - grip.traction)),
            lever * normal * tractions[0], lever * normal * tractions[1], response.traction);
  // In gross sliding that slope would act as added inertia. No single slope is both accurate there
  // and stable at rest, so the body side is left to estimate its own.
  const double speed = std::max(std::abs(speeds_.rim), std::abs(speeds_.hub));
  if (std::abs(speeds_.rim - speeds_.hub) > std::max(kGrossSlip * speed, kGrossSlipSpeed)) {
    response.traction.stiffness = response.traction.damping = std::nullopt;
  }
  SetDamper(std::max(per_grip * (max_side + std::abs(steady_.side - grip.side)),
                     normal * closing * side_slope_),
            -normal * max_side, normal * max_side, response.side);

  const double twist_closing = Relaxation(twist_rate_, dt);
  const double twist = normal * std::lerp(grip.twist, steady_.twist, twist_closing);
  const double max_twist = std::max(max_side_ * twist_arm_, std::abs(grip.twist));
  const double per_twist = normal * (dt + lag_) * (1 - twist_closing) * twist_arm_ / build_length_;
  SetDamper(per_twist * (max_twist + std::abs(steady_.twist - grip.twist)), -normal * max_twist,
            normal * max_twist, response.twist);

  const double gain = ResistanceGain(grip, closing);
  const double low = -normal * std::min(gain * resistances_[0], kMaxGrip);
  const double high = normal * std::min(gain * resistances_[1], kMaxGrip);
  const double resistance = SetLine(std::clamp(normal * grip.resistance, low, high),
                                    normal * (dt + yield_lag_) / yield_length_, speeds_.hub, low,
                                    high, dt, response.resistance);
  const double rest = (1 - lever) * traction;
  response.resistance.min_force = low + rest;
  response.resistance.max_force = high + rest;
  return {.normal = normal,
          .traction = traction,
          .drawbar = traction + resistance,
          .side = side,
          .twist = twist};
}

}  // namespace rodasolo
