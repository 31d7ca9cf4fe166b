#include "vehicle/drive/wheel_odometry.h"

#include "vehicle/drive/commands.h"
#include "vehicle/drive/layout.h"
#include "vehicle/drive/plan_kinematics.h"

namespace rodasolo {
namespace {

// A wheel at r rolls at the velocity u, and the twist is the least-squares fit of  v + ω × r = u.
// A wheel with rollers gives only the component along its grip direction.
PlanarTwist TwistOfSteeredWheels(const Rover& rover) {
  const RoverModel& model = *rover.model;
  const Eigen::Matrix<double, 2, 3> to_chassis = rover.link(kBase).axes.transpose().topRows<2>();
  Mat3 normal = Mat3::Zero();
  Vec3 moments = Vec3::Zero();
  for (const int w : model.drive.sensed_wheels) {
    const WheelModel& wheel = model.wheels[w];
    const Kinematics::Link& link = rover.link(wheel.spin);
    Vec2 arm = to_chassis * link.origin - model.drive.center;
    // A fixed wheel that is off the turning axle slides sideways, and rolls as if it were on it.
    if (wheel.role == WheelRole::kFixed && !wheel.rollers) arm.x() = 0;
    const Vec2 axle = to_chassis * link.axis;
    const Vec2 rolling = -wheel.radius * rover.state.body.rates[wheel.spin] * LeftOf(axle);
    const auto fit_along = [&](const Vec2& direction) {
      const Vec3 row(direction.x(), direction.y(), direction.dot(LeftOf(arm)));
      normal += row * row.transpose();
      moments += direction.dot(rolling) * row;
    };
    if (wheel.rollers) {
      fit_along(wheel.rollers->axis.y() * axle - wheel.rollers->axis.x() * LeftOf(axle));
    } else {
      fit_along(Vec2::UnitX());
      fit_along(Vec2::UnitY());
    }
  }
  const Vec3 twist = RegularizedInverse(normal) * moments;
  return {PlanMotion{{twist.head<2>(), twist.z()}, model.drive.center}.VelocityAt(Vec2::Zero()),
          twist.z()};
}

// With no steering, the wheels' speeds are linear in the twist,  u = A·q,  and the gains are the
// columns of (Aᵀ·A)⁻¹·Aᵀ. They invert the drive's own law, with the sliding that it expects.
std::vector<Vec3> OdometryGains(const RoverModel& model) {
  const DriveModel& drive = model.drive;
  std::vector<Vec3> gains;
  Mat3 normal = Mat3::Zero();
  for (const int w : drive.sensed_wheels) {
    const auto rim = [&](const PlanarTwist& unit) {
      return UnsteeredRimSpeed(model, model.wheels[w], unit);
    };
    const Vec3& row = gains.emplace_back(rim({Vec2::UnitX(), 0}), rim({Vec2::UnitY(), 0}),
                                         rim({Vec2::Zero(), 1}));
    normal += row * row.transpose();
  }
  const Mat3 inverse = RegularizedInverse(normal);
  for (size_t i = 0; i < gains.size(); ++i) {
    Vec3& gain = gains[i];
    gain = model.wheels[drive.sensed_wheels[i]].radius * (inverse * gain).eval();
    gain.head<2>() -= gain.z() * LeftOf(drive.center);
  }
  return gains;
}

}  // namespace

// A wheel that follows says nothing of the chassis's motion, unless there is no other. Without
// steering, the drive's model of sliding holds only for driven wheels.
void DescribeOdometry(RoverModel& model) {
  DriveModel& drive = model.drive;
  const std::vector<bool> driven = DrivenWheels(model);
  const bool only_driven = !drive.Steers() && DrivesBothSides(model);
  const auto rank = [&](int w) {
    if (model.wheels[w].role == WheelRole::kFollows) return 0;
    return only_driven && !driven[w] ? 1 : 2;
  };
  drive.sensed_wheels.clear();
  int best = 0;
  for (int w = 0; w < std::ssize(driven); ++w) best = std::max(best, rank(w));
  for (int w = 0; w < std::ssize(driven); ++w) {
    if (rank(w) == best) drive.sensed_wheels.push_back(w);
  }
  if (!drive.Steers() && best > 0) drive.odometry_gains = OdometryGains(model);
}

PlanarTwist TwistOfWheels(const Rover& rover) {
  const RoverModel& model = *rover.model;
  const DriveModel& drive = model.drive;
  if (drive.sensed_wheels.empty()) return {};
  if (drive.odometry_gains.empty()) return TwistOfSteeredWheels(rover);
  Vec3 twist = Vec3::Zero();
  for (size_t i = 0; i < drive.odometry_gains.size(); ++i) {
    twist +=
        rover.state.body.rates[model.wheels[drive.sensed_wheels[i]].spin] * drive.odometry_gains[i];
  }
  twist.x() += drive.skid_drift * std::abs(twist.z());
  return {twist.head<2>(), twist.z()};
}

}  // namespace rodasolo
