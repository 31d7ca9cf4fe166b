// An external soil: a damped spring, with friction that builds as a wheel or a body slips.
//
//   example_soil 127.0.0.1:50061            listens;   soil: {remote: {address: "127.0.0.1:50061"}}
//   example_soil 127.0.0.1:50051 springy    dials in;  soil: {remote: {name: springy}}
#include <algorithm>
#include <cmath>
#include <vector>

#include "rodasolo/solver.h"

using rodasolo::ContactResult;
using rodasolo::Ground;
using rodasolo::Vec3;

constexpr double kStiffness = 5000;  // N/m.
constexpr double kDamping = 100;     // N·s/m.
constexpr double kFriction = 0.6;
constexpr double kFullSlip = 0.05;  // m/s of sliding at which friction has nearly all built.

// The force on a surface that moves at `surface_velocity` where it meets this ground.
Vec3 SpringForce(const Ground& ground, const Vec3& surface_velocity) {
  if (ground.gap >= 0) return Vec3::Zero();
  const Vec3 velocity = surface_velocity - ground.velocity;
  const double rising = velocity.dot(ground.normal);
  const Vec3 sliding = velocity - rising * ground.normal;
  const double load = std::max(0.0, -kStiffness * ground.gap - kDamping * rising);
  return load * (ground.normal - kFriction * sliding / std::hypot(sliding.norm(), kFullSlip));
}

ContactResult UnderWheel(const rodasolo::WheelState& wheel, double /*dt*/) {
  const Ground& ground = *wheel.ground;
  const Vec3 rim = ground.point + ground.gap * ground.normal;
  return {.force = SpringForce(ground, wheel.VelocityAt(rim))};
}

// A spring under each low point. Their slopes are declared, so that they hold a plate level.
std::vector<ContactResult> UnderBody(const rodasolo::BodyState& body,
                                     const rodasolo::ColliderShape& /*shape*/, double /*dt*/) {
  std::vector<Ground> grounds = body.more_ground;
  grounds.push_back(*body.ground);
  std::vector<ContactResult> contacts;
  for (const Ground& ground : grounds) {
    const Vec3 point = ground.point + ground.gap * ground.normal;
    contacts.push_back({.force = SpringForce(ground, body.SurfaceVelocity(point, ground.normal)),
                        .point = point,
                        .normal = ground.normal,
                        .sinkage = -ground.gap,
                        .response = {.normal = {.stiffness = kStiffness, .damping = kDamping}}});
  }
  return contacts;
}

int main(int argc, char** argv) {
  const rodasolo::SoilMaker soil = rodasolo::SoilFromLaw("springy", UnderWheel, UnderBody);
  if (argc > 2) return rodasolo::AttachSoil(argv[1], argv[2], soil);
  return rodasolo::ServeSoil(argc > 1 ? argv[1] : "127.0.0.1:50061", soil);
}
