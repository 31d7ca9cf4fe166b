// A URDF's wheels while they are imported, and where they stand.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "io/urdf/wheels/tyres.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

struct UrdfWheel {
  v1::Wheel wheel;            // Everything except its parent.
  int body = 0;               // The body that spins.
  int carrier = 0;            // The nearest body above it that is not its steering or its strut.
  Vec3 hub = Vec3::Zero();    // m, at rest on Earth.
  Vec3 axle = Vec3::UnitY();  // Unit; toward the left, once the rover's frame is known.
  double radius = 0;          // m, after the scenario's changes; 0 if nothing gives it.
  UrdfTyre tyre;
};

using UrdfWheels = std::vector<UrdfWheel>;

// With no wheels, there is no ground.
struct WheelBase {
  // m; how far a caster may reach below the driven wheels, and still be meant as level with them.
  double level_tolerance() const { return radius / 20; }
  // m; the clearance that such a caster is given, so that those wheels bear the load.
  double caster_clearance() const { return radius / 200; }
  // m; a shape that reaches lower than this counts as touching the ground.
  double clear_height() const { return ground + radius / 10; }

  Eigen::AlignedBox3d hubs;    // m.
  double radius = 0;           // m; the largest.
  double ground = -kInfinity;  // m; the lowest point of any wheel.
  bool is_stable = false;      // The wheels are not in one line, so they need no other support.
};

WheelBase MeasureWheelBase(const UrdfWheels& wheels);

// m; the largest radius, or a typical one for wheels this far apart if none is known.
double NominalRadius(const UrdfWheels& wheels);

// Whether the joint turns about an axis within 45° of `up`, as a kingpin or a hitch does.
bool IsSwivelJoint(const UrdfJoint& joint, const Vec3& up = Vec3::UnitZ());

// The first body with such a joint on the way from `body` to the chassis, or else the chassis, 0.
int NearestSwivel(const UrdfBodies& bodies, int body, const Vec3& up = Vec3::UnitZ());

// Whether such a joint is between the chassis and the wheel.
bool CanSwivel(const UrdfBodies& bodies, const UrdfWheel& wheel, const Vec3& up = Vec3::UnitZ());

// Whether any wheel is mounted on the body, or on one beyond it.
bool CarriesWheels(const UrdfBodies& bodies, int body, const UrdfWheels& wheels);

// Whether the body has wheels on both sides of its pivot, so that it needs no motor to stay up.
bool IsRocker(const UrdfBodies& bodies, int body, const UrdfWheels& wheels);

// Whether the axle is turned further from Y, seen from above, than any toe angle.
bool IsCrosswise(const Vec3& axle);

// The coordinate axis, in either sense, that is nearest to the direction.
Vec3 NearestAxis(const Vec3& direction);

// The exact axis, if the unit vector differs from one only as much as a rounded π would explain.
Vec3 SnapToAxis(const Vec3& direction);

// The bodies that are neither the chassis nor part of a wheel, its steering or its strut.
std::set<int> LinkBodies(const UrdfBodies& bodies, const UrdfWheels& wheels);

template <typename Parts>
const typename Parts::value_type* FindNamed(const Parts& parts, const std::string& name) {
  for (const auto& part : parts) {
    if (part.name() == name) return &part;
  }
  return nullptr;
}

}  // namespace rodasolo
