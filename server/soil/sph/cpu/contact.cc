#include "soil/sph/cpu/contact.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rodasolo::sph {
namespace {

using Vec3f = Eigen::Vector3f;

// In the boundary's axes.
struct ContactPoint {
  float gap;         // m.
  Vec3f normal;      // Unit, out of the boundary.
  Vec3f arm;         // m from its origin to where the force acts.
  float on_rim = 0;  // 1 on the rim, and 0 on a side face, a plate or a shape.
};

ContactPoint RimPoint(const Boundary& wheel, const Vec3f& at, float contact_radius) {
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

ContactPoint PlatePoint(const Boundary& wheel, const Vec3f& at, float contact_radius) {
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

// The particle is a sphere, so it cannot cross even a shape that has no thickness.
ContactPoint ShapePoint(const Shape& shape, const Vec3f& at, float contact_radius) {
  const auto [distance, normal] = shape.NearestTo(at);
  return {distance - contact_radius, normal, at - distance * normal};
}

// A patch's reaction in one substep, in the boundary's axes. The last three count particles.
struct PatchSums {
  Vec3f force = Vec3f::Zero();
  Vec3f torque = Vec3f::Zero();
  Eigen::Matrix3f fabric = Eigen::Matrix3f::Zero();
  Vec3f normals = Vec3f::Zero();
  Vec3f arms = Vec3f::Zero();
};

int OctantOf(const Vec3f& at) {
  return (at.x() > 0 ? 1 : 0) + (at.y() > 0 ? 2 : 0) + (at.z() > 0 ? 4 : 0);
}

void FindNearShape(const Boundary& boundary, const KernelData& data, double from, double to,
                   double drift, std::vector<int>& candidates) {
  const Shape& shape = *boundary.shape;
  const Boundary::Pose pose = boundary.PoseAt((from + to) / 2);
  const auto margin = static_cast<float>(boundary.Speed() * (to - from) / 2 + drift +
                                         (0.75 + kMaxStepLength) * boundary.spacing);
  const float outer = shape.radius + margin;
  for (int i = 0; i < data.count; ++i) {
    const Vec3f offset =
        Vec3f(data.fields[kX][i], data.fields[kY][i], data.fields[kZ][i]) - pose.hub;
    if (offset.squaredNorm() > outer * outer || data.fields[kFree][i] == 0) continue;
    const Vec3f at = pose.axes.transpose() * offset;
    if (shape.bounds.squaredExteriorDistance(at) < margin * margin &&
        shape.NearestTo(at).distance < margin) {
      candidates.push_back(i);
    }
  }
}

void FindNearWheel(const Boundary& wheel, const KernelData& data, double from, double to,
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
  for (int i = 0; i < data.count; ++i) {
    const Vec3f at = Vec3f(data.fields[kX][i], data.fields[kY][i], data.fields[kZ][i]) - hub;
    const float side = at.dot(along);
    if (std::abs(side) < wheel.half_width + margin &&
        at.squaredNorm() - side * side < outer * outer && data.fields[kFree][i] != 0) {
      candidates.push_back(i);
    }
  }
}

}  // namespace

void FindCandidates(const Boundary& boundary, const KernelData& data, double from, double to,
                    double drift, std::vector<int>& candidates) {
  candidates.clear();
  (boundary.shape == nullptr ? FindNearWheel : FindNearShape)(boundary, data, from, to, drift,
                                                              candidates);
}

// Contact is solved by impulses, so it is rigid, sticks exactly, and needs no shorter substep. Per
// unit mass, with un and ut a particle's normal and sliding speeds relative to the boundary:
//   Δvn = max(0, −gap / dt − un),   Δvt = min(ut, μ Δvn + adhesion)
void SolveContacts(Boundary& boundary, std::span<const int> candidates, const KernelData& data,
                   double time) {
  const Boundary::Pose pose = boundary.PoseAt(time);
  const Eigen::Matrix3f& axes = pose.axes;
  const float dt = data.dt;
  const float face = data.spacing * data.spacing;
  const auto& f = data.fields;
  const BoundarySurface& surface = boundary.surface;

  const bool is_tyre = !boundary.down.isZero(0);

  std::array<PatchSums, kPatches> patches;
  for (const int i : candidates) {
    const Vec3f before(f[kVx][i], f[kVy][i], f[kVz][i]);
    const Vec3f at =
        axes.transpose() * (Vec3f(f[kX][i], f[kY][i], f[kZ][i]) - dt * before - pose.hub);
    const Vec3f velocity = axes.transpose() * before - pose.velocity;
    const float mass = data.density * face * data.spacing * f[kVolume][i];
    PatchSums& sums = patches[boundary.patch_count > 1 ? OctantOf(at) : 0];
    Vec3f change = Vec3f::Zero();
    const auto solve = [&](ContactPoint point) {
      const float past_flat = at.dot(pose.down) - pose.flat_distance;
      const bool on_flat = is_tyre && past_flat - f[kContactRadius][i] > point.gap;
      if (on_flat) {
        point = {past_flat - f[kContactRadius][i], pose.down, at - past_flat * pose.down,
                 boundary.shape == nullptr ? 1.0F : 0.0F};
      }
      Vec3f turning = pose.spin.cross(point.arm);
      // The tread runs along the flat patch, which does not turn with it.
      if (on_flat) turning -= (turning.dot(pose.down) + boundary.flat_rate) * pose.down;
      if (boundary.belt_speed != 0) {
        turning += boundary.belt_speed * Vec3f::UnitY().cross(point.normal);
      }
      const Vec3f relative = velocity + change - turning;
      const float leaving = relative.dot(point.normal);
      const float min_leaving = point.gap > 0 ? -point.gap / dt
                                              : std::min(-kPushOutShare * point.gap / dt,
                                                         kMaxPushOutSpeed * data.sound_speed);
      const float push = min_leaving - leaving;
      if (push > 0 || point.gap < kContactGap * data.spacing) {
        sums.fabric += point.normal * point.normal.transpose();
        sums.normals += point.normal;
        sums.arms += point.arm;
      }
      if (push <= 0) return;
      const Vec3f sliding = relative - leaving * point.normal;
      const float speed = sliding.norm();
      const Vec3f along = -sliding / (speed + 1e-20F);
      const auto local = [&](double smooth, double rim, double sideways) {
        rim += along.y() * along.y() * (sideways - rim);
        return static_cast<float>(smooth + point.on_rim * (rim - smooth));
      };
      const float damage = std::abs(f[kDamage][i]);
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
      sums.force -= mass * delta_v;
      sums.torque -= mass * point.arm.cross(delta_v);
    };
    if (boundary.surface.plates > 0) solve(PlatePoint(boundary, at, f[kContactRadius][i]));
    solve(boundary.shape == nullptr ? RimPoint(boundary, at, f[kContactRadius][i])
                                    : ShapePoint(*boundary.shape, at, f[kContactRadius][i]));
    if (change.isZero(0)) continue;
    change = axes * change;
    for (int axis = 0; axis < 3; ++axis) {
      data.velocities[i].values[axis] = f[kVx + axis][i] += change[axis];
      f[kX + axis][i] += dt * change[axis];
    }
  }
  const Mat3& exact_axes = pose.exact_axes;
  for (size_t p = 0; p < boundary.patch_count; ++p) {
    const PatchSums& sums = patches[p];
    if (sums.fabric.trace() == 0) continue;
    boundary.patches[p] +=
        {{exact_axes * sums.force.cast<double>(), exact_axes * sums.torque.cast<double>()},
         sums.fabric.trace() * face * dt,
         exact_axes * (sums.fabric * face * dt).cast<double>() * exact_axes.transpose(),
         exact_axes * (sums.normals * face * dt).cast<double>(),
         exact_axes * (sums.arms * face * dt).cast<double>()};
  }
}

}  // namespace rodasolo::sph
