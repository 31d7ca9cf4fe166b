// The world frame is right-handed, with Z up, X forward and Y left. Units are SI.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <limits>
#include <numbers>

namespace rodasolo {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;

// With AVX, Eigen would change the layout of our public structs. Our CMake targets set this.
static_assert(alignof(Quat) == 16, "compile with -DEIGEN_MAX_STATIC_ALIGN_BYTES=16");

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kPi = std::numbers::pi;
inline constexpr double kEarthGravity = 9.81;  // m/s².

constexpr double Radians(double degrees) { return degrees * (kPi / 180); }
constexpr double Degrees(double radians) { return radians * (180 / kPi); }
constexpr double Square(double x) { return x * x; }

// A force and a torque in world axes. Each use says which point the torque is about.
struct Wrench {
  Vec3 force = Vec3::Zero();   // N.
  Vec3 torque = Vec3::Zero();  // N·m.
};

// The pose and velocity of a rigid body, in the world frame.
struct Motion {
  Vec3 position = Vec3::Zero();          // m; the centre of mass, or a wheel's hub.
  Quat orientation = Quat::Identity();   // From the body's axes to the world's.
  Vec3 linear_velocity = Vec3::Zero();   // m/s, at `position`.
  Vec3 angular_velocity = Vec3::Zero();  // rad/s.

  Vec3 VelocityAt(const Vec3& point) const {
    return linear_velocity + angular_velocity.cross(point - position);
  }
};

}  // namespace rodasolo
