#include "soil/sph/tread.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {

Tread::Tread(const WheelState& wheel, const Motion& path, const Medium& medium,
             const WheelSurface& surface)
    : path_(path),
      medium_(medium),
      radius_(static_cast<float>(wheel.radius)),
      half_width_(static_cast<float>(wheel.width / 2)),
      tip_(static_cast<float>(wheel.TipRadius())),
      plates_(surface.plates),
      surface_(surface) {}

double Tread::Speed() const {
  return path_.linear_velocity.norm() + (plates_ > 0 ? path_.angular_velocity.norm() * tip_ : 0);
}

void Tread::FindNear(const KernelData& data, double from, double to, double drift) {
  const Vec3 axle = path_.orientation * Vec3::UnitY();
  const double sweep = path_.linear_velocity.norm() * (to - from) / 2 +
                       path_.angular_velocity.cross(axle).norm() * (tip_ + half_width_) * to;
  const auto margin = static_cast<float>(sweep + drift + 0.75 * medium_.spacing);
  const Vec3f hub = (path_.position + path_.linear_velocity * (from + to) / 2).cast<float>();
  const Vec3f along = axle.cast<float>();
  const float outer = (plates_ > 0 ? tip_ : radius_) + margin;
  near_.clear();
  for (int i = 0; i < data.count; ++i) {
    const Vec3f at = Vec3f(data.fields[kX][i], data.fields[kY][i], data.fields[kZ][i]) - hub;
    const float side = at.dot(along);
    if (std::abs(side) < half_width_ + margin && at.squaredNorm() - side * side < outer * outer &&
        data.fields[kFree][i] != 0) {
      near_.push_back(i);
    }
  }
}

Tread::Touch Tread::RimTouch(const Vec3f& at, float reach) const {
  const float out = std::sqrt(at.x() * at.x() + at.z() * at.z());
  const Vec3f radial = out > 0 ? Vec3f(at.x() / out, 0, at.z() / out) : Vec3f::UnitX();
  const Vec3f axial(0, std::copysign(1.0F, at.y()), 0);
  const float rounding = kEdgeRounding * reach;
  const float past_rim = out - radius_ - (reach - rounding);
  const float past_side = std::abs(at.y()) - half_width_;
  float distance = std::max(past_rim, past_side);
  Vec3f normal = past_rim > past_side ? radial : axial;
  if (past_rim > 0 && past_side > 0) {
    distance = std::sqrt(past_rim * past_rim + past_side * past_side);
    normal = (past_rim * radial + past_side * axial) / distance;
  }
  Vec3f arm = at - distance * normal - (reach - rounding) * normal.dot(radial) * radial;
  // Grousers that are not plates still shear the soil at their tips.
  if (plates_ == 0) arm += (tip_ - radius_) * normal.dot(radial) * radial;
  return {distance - rounding, normal, arm, normal.dot(radial)};
}

Tread::Touch Tread::GrouserTouch(const Vec3f& at, float reach) const {
  const auto pitch = static_cast<float>(2 * kPi / plates_);
  const float angle = pitch * std::round(std::atan2(at.z(), at.x()) / pitch);
  const Vec3f radial(std::cos(angle), 0, std::sin(angle));
  Vec3f nearest = radial * std::clamp(at.dot(radial), radius_, tip_);
  nearest.y() = std::clamp(at.y(), -half_width_, half_width_);
  const float distance = (at - nearest).norm();
  const Vec3f normal =
      distance > 0 ? Vec3f((at - nearest) / distance) : radial.cross(Vec3f::UnitY());
  return {distance - kPlateReach * reach, normal, nearest};
}

Tread::Pose Tread::PoseAt(double time) const {
  const Vec3 turned = path_.angular_velocity * time;
  const Mat3 exact_axes =
      (Eigen::AngleAxisd(turned.norm(), turned.normalized()) * path_.orientation).matrix();
  const Eigen::Matrix3f axes = exact_axes.cast<float>();
  return {exact_axes, axes, (path_.position + path_.linear_velocity * time).cast<float>(),
          axes.transpose() * path_.linear_velocity.cast<float>(),
          axes.transpose() * path_.angular_velocity.cast<float>()};
}

