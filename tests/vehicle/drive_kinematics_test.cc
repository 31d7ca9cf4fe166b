#include <gtest/gtest.h>

#include <memory>

#include "vehicle/drive/commands.h"
#include "vehicle/drive/layout.h"
#include "vehicle/drive/wheel_odometry.h"

namespace rodasolo {
namespace {

constexpr double kWheelRadius = 0.1;
constexpr double kHalfWheelbase = 0.4;
constexpr double kHalfTrack = 0.3;

// The wheels are rear right, rear left, front right and front left.
Rover FourWheels(bool front_steers) {
  RoverModel model;
  model.base_mass = 10;
  model.base_inertia = Mat3::Identity();
  const auto add_joint = [&](const JointModel& joint) {
    model.joints.push_back(joint);
    return static_cast<int>(model.joints.size()) - 1;
  };
  for (const double x : {-kHalfWheelbase, kHalfWheelbase}) {
    for (const double y : {-kHalfTrack, kHalfTrack}) {
      WheelModel wheel{.position = {x, y, 0}, .radius = kWheelRadius};
      if (front_steers && x > 0) {
        wheel.steer = add_joint(
            {.origin = wheel.position, .axis = Vec3::UnitZ(), .lower = -0.7, .upper = 0.7});
      }
      wheel.spin = add_joint(wheel.steer ? JointModel{.parent = *wheel.steer}
                                         : JointModel{.origin = wheel.position});
      model.motors.push_back({.wheels = {static_cast<int>(model.wheels.size())}});
      model.wheels.push_back(wheel);
    }
  }
  DescribeDrive(std::nullopt, model);
  CompleteRoverModel(model);
  return {"rover", std::make_shared<RoverModel>(std::move(model))};
}

void ReachTargets(Rover& rover) {
  MultibodyState& body = rover.state.body;
  body.positions = body.servo_targets;
  for (size_t w = 0; w < rover.state.wheels.size(); ++w) {
    body.rates[rover.model->wheels[w].spin] = rover.state.wheels[w].target.value;
  }
  rover.UpdateKinematics();
}

TEST(DriveKinematics, SteeredWheelsMeetAckermannsCondition) {
  Rover rover = FourWheels(/*front_steers=*/true);
  ApplyDrive(*rover.model, {PlanarTwist{{1, 0}, 0.5}}, rover.state);
  const auto cotangent = [&](int w) {
    return 1 / std::tan(rover.state.body.servo_targets[*rover.model->wheels[w].steer]);
  };
  EXPECT_NEAR(cotangent(2) - cotangent(3), kHalfTrack / kHalfWheelbase, 1e-12);
}

TEST(DriveKinematics, ASkidTurnWidensTheTrackByTheSquareOfTheAspectRatio) {
  EXPECT_NEAR(FourWheels(false).model->drive.skid_factor, 1 + Square(kHalfWheelbase / kHalfTrack),
              1e-12);
}

TEST(DriveKinematics, TheWheelsTwistIsTheCommandedOneAtTheCentreOfMass) {
  for (const bool steers : {false, true}) {
    Rover rover = FourWheels(steers);
    ApplyDrive(*rover.model, {PlanarTwist{{1, 0}, 0.5}}, rover.state);
    ReachTargets(rover);
    const PlanarTwist twist = TwistOfWheels(rover);
    EXPECT_NEAR(twist.yaw_rate, 0.5, 1e-12);
    EXPECT_NEAR(twist.velocity.x(), 1, 1e-12);
    // A steered rover turns about a point on the line of its rear axle.
    EXPECT_NEAR(twist.velocity.y(), steers ? 0.5 * kHalfWheelbase : 0, 1e-12);
  }
}

}  // namespace
}  // namespace rodasolo
