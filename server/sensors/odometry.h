// Wheel odometry: dead reckoning from the wheels' rotation alone.
#pragma once

#include "base/rotation.h"

namespace rodasolo {

// The motion of the chassis's centre of mass over level ground, in the chassis's frame.
struct PlanarTwist {
  Vec2 velocity = Vec2::Zero();  // m/s.
  double yaw_rate = 0;           // rad/s; positive turns left.
};

// Its frame is the rover's frame at the start.
struct Odometry {
  // The midpoint rule:  Δp = h·R(θ + h·ω / 2)·v,  Δθ = h·ω.
  void Update(const PlanarTwist& twist, double dt) {
    const Vec2& velocity = twist.velocity;
    const Vec2 ahead = CosineAndSine(heading + dt * twist.yaw_rate / 2);
    position += dt * (velocity.x() * ahead + velocity.y() * Vec2(-ahead.y(), ahead.x()));
    heading += dt * twist.yaw_rate;
    distance += dt * velocity.norm();
  }

  Vec2 position = Vec2::Zero();  // m.
  double heading = 0;            // rad; positive is to the left, and it is not wrapped.
  double distance = 0;           // m; the length of the path.
};

}  // namespace rodasolo
