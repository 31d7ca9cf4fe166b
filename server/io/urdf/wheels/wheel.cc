#include "io/urdf/wheels/wheel.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {

WheelBase MeasureWheelBase(const UrdfWheels& wheels) {
  WheelBase base;
  if (wheels.empty()) return base;
  base.ground = kInfinity;
  Vec2 line = Vec2::Zero();  // From the first hub to the furthest.
  for (const UrdfWheel& wheel : wheels) {
    base.hubs.extend(wheel.hub);
    base.radius = std::max(base.radius, wheel.radius);
    base.ground = std::min(base.ground, wheel.hub.z() - wheel.radius);
    const Vec2 apart = (wheel.hub - wheels[0].hub).head<2>();
    if (apart.norm() > line.norm()) line = apart;
  }
  const Vec2 across = Vec2(-line.y(), line.x()).normalized();
  base.is_stable = std::ranges::any_of(wheels, [&](const UrdfWheel& wheel) {
    return std::abs(across.dot((wheel.hub - wheels[0].hub).head<2>())) > base.radius / 2;
  });
  return base;
}

double NominalRadius(const UrdfWheels& wheels) {
  double radius = 0;
  double span = 0.01;
  for (const UrdfWheel& wheel : wheels) {
    radius = std::max(radius, wheel.radius);
    span = std::max(span, (wheel.hub - wheels[0].hub).norm());
  }
  return radius > 0 ? radius : span / 8;
}

bool IsSwivelJoint(const UrdfJoint& joint, const Vec3& up) {
  return !joint.is_prismatic && !joint.is_locked() &&
         std::abs(joint.axis.dot(up)) > std::cos(Radians(44.9));
}

int NearestSwivel(const UrdfBodies& bodies, int body, const Vec3& up) {
  while (body > 0 && !IsSwivelJoint(bodies[body].joint, up)) body = bodies[body].parent;
  return body;
}

bool CanSwivel(const UrdfBodies& bodies, const UrdfWheel& wheel, const Vec3& up) {
  return NearestSwivel(bodies, bodies[wheel.body].parent, up) > 0;
}

bool CarriesWheels(const UrdfBodies& bodies, int body, const UrdfWheels& wheels) {
  return std::ranges::any_of(
      wheels, [&](const UrdfWheel& wheel) { return IsBeyond(bodies, wheel.carrier, body); });
}

bool IsRocker(const UrdfBodies& bodies, int body, const UrdfWheels& wheels) {
  const UrdfJoint& joint = bodies[body].joint;
  if (joint.is_prismatic || std::abs(joint.axis.z()) > 0.5) return false;
  bool raises = false;
  bool lowers = false;
  for (const UrdfWheel& wheel : wheels) {
    if (!IsBeyond(bodies, wheel.carrier, body)) continue;
    const double lever = joint.axis.cross(wheel.hub - joint.position).z();
    raises |= lever > 0.1 * wheel.radius;
    lowers |= lever < -0.1 * wheel.radius;
  }
  return raises && lowers;
}

bool IsCrosswise(const Vec3& axle) {
  return std::abs(axle.x()) > std::tan(Radians(15)) * std::abs(axle.y());
}

Vec3 NearestAxis(const Vec3& direction) {
  Eigen::Index largest = 0;
  direction.cwiseAbs().maxCoeff(&largest);
  Vec3 axis = Vec3::Zero();
  axis[largest] = direction[largest] > 0 ? 1 : -1;
  return axis;
}

Vec3 SnapToAxis(const Vec3& direction) {
  // 3.14 is 0.09° short of π, and a chain of joints may round it three times.
  constexpr double kRounding = Radians(0.3);
  return direction.cwiseAbs().maxCoeff() < std::cos(kRounding) ? direction : NearestAxis(direction);
}

std::set<int> LinkBodies(const UrdfBodies& bodies, const UrdfWheels& wheels) {
  std::set<int> links;
  for (int i = 1; i < std::ssize(bodies); ++i) links.insert(i);
  for (const UrdfWheel& wheel : wheels) {
    for (int i = wheel.body; i != wheel.carrier; i = bodies[i].parent) links.erase(i);
  }
  return links;
}

}  // namespace rodasolo
