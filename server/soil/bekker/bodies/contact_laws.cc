#include "soil/bekker/bodies/contact_laws.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/shear.h"

namespace rodasolo::bekker {
namespace {

constexpr double kNoForceLimit = 1e29;  // N; finite, so that it can be saved.

double ElasticPerSpeed(const BodyContact& contact, double dt) {
  return contact.stiffness * (dt + contact.lag);
}

double ElasticForce(const BodyContact& contact, double speed, double dt) {
  return contact.load + ElasticPerSpeed(contact, dt) * (speed - contact.gap / dt);
}

}  // namespace

void AdvanceNormal(double speed, double dt, BodyContact& contact) {
  const double line = std::min(contact.line_force + contact.per_speed * speed, contact.max_force);
  contact.force = std::max(0.0, std::min(line, ElasticForce(contact, speed, dt)));
  const double slack = contact.gap - (contact.load > 0 ? contact.load / contact.stiffness : 0);
  const double relaxed = std::lerp(contact.load, contact.force, dt / (dt + contact.lag));
  contact.load = std::max(0.0, std::min(relaxed, contact.stiffness * (speed * dt - slack)));
  // A trailing face leaves the soil without opening a gap, so it bears at once when the body stops.
  contact.gap = std::max(0.0, slack - (speed - std::min(contact.feed_speed, 0.0)) * dt);
  if (contact.load > 0) contact.gap = 0;
  contact.line_force = contact.per_speed = contact.max_force = 0;
}

void SetYieldingLine(const YieldLaw& law, double speed, double dt, BodyContact& contact) {
  const double elastic = ElasticPerSpeed(contact, dt);
  const double closing = contact.gap / dt;
  const double feed = std::max(contact.feed_speed, 0.0);
  const double flow = elastic / (elastic + law.viscosity);  // The weight of the yield force.
  const double per_speed = std::lerp(elastic, law.hardening * dt, flow);
  const double at_touch = std::lerp(contact.load, contact.yield_force, flow) - per_speed * feed;
  const double yielding = at_touch + per_speed * (speed - closing);
  const bool yields = ElasticForce(contact, speed, dt) > yielding;

  // The yield line would push a body at rest out of firm soil. Until the spring has reached it, the
  // spring's line is declared, with yield as its limit.
  const bool flows = yields && at_touch <= contact.load;
  contact.per_speed = flows ? per_speed : elastic;
  contact.line_force = (flows ? at_touch : contact.load) - contact.per_speed * closing;
  contact.max_force =
      yields && !flows ? std::max({yielding, at_touch, contact.load}) : kNoForceLimit;
}

void SetPlasticLine(double dt, BodyContact& contact) {
  contact.load = std::min(contact.load, contact.yield_force);
  contact.per_speed = ElasticPerSpeed(contact, dt);
  contact.line_force = ElasticForce(contact, 0, dt);
  contact.max_force = contact.yield_force;
}

double DeclareNormal(const BodyContact& contact, double speed, double dt, ContactResult& result) {
  AxisResponse& axis = result.response.normal;
  // The line is the same however its slope is split between damping and stiffness. The split is
  // chosen so that the reported force is near the last step's, which best predicts the coming one.
  const double at_speed = contact.line_force + contact.per_speed * speed;
  const auto [low, high] = std::minmax(contact.line_force, at_speed);
  const double expected = std::clamp(
      contact.force > 0 ? std::clamp(contact.force, low, high) : at_speed, 0.0, contact.max_force);
  const double force =
      SetLine(contact.line_force, contact.per_speed, -speed, expected, expected, dt, axis);
  axis.min_force = 0;
  if (contact.max_force < kNoForceLimit) axis.max_force = contact.max_force;
  result.sinkage = std::max(0.0, contact.depth);
  if (force == 0 && contact.line_force <= 0) {
    // The spring acts once the gap has closed.
    axis.damping = 0;
    axis.stiffness = contact.per_speed / dt;
    result.sinkage = contact.line_force * dt / contact.per_speed;
  }
  result.in_contact = force > 0;
  return force;
}

void AdvanceShear(const Vec3& sliding, double dt, BodyContact& contact) {
  contact.shear -= contact.shear_stiffness * dt * sliding;
  const double size = contact.shear.norm();
  if (size > contact.max_shear) contact.shear *= contact.max_shear / size;
}

Vec3 DeclareShear(const BodyContact& contact, const ContactFrame& frame, const Vec3& sliding,
                  double lag, double dt, ContactResponse& response) {
  const Vec2 held(contact.shear.dot(frame.heading), contact.shear.dot(frame.side));
  const Vec2 speed(sliding.dot(frame.heading), sliding.dot(frame.side));
  const double per_speed = contact.shear_stiffness * (dt + lag);
  const Vec2 trial = held - per_speed * speed;
  const double limit = contact.max_shear;
  const double scale = trial.norm() > limit ? limit / trial.norm() : 1;

  // The limit is a circle, and the axes are declared separately. In sliding, the axis nearer to its
  // direction is limited to its share. The other gets the secant, which turns the force.
  const int major = std::abs(trial.x()) >= std::abs(trial.y()) ? 0 : 1;
  Vec2 force;
  for (int i = 0; i < 2; ++i) {
    AxisResponse& axis = i == 0 ? response.traction : response.side;
    const double bound = i == major && scale < 1 ? scale * std::abs(trial[i]) : limit;
    const double secant = i == major ? 1 : scale;
    force[i] = SetLine(std::clamp(secant * held[i], -bound, bound), secant * per_speed, speed[i],
                       -bound, bound, dt, axis);
    axis.min_force = -bound;
    axis.max_force = bound;
  }
  return force.x() * frame.heading + force.y() * frame.side;
}

}  // namespace rodasolo::bekker
