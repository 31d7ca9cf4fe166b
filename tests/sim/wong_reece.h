// Wong and Reece's wheel on dry sand, as a researcher would first write it: forces alone, with no
// memory and no slopes. It shares no code with the `bekker` soil.
#pragma once

#include <cmath>

#include "boundary/wheel_geometry.h"
#include "support/test_run.h"

namespace rodasolo::test {

struct WongReeceForm {
  double fade = 1e-3;        // m/s below which the forces along the ground fade; 0 for a hard sign.
  bool gives_torque = true;  // Or else the whole force acts at the rim.
};

inline ContactResult WongReece(const WheelState& wheel, const WongReeceForm& form) {
  constexpr int kSlices = 8;  // Of each arc.
  const double r = wheel.radius;
  const ContactFrame frame = FrameOf(wheel.Axle(), wheel.ground->normal);
  const WheelSpeeds speeds = SpeedsOf(wheel, frame, wheel.ground->velocity);
  const double speed = std::abs(speeds.rim) > std::abs(speeds.hub) ? speeds.rim : speeds.hub;
  const double sign = speed < 0 ? -1 : 1;
  const double slip = sign * Slip(speeds);
  const double entry = std::acos(1 - std::min(1.0, -wheel.ground->gap / r));
  const double peak = (0.4 + 0.15 * std::clamp(slip, 0.0, 1.0)) * entry;

  double load = 0;
  double drawbar = 0;
  double traction = 0;
  for (int i = 0; i < 2 * kSlices; ++i) {
    const double share = (i % kSlices + 0.5) / kSlices;
    const double span = i < kSlices ? peak : entry - peak;
    const double t = i < kSlices ? share * peak : peak + share * span;
    const double ahead = i < kSlices ? entry - share * (entry - peak) : t;
    const double pressure = (990 / wheel.width + 1.52843e6) *
                            std::pow(r * std::max(0.0, std::cos(ahead) - std::cos(entry)), 1.1);
    const double displacement = r * (entry - t - (1 - slip) * (std::sin(entry) - std::sin(t)));
    const double shear = std::copysign(
        (1040 + pressure * std::tan(Radians(28))) * -std::expm1(-std::abs(displacement) / 0.025),
        displacement);
    const double area = r * wheel.width * span / kSlices;
    load += area * (pressure * std::cos(t) + shear * std::sin(t));
    drawbar += area * (shear * std::cos(t) - pressure * std::sin(t));
    traction += area * shear;
  }
  const double along = form.fade > 0 ? std::tanh(speed / form.fade) : speed == 0 ? 0 : sign;
  const Vec3 side =
      -0.4 * load * std::tanh(speeds.side / (0.1 * std::abs(speed) + 1e-3)) * frame.side;
  ContactResult contact{wheel.id, load * frame.normal + along * drawbar * frame.heading + side};
  if (form.gives_torque) {
    contact.torque = (-r * frame.normal).cross(along * traction * frame.heading + side);
  }
  return contact;
}

inline void AnswerAsWongReece(const ContactQuery& query, std::vector<ContactResult>& contacts,
                              const WongReeceForm& form = {}) {
  for (const WheelState& wheel : query.wheels) {
    if (wheel.ground && wheel.ground->gap < 0) contacts.push_back(WongReece(wheel, form));
  }
}

inline SoilFactory WongReeceSoil(const WongReeceForm& form = {}, SoilTraits traits = {}) {
  return SoilOf(
      [form](const ContactQuery& query, std::vector<ContactResult>& contacts) {
        AnswerAsWongReece(query, contacts, form);
        return absl::OkStatus();
      },
      traits);
}

}  // namespace rodasolo::test
