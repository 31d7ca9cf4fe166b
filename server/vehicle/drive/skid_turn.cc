#include "vehicle/drive/skid_turn.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "vehicle/drive/layout.h"
#include "vehicle/drive/plan_kinematics.h"

namespace rodasolo {
namespace {

// A wheel's sliding velocity is  J·q - u,  for the twist q = (vx, vy, ω). Its two rows are along
// and across the grip direction; a row is zero where the wheel or its rollers turn freely.
struct SlidingWheel {
  Eigen::Matrix<double, 2, 3> jacobian = Eigen::Matrix<double, 2, 3>::Zero();
  Vec2 rim = Vec2::Zero();  // m/s; u.
  double load = 0;          // kg.
};

// An idler or a climbing wheel that is mounted above the others does not touch level ground.
bool IsRaised(const WheelModel& wheel, double ground) {
  return wheel.carrier == kBase && !wheel.strut &&
         wheel.position.z() - wheel.radius > ground + 0.1 * wheel.radius;
}

std::vector<SlidingWheel> SlidingWheels(const RoverModel& model, const Vec2& center) {
  const std::vector<bool> driven = DrivenWheels(model);
  double ground = kInfinity;
  for (const WheelModel& wheel : model.wheels) {
    if (wheel.role == WheelRole::kFollows || wheel.strut) continue;
    ground = std::min(ground, wheel.position.z() - wheel.radius);
  }
  std::vector<SlidingWheel> wheels;
  for (size_t w = 0; w < model.wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    if (wheel.role == WheelRole::kFollows) continue;
    const Vec2 arm = wheel.plan.pivot + wheel.plan.trail - center;
    const auto along = [&](const Vec2& to) { return Vec3(to.x(), to.y(), to.dot(LeftOf(arm))); };
    const Vec2 grip = GripDirection(wheel);
    SlidingWheel& sliding = wheels.emplace_back();
    sliding.load = (IsRaised(wheel, ground) ? 1e-3 : 1) * std::max(wheel.carried_mass, 1e-9);
    if (driven[w] || model.drive.kind == DriveKind::kTracks) {
      sliding.jacobian.row(0) = along(grip);
      sliding.rim.x() = -arm.y() * grip.x();
    }
    if (!wheel.rollers) sliding.jacobian.row(1) = along(LeftOf(grip));
  }
  return wheels;
}

}  // namespace

// Coulomb friction is in balance at the twist that dissipates the least power,
//   P(q) = μ·Σ Nᵢ·|Jᵢ·q - uᵢ|
// (Alexander and Maddocks, "On the kinematics of wheeled mobile robots", 1989). That is convex, and
// iteratively reweighted least squares finds its minimum.
PlanarTwist SteadySkidTurn(const RoverModel& model, const Vec2& center) {
  constexpr int kMaxIterations = 200;
  constexpr double kMinSliding = 1e-6;  // m/s; it keeps the weight of a wheel that sticks finite.
  const std::vector<SlidingWheel> wheels = SlidingWheels(model, center);
  Vec3 twist = Vec3::Zero();
  for (int i = 0; i < kMaxIterations; ++i) {
    Mat3 normal = Mat3::Zero();
    Vec3 moments = Vec3::Zero();
    for (const auto& [jacobian, rim, load] : wheels) {
      const double sliding = i == 0 ? 1 : std::max((jacobian * twist - rim).norm(), kMinSliding);
      normal += load / sliding * jacobian.transpose() * jacobian;
      moments += load / sliding * jacobian.transpose() * rim;
    }
    const Vec3 last = std::exchange(twist, RegularizedInverse(normal) * moments);
    if ((twist - last).norm() < 1e-10) break;
  }
  return {twist.head<2>(), twist.z()};
}

}  // namespace rodasolo