// Contact is solved on velocities, so it is rigid, sticks exactly, and needs no shorter substep.
void Tread::Push(const KernelData& data, double time) {
  const Pose pose = PoseAt(time);
  const Eigen::Matrix3f& axes = pose.axes;
  const float dt = data.dt;
  const float face = data.spacing * data.spacing;
  const auto& f = data.fields;

  Vec3f force = Vec3f::Zero();
  Vec3f torque = Vec3f::Zero();
  Eigen::Matrix3f facing = Eigen::Matrix3f::Zero();
  for (const int i : near_) {
    const Vec3f before(f[kVx][i], f[kVy][i], f[kVz][i]);
    const Vec3f at =
        axes.transpose() * (Vec3f(f[kX][i], f[kY][i], f[kZ][i]) - dt * before - pose.hub);
    const Vec3f velocity = axes.transpose() * before - pose.velocity;
    const float mass = data.density * face * data.spacing * f[kVolume][i];
    Vec3f change = Vec3f::Zero();
    const auto meet = [&](const Touch& touch) {
      const Vec3f turning = pose.spin.cross(touch.arm);
      const Vec3f relative = velocity + change - turning;
      const float leaving = relative.dot(touch.normal);
      const float least =
          touch.gap > 0 ? -touch.gap / dt
                        : std::min(-kExpelShare * touch.gap / dt, kExpelSpeed * data.sound_speed);
      const float push = least - leaving;
      if (push > 0 || touch.gap < kAgainst * data.spacing) {
        facing += touch.normal * touch.normal.transpose();
      }
      if (push <= 0) return;
      const Vec3f sliding = relative - leaving * touch.normal;
      const float speed = sliding.norm();
      const Vec3f along = -sliding / (speed + 1e-20F);
      const auto local = [&](double smooth, double rim, double sideways) {
        rim += along.y() * along.y() * (sideways - rim);
        return static_cast<float>(smooth + touch.on_rim * (rim - smooth));
      };
      const float wear = f[kWear][i];
      const float friction = local(surface_.smooth.FrictionAt(wear), surface_.rim.FrictionAt(wear),
                                   surface_.sideways.FrictionAt(wear));
      const float adhesion =
          local(surface_.smooth.adhesion, surface_.rim.adhesion, surface_.sideways.adhesion);
      // Adhesion builds with the pressure, or the lightest touch would grip in full.
      float drag = std::min(speed, friction * push + std::min(push, adhesion * face * dt / mass));
      if (const float entrainment = touch.on_rim * static_cast<float>(surface_.entrainment);
          entrainment > 0) {
        // Grousers bring the particle up to that fraction of the surface's speed over the ground.
        const float surface_speed = std::max(0.0F, (pose.velocity + turning).dot(along));
        const float deficit = speed - (1 - entrainment) * surface_speed;
        drag = std::max(drag, std::min(deficit, kMaxEntrainingFriction * push));
      }
      const Vec3f kick = push * touch.normal + drag * along;
      change += kick;
      force -= mass * kick;
      torque -= mass * touch.arm.cross(kick);
    };
    if (plates_ > 0) meet(GrouserTouch(at, f[kReach][i]));
    meet(RimTouch(at, f[kReach][i]));
    if (change.isZero(0)) continue;
    change = axes * change;
    for (int axis = 0; axis < 3; ++axis) {
      data.velocities[i].values[axis] = f[kVx + axis][i] += change[axis];
      f[kX + axis][i] += dt * change[axis];
    }
  }
  const Mat3& exact_axes = pose.exact_axes;
  felt_.impulse.force += exact_axes * force.cast<double>();
  felt_.impulse.torque += exact_axes * torque.cast<double>();
  felt_.area += facing.trace() * face * dt;
  felt_.facing += exact_axes * (facing * face * dt).cast<double>() * exact_axes.transpose();
}

}  // namespace rodasolo::hybrid
