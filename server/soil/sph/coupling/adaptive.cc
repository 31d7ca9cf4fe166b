#include "soil/sph/coupling/adaptive.h"

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"

namespace rodasolo::sph {
namespace {

constexpr double kBlendTime = 0.5;      // s to blend from one soil to the other.
constexpr double kSmoothingTime = 0.2;  // s.
constexpr double kMinSlipSpeed = 0.05;  // Radii per second; the floor of slip's denominator.
constexpr double kHoldTime = 1;         // s.
constexpr double kReleaseRatio = 0.75;  // Of a threshold; a wheel must be under it to return.

// A wheel's pull also shifts when other wheels switch soils, so it counts as lower only once it has
// fallen to this fraction, and by the margin.
constexpr double kPullRatio = 0.5;
constexpr double kPullMargin = 0.05;    // Of the load; a smaller drop in pull may be noise.
constexpr double kNormalChange = 0.05;  // rad; ground that has tilted by more is different ground.
constexpr double kForgetTravel = 20;    // Wheel radii on the Bekker soil that clear its record.

double SlipMagnitude(const WheelState& wheel) {
  if (!wheel.ground || (wheel.ground->gap >= 0 && wheel.applied.force.isZero(0))) return 0;
  const WheelSpeeds speeds =
      SpeedsOf(wheel, FrameOf(wheel.Axle(), wheel.ground->normal), Vec3::Zero());
  const double scale =
      std::max({std::abs(speeds.rim), std::abs(speeds.hub), kMinSlipSpeed * wheel.radius});
  return std::min(1.0, std::abs(speeds.rim - speeds.hub) / scale);
}

// The force along the ground over the force normal to it, at most 1.
double PullOverLoad(const Vec3& force, const Vec3& normal) {
  const double pull = force.cross(normal).norm();
  return pull > 0 ? pull / std::max(pull, force.dot(normal)) : 0;
}

}  // namespace

void AdaptiveSwitch::Force() {
  share = 1;
  hold = kHoldTime;
}

void AdaptiveSwitch::Update(const WheelState& wheel, const Thresholds& thresholds, double dt) {
  const double weight = dt / (dt + kSmoothingTime);
  slip += (SlipMagnitude(wheel) - slip) * weight;
  force += (wheel.applied.force - force) * weight;
  const double sinkage = wheel.ground ? -wheel.ground->gap / wheel.radius : -1;
  const auto exceeds = [&](double ratio) {
    return slip > ratio * thresholds.slip || sinkage > ratio * thresholds.sinkage;
  };

  const Vec3 normal = wheel.ground ? wheel.ground->normal : Vec3::UnitZ();
  const double pull = PullOverLoad(force, normal);
  const bool same_ground = wheel.ground && (normal - failed_normal).norm() < kNormalChange;
  if (hold > 0) {
    const bool would_fail_again =
        same_ground && pull > std::min(kPullRatio * failed_pull, failed_pull - kPullMargin);
    hold = exceeds(kReleaseRatio) || would_fail_again ? kHoldTime : std::max(0.0, hold - dt);
    // Each return lowers the pull that the next one requires by at least the margin, which rules
    // out a limit cycle for any two soils.
    if (hold == 0) {
      failed_pull = pull;
      failed_normal = normal;
    }
  } else if (exceeds(1)) {
    hold = kHoldTime;
    failed_pull = same_ground ? std::min(failed_pull, pull) : pull;
    failed_normal = normal;
    travel = 0;
  } else {
    travel += wheel.linear_velocity.norm() * dt / wheel.radius;
    if (travel > kForgetTravel) failed_normal.setZero();
  }
  share = std::clamp(share + (hold > 0 ? dt : -dt) / kBlendTime, 0.0, 1.0);
}

}  // namespace rodasolo::sph
