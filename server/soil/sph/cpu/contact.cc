#include "soil/sph/cpu/contact.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::sph {
namespace {

using Vec3f = Eigen::Vector3f;

// In the wheel's axes.
struct ContactPoint {
  float gap;         // m.
  Vec3f normal;      // Unit, out of the wheel.
  Vec3f arm;         // m from the hub to where the force acts.
  float on_rim = 0;  // 1 on the rim, and 0 on a side face or a plate.
};

ContactPoint RimPoint(const WheelBoundary& wheel, const Vec3f& at, float contact_radius) {
  const float out = std::sqrt(at.x() * at.x() + at.z() * at.z());
  const Vec3f radial = out > 0 ? Vec3f(at.x() / out, 0, at.z() / out) : Vec3f::UnitX();
  const Vec3f axial(0, std::copysign(1.0F, at.y()), 0);
  const float rounding = kEdgeRounding * contact_radius;
  const float past_rim = out - wheel.radius - (contact_radius - rounding);
  const float past_side = std::abs(at.y()) - wheel.half_width;
  float distance = std::max(past_rim, past_side);
  Vec3f normal = past_rim > past_side ? radial : axial;
  if (past_rim > 0 && past_side > 0) {
    distance = std::sqrt(past_rim * past_rim + past_side * past_side);
    normal = (past_rim * radial + past_side * axial) / distance;
  }
  Vec3f arm = at - distance * normal - (contact_radius - rounding) * normal.dot(radial) * radial;
  // Grousers that are not plates still shear the soil at their tips.
  if (wheel.surface.plates == 0) arm += (wheel.tip - wheel.radius) * normal.dot(radial) * radial;
  return {distance - rounding, normal, arm, normal.dot(radial)};
}

ContactPoint PlatePoint(const WheelBoundary& wheel, const Vec3f& at, float contact_radius) {
  const auto pitch = static_cast<float>(2 * kPi / wheel.surface.plates);
  const float angle = pitch * std::round(std::atan2(at.z(), at.x()) / pitch);
  const Vec3f radial(std::cos(angle), 0, std::sin(angle));
  Vec3f nearest = radial * std::clamp(at.dot(radial), wheel.radius, wheel.tip);
  nearest.y() = std::clamp(at.y(), -wheel.half_width, wheel.half_width);
  const float distance = (at - nearest).norm();
  const Vec3f normal =
      distance > 0 ? Vec3f((at - nearest) / distance) : radial.cross(Vec3f::UnitY());
  return {distance - kPlateThickness * contact_radius, normal, nearest};
}

}  // namespace

void FindCandidates(const WheelBoundary& wheel, const KernelData& data, double from, double to,
                    double drift, std::vector<int>& candidates) {
  const Vec3 axle = wheel.path.orientation * Vec3::UnitY();
  const double sweep =
      wheel.path.linear_velocity.norm() * (to - from) / 2 +
      wheel.path.angular_velocity.cross(axle).norm() * (wheel.tip + wheel.half_width) * to;
  const auto margin = static_cast<float>(sweep + drift + 0.75 * wheel.spacing);
  const Vec3f hub =
      (wheel.path.position + wheel.path.linear_velocity * (from + to) / 2).cast<float>();
  const Vec3f along = axle.cast<float>();
  const float outer = (wheel.surface.plates > 0 ? wheel.tip : wheel.radius) + margin;
  candidates.clear();
  for (int i = 0; i < data.count; ++i) {
    const Vec3f at = Vec3f(data.fields[kX][i], data.fields[kY][i], data.fields[kZ][i]) - hub;
    const float side = at.dot(along);
    if (std::abs(side) < wheel.half_width + margin &&
        at.squaredNorm() - side * side < outer * outer && data.fields[kFree][i] != 0) {
      candidates.push_back(i);
    }
  }
}

