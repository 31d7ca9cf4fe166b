// One wheel's answer, summed over its contacts and seen in the contact's axes.
#pragma once

#include <string>
#include <vector>

#include "boundary/contact_result.h"

namespace rodasolo::check {

// A number for each axis of ContactResponse. Forces times speeds along them sum to the power.
enum Axis : uint8_t { kNormalAxis, kTractionAxis, kResistanceAxis, kSideAxis };
using PerAxis = Eigen::Vector4d;

// N; a force, then a torque over an arm.
using Components = Eigen::Matrix<double, 6, 1>;

struct WheelResult {
  WheelState wheel;                     // As it was sent.
  Mat3 axes = Mat3::Identity();         // Columns: the heading, the side and the normal.
  PerAxis speeds = PerAxis::Zero();     // m/s, relative to the ground.
  std::vector<ContactResult> contacts;  // With their defaults filled.
  Vec3 force = Vec3::Zero();            // N, world axes; their sum.
  Vec3 torque = Vec3::Zero();           // N·m about the hub.

  // Takes a checked contact. A rigid one gets the force of a spring of `rigid_stiffness` (N/m) with
  // Coulomb friction, so that a wrong normal, gap or velocity shows as a wrong force would.
  void Add(ContactResult contact, double rigid_stiffness);

  Vec3 LocalForce() const { return axes.transpose() * force; }
  Components InContactAxes(double arm) const;
  // m; the radius, or the force's lever if that is longer.
  double TorqueArm() const;
  PerAxis Forces() const { return ForcesOf(force, torque); }
  bool Declares(int axis) const;

  // N; the forces that the declared slopes and limits predict for a step at the `next` speeds:
  //   f' = clamp(f - k dt u' - c (u' - u)),  with stiffness k, damping c and speeds u and u'.
  PerAxis ForcesAt(const PerAxis& next, double dt) const;
  Wrench WrenchAt(const PerAxis& next, double dt) const;

 private:
  PerAxis ForcesOf(const Vec3& world_force, const Vec3& world_torque) const;
};

// N; the force of a spring of `stiffness` (N/m) with Coulomb friction, on a surface that moves at
// `velocity` (m/s) where it meets rigid ground.
Vec3 ForceOfRigid(const Ground& rigid, const Vec3& velocity, double stiffness);

// A query's wheels, in order.
using Sample = std::vector<WheelResult>;
using Trace = std::vector<Sample>;

// "(1.5, 0, 29.4)", with rounding errors shown as 0.
std::string FormatVector(const Vec3& vector);

}  // namespace rodasolo::check
