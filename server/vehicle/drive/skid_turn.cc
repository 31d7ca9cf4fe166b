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
  double left = 0;          // m from the centre.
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
    sliding.left = arm.y();
    sliding.load = (IsRaised(wheel, ground) ? 1e-3 : 1) * std::max(wheel.carried_mass, 1e-9);
    if (driven[w] || model.drive.kind == DriveKind::kTracks) {
      sliding.jacobian.row(0) = along(grip);
      sliding.rim.x() = -arm.y() * grip.x();
    }
    if (!wheel.rollers) sliding.jacobian.row(1) = along(LeftOf(grip));
  }
  return wheels;
}

// m to the left of the centre.
double CenterOfLoad(const std::vector<SlidingWheel>& wheels) {
  double total = 0;
  double moment = 0;
  for (const SlidingWheel& wheel : wheels) {
    total += wheel.load;
    moment += wheel.load * wheel.left;
  }
  return moment / total;
}

// Coulomb friction is in balance at the twist that dissipates the least power,
//   P(q) = μ·Σ Nᵢ·|Jᵢ·q - uᵢ|
// (Alexander and Maddocks, "On the kinematics of wheeled mobile robots", 1989). That is convex, and
// iteratively reweighted least squares finds its minimum.
Vec3 LeastDissipation(const std::vector<SlidingWheel>& wheels) {
  constexpr int kMaxIterations = 200;
  constexpr double kMinSliding = 1e-6;  // m/s; it keeps the weight of a wheel that sticks finite.
  Vec3 twist = Vec3::Zero();
  for (int i = 0; i < kMaxIterations; ++i) {
    Mat3 normal = Mat3::Zero();
    Vec3 moments = Vec3::Zero();
    for (const auto& [jacobian, rim, left, load] : wheels) {
      const double sliding = i == 0 ? 1 : std::max((jacobian * twist - rim).norm(), kMinSliding);
      normal += load / sliding * jacobian.transpose() * jacobian;
      moments += load / sliding * jacobian.transpose() * rim;
    }
    const Vec3 last = std::exchange(twist, RegularizedInverse(normal) * moments);
    if ((twist - last).norm() < 1e-10) break;
  }
  return twist;
}

// Moves load between the sides, so that its centre is at most `limit` (m) from the middle.
std::vector<SlidingWheel> WithLoadCentered(std::vector<SlidingWheel> wheels, double limit) {
  const double offset = CenterOfLoad(wheels);
  double total = 0;
  double spread = 1e-12;
  for (const SlidingWheel& wheel : wheels) {
    total += wheel.load;
    spread += Square(wheel.left);
  }
  const double gradient = total * (offset - std::clamp(offset, -limit, limit)) / spread;
  for (SlidingWheel& wheel : wheels) {
    wheel.load = std::max(wheel.load - gradient * wheel.left, 1e-3 * wheel.load);
  }
  return wheels;
}

// m by which the contacts can move sideways. A sprung chassis leans, and stands on the wheels'
// rims.
double LeaningShift(const RoverModel& model) {
  double shift = kInfinity;
  for (const WheelModel& wheel : model.wheels) {
    if (wheel.role == WheelRole::kFollows) continue;
    const bool leans = wheel.strut && wheel.probe == ProbeKind::kCylinder;
    shift = std::min(shift, leans ? wheel.width / 2 : 0);
  }
  return shift;
}

}  // namespace

// As the load moves to one side, the light side slips more, until it cannot turn the rover at all.
// Near that point the rate depends too finely on the loads to be predicted, so only a part of such
// an imbalance is allowed for.
PlanarTwist SteadySkidTurn(const RoverModel& model, const Vec2& center) {
  constexpr double kMinShareOfRate = 0.6;
  const std::vector<SlidingWheel> wheels = SlidingWheels(model, center);
  Vec3 twist = LeastDissipation(WithLoadCentered(wheels, 0));
  const double offset = std::abs(CenterOfLoad(wheels)) - LeaningShift(model);
  for (int eighths = 8; eighths > 0 && offset > 1e-9; --eighths) {
    const Vec3 uneven = LeastDissipation(WithLoadCentered(wheels, offset * eighths / 8));
    if (uneven.z() < kMinShareOfRate * twist.z()) continue;
    twist = uneven;
    break;
  }
  return {twist.head<2>(), twist.z()};
}

}  // namespace rodasolo