// Contact is solved by impulses, so it is rigid, sticks exactly, and needs no shorter substep. Per
// unit mass, with un and ut a particle's normal and sliding speeds relative to the wheel:
//   Δvn = max(0, −gap / dt − un),   Δvt = min(ut, μ Δvn + adhesion)
void SolveContacts(WheelBoundary& wheel, std::span<const int> candidates, const KernelData& data,
                   double time) {
  const WheelBoundary::Pose pose = wheel.PoseAt(time);
  const Eigen::Matrix3f& axes = pose.axes;
  const float dt = data.dt;
  const float face = data.spacing * data.spacing;
  const auto& f = data.fields;
  const WheelSurface& surface = wheel.surface;

  Vec3f force = Vec3f::Zero();
  Vec3f torque = Vec3f::Zero();
  Eigen::Matrix3f fabric = Eigen::Matrix3f::Zero();
  for (const int i : candidates) {
    const Vec3f before(f[kVx][i], f[kVy][i], f[kVz][i]);
    const Vec3f at =
        axes.transpose() * (Vec3f(f[kX][i], f[kY][i], f[kZ][i]) - dt * before - pose.hub);
    const Vec3f velocity = axes.transpose() * before - pose.velocity;
    const float mass = data.density * face * data.spacing * f[kVolume][i];
    Vec3f change = Vec3f::Zero();
    const auto solve = [&](const ContactPoint& point) {
      const Vec3f turning = pose.spin.cross(point.arm);
      const Vec3f relative = velocity + change - turning;
      const float leaving = relative.dot(point.normal);
      const float min_leaving = point.gap > 0 ? -point.gap / dt
                                              : std::min(-kPushOutShare * point.gap / dt,
                                                         kMaxPushOutSpeed * data.sound_speed);
      const float push = min_leaving - leaving;
      if (push > 0 || point.gap < kContactGap * data.spacing) {
        fabric += point.normal * point.normal.transpose();
      }
      if (push <= 0) return;
      const Vec3f sliding = relative - leaving * point.normal;
      const float speed = sliding.norm();
      const Vec3f along = -sliding / (speed + 1e-20F);
      const auto local = [&](double smooth, double rim, double sideways) {
        rim += along.y() * along.y() * (sideways - rim);
        return static_cast<float>(smooth + point.on_rim * (rim - smooth));
      };
      const float damage = f[kDamage][i];
      const float friction =
          local(surface.smooth.FrictionAt(damage), surface.rim.FrictionAt(damage),
                surface.sideways.FrictionAt(damage));
      const float adhesion =
          local(surface.smooth.adhesion, surface.rim.adhesion, surface.sideways.adhesion);
      // Adhesion is capped by the normal impulse, or the lightest contact would grip in full.
      float drag = std::min(speed, friction * push + std::min(push, adhesion * face * dt / mass));
      if (const float entrainment = point.on_rim * static_cast<float>(surface.entrainment);
          entrainment > 0) {
        // Grousers bring the particle up to that fraction of the surface's speed over the ground.
        const float surface_speed = std::max(0.0F, (pose.velocity + turning).dot(along));
        const float deficit = speed - (1 - entrainment) * surface_speed;
        drag = std::max(drag, std::min(deficit, kMaxEntrainingFriction * push));
      }
      const Vec3f delta_v = push * point.normal + drag * along;
      change += delta_v;
      force -= mass * delta_v;
      torque -= mass * point.arm.cross(delta_v);
    };
    if (wheel.surface.plates > 0) solve(PlatePoint(wheel, at, f[kContactRadius][i]));
    solve(RimPoint(wheel, at, f[kContactRadius][i]));
    if (change.isZero(0)) continue;
    change = axes * change;
    for (int axis = 0; axis < 3; ++axis) {
      data.velocities[i].values[axis] = f[kVx + axis][i] += change[axis];
      f[kX + axis][i] += dt * change[axis];
    }
  }
  const Mat3& exact_axes = pose.exact_axes;
  wheel.reaction.impulse.force += exact_axes * force.cast<double>();
  wheel.reaction.impulse.torque += exact_axes * torque.cast<double>();
  wheel.reaction.area += fabric.trace() * face * dt;
  wheel.reaction.fabric +=
      exact_axes * (fabric * face * dt).cast<double>() * exact_axes.transpose();
}

}  // namespace rodasolo::sph
