#include "sim/builders/skid_calibration.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "sim/world.h"
#include "vehicle/drive/commands.h"
#include "vehicle/drive/layout.h"
#include "vehicle/drive/wheel_odometry.h"
#include "vehicle/placement.h"

namespace rodasolo {
namespace {

class FirmGround final : public Soil {
 public:
  std::string Name() const override { return "rigid"; }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    constexpr double kFriction = 0.8;  // The default of the rigid soil.
    for (const WheelState& wheel : query.wheels) {
      const auto answer = [&](Ground ground) {
        ground.friction = kFriction;
        contacts.push_back({.wheel_id = wheel.id, .rigid = ground});
      };
      if (wheel.ground) answer(*wheel.ground);
      std::ranges::for_each(wheel.more_ground, answer);
    }
    return absl::OkStatus();
  }
};

bool NeedsCalibration(const RoverModel& model) {
  // A larger rover would make loading slow. Its many wheels also even out the shifts of load.
  constexpr int kMaxJoints = 40;
  constexpr size_t kMaxColliders = 64;
  if (model.drive.kind != DriveKind::kSkid || std::ssize(model.joints) > kMaxJoints ||
      model.colliders.size() > kMaxColliders || !DrivesBothSides(model)) {
    return false;
  }
  int fixed = 0;
  bool is_irregular = false;
  for (const WheelModel& wheel : model.wheels) {
    if (wheel.role == WheelRole::kFollows) continue;
    ++fixed;
    is_irregular |= wheel.carrier != kBase || wheel.tyre.has_value();
  }
  // One axle turns without sliding, and the loads on more than two are statically indeterminate.
  return fixed > 4 || (fixed > 2 && is_irregular);
}

// The mean twist of the centre of mass, once it has settled. It is absent if the motors cannot hold
// their speeds.
std::optional<Vec3> MeasureTurn(const std::shared_ptr<const RoverModel>& model, double gravity,
                                const PlanarTwist& command) {
  constexpr double kStep = 1.0 / 30;  // s.
  constexpr int kSettlingSteps = 30;
  constexpr int kMeasuredSteps = 10;
  WorldSettings settings;
  settings.gravity = gravity;
  settings.max_iterations = 100;
  settings.tolerance = 1e-5;
  settings.floor_depth = 1;
  World world(Terrain(GroundPlane{}), {Rover("", model)}, settings);
  FirmGround ground;
  world.UseSoil(ground, {.memory = SoilMemory::kStateless});
  Rover& rover = world.rovers().front();
  if (PlaceOnGround(world.terrain(), Vec2::Zero(), 0, rover) != Placement::kDone)
    return std::nullopt;
  ApplyDrive(*model, {command}, rover.state);
  world.Restart(0, kStep);

  Vec3 sum = Vec3::Zero();
  for (uint64_t step = 0; step < kSettlingSteps + kMeasuredSteps; ++step) {
    if (!world.Step({.step = step}, kStep * static_cast<double>(step), kStep, {}).ok()) {
      return std::nullopt;
    }
    if (step < kSettlingSteps) continue;
    const Motion& chassis = rover.state.body.base;
    const Vec3 velocity = chassis.orientation.conjugate() * chassis.linear_velocity;
    sum += Vec3(velocity.x(), velocity.y(), chassis.angular_velocity.z());
  }
  const double sensed = TwistOfWheels(rover).yaw_rate;
  if (std::abs(sensed / command.yaw_rate - 1) > 0.02) return std::nullopt;
  return sum / kMeasuredSteps;
}

}  // namespace

// The rims run at  v - g·(y - n),  with the gradient g = ω·k. Half the difference between a left
// and a right turn is the motion that g causes, from which k, n and the centre's x follow. Half
// their sum, less v, is the drift that either turn causes.
void CalibrateSkidTurn(double gravity, RoverModel& model) {
  if (!NeedsCalibration(model)) return;
  DriveModel& drive = model.drive;
  double half_track = 0;
  for (const int w : drive.sensed_wheels) {
    half_track = std::max(half_track, std::abs(model.wheels[w].position.y() - drive.center.y()));
  }
  // It is slow, so that inertia plays no part.
  const double speed = std::min(TopSpeedOf(model) / 4, 0.05 * std::sqrt(gravity * model.length));
  const double gradient = speed / half_track;
  const double yaw_rate = gradient / drive.skid_factor;
  if (!(yaw_rate > 0)) return;
  const auto shared = std::make_shared<const RoverModel>(model);
  const std::optional<Vec3> left = MeasureTurn(shared, gravity, {{speed, 0}, yaw_rate});
  const std::optional<Vec3> right = MeasureTurn(shared, gravity, {{speed, 0}, -yaw_rate});
  if (!left || !right) return;

  const Vec3 turn = (*left - *right) / 2;
  // Beyond this, it has tipped, dragged or hardly turned, and the figures would not carry over.
  if (!(turn.z() > yaw_rate / 2 && turn.z() < 3 * yaw_rate)) return;
  drive.skid_factor = gradient / turn.z();
  drive.skid_neutral -= (turn.x() - turn.z() * drive.center.y()) / gradient;
  drive.skid_drift = ((left->x() + right->x()) / 2 - speed) / turn.z();
  drive.center.x() = -turn.y() / turn.z();
  DescribeOdometry(model);
}

}  // namespace rodasolo
