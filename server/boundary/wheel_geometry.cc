#include "boundary/wheel_geometry.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {

Vec3 HubToRim(const Vec3& axle, const Vec3& normal, double radius) {
  const Vec3 down = axle * axle.dot(normal) - normal;
  const double length = down.norm();
  return length > 1e-9 ? Vec3(down * (radius / length)) : Vec3::Zero();
}

Ground GroundOfPlane(const WheelState& wheel, const Vec3& point, const Vec3& normal) {
  const Vec3 rim = wheel.position + HubToRim(wheel.Axle(), normal, wheel.radius);
  const double gap = (rim - point).dot(normal);
  return {.point = rim - gap * normal, .normal = normal, .gap = gap};
}

WheelSpeeds SpeedsOf(const WheelState& wheel, const ContactFrame& frame,
                     const Vec3& ground_velocity) {
  const Vec3 velocity = wheel.linear_velocity - ground_velocity;
  return {.hub = velocity.dot(frame.heading),
          .rim = wheel.angular_velocity.dot(wheel.Axle()) * wheel.TipRadius(),
          .side = velocity.dot(frame.side)};
}

double Slip(const WheelSpeeds& speeds) {
  constexpr double kRest = 1e-5;  // m/s; below it, the ratio is only rounding error.
  const double faster = std::max(std::abs(speeds.rim), std::abs(speeds.hub));
  return faster > kRest ? (speeds.rim - speeds.hub) / faster : 0;
}

}  // namespace rodasolo
