// The accuracy of a force-only soil at 60 Hz, against the same soil at a fine step.
#include <gtest/gtest.h>

#include "sim/wong_reece.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

struct Size {
  double mass;      // kg.
  double radius;    // m.
  double min_pull;  // Over weight, rounded up to 0.01; it moves the rover 0.1 m in 3 s.

  // N·m per wheel that would pull with this fraction of the weight.
  double Torque(double share) const { return share * mass * kG / 4 * radius; }
};

std::string Wagon(const Size& size, const std::string& commands, const std::string& world) {
  return Substitute(R"(
$0
rovers:
  - chassis: {mass: $1}
    every_wheel: {radius: $2, width: $3, max_speed: 1000, suspension: {frequency: 2}}
    wheels: [{position: [$4, $4, -$2]}, {position: [$4, -$4, -$2]},
             {position: [-$4, $4, -$2]}, {position: [-$4, -$4, -$2]}]
    commands: [$5]
)",
                    world, size.mass, size.radius, 0.8 * size.radius, 3 * size.radius, commands);
}

class Accuracy : public testing::TestWithParam<Size> {
 protected:
  // The coarse run's error in position, as a fraction of the distance that the fine run drove.
  static double Error(const std::string& commands, double seconds = 5) {
    TestRun fine(Wagon(GetParam(), commands, "rate: 10000"), WongReeceSoil());
    TestRun coarse(Wagon(GetParam(), commands, "rate: 60"), WongReeceSoil());
    const double error = (coarse.Run(seconds).Position().x() - fine.Run(seconds).Position().x()) /
                         fine.rover().distance();
    EXPECT_GT(fine.rover().distance(), 0.1) << commands;
    std::cout << GetParam().mass << " kg, " << commands << ": " << 100 * error << "%\n";
    return error;
  }
};

TEST_P(Accuracy, TheForwardDistanceIsThatAtTenKilohertzUnderSpeedControl) {
  for (const double speed : {0.04, 1.0, 5.0}) {
    EXPECT_NEAR(Error(Substitute("{speed: $0}", speed)), 0, 0.03) << speed;
  }
}

TEST_P(Accuracy, ASmoothSoilTakesOneQueryAStepUnderSpeedControl) {
  TestRun run(Wagon(GetParam(), "{speed: 0.5}, {time: 2, speed: 0.5, yaw_rate: 0.3}", ""),
              WongReeceSoil());
  // The heaviest has a few steps split as it begins to turn.
  const uint64_t start = run.Run(3).rover().coupling().substeps();
  EXPECT_LT(start, 180 + 10);
  EXPECT_EQ(run.Run(2).rover().coupling().substeps() - start, 120);
}

TEST_P(Accuracy, TheForwardDistanceIsThatAtTenKilohertzUnderTorque) {
  EXPECT_NEAR(Error(Substitute("{torque: $0}", GetParam().Torque(0.35))), 0, 0.03);
  EXPECT_NEAR(Error(Substitute("{brake: 1}, {time: 1, torque: $0}", GetParam().Torque(0.3))), 0,
              0.03);
}

TEST_P(Accuracy, TheDistanceIsAccurateUnderATorqueThatBarelyMovesTheRover) {
  for (const double more : {0.0, 0.01, 0.02, 0.04}) {
    const double torque = GetParam().Torque(GetParam().min_pull + more);
    EXPECT_NEAR(Error(Substitute("{torque: $0}", torque), 3), 0, 0.05) << more;
    // From a standstill in its own sinkage, it needs a little more.
    const double later = torque + GetParam().Torque(0.01);
    EXPECT_NEAR(Error(Substitute("{brake: 1}, {time: 3, torque: $0}", later), 6), 0, 0.05) << more;
  }
}

TEST_P(Accuracy, TheDistanceIsAccurateUnderATorqueThatIsReversedAtSpeed) {
  for (const double pull : {0.3, 0.35, 0.5}) {
    const double torque = GetParam().Torque(pull);
    EXPECT_NEAR(Error(Substitute("{torque: $0}, {time: 2.5, torque: -$0}", torque)), 0, 0.05);
  }
}

TEST_P(Accuracy, BrakingAndReversingStayNearTheFineStep) {
  EXPECT_NEAR(Error("{speed: 1}, {time: 4, brake: 1}"), 0, 0.03);
  EXPECT_NEAR(Error("{speed: 1}, {time: 2.5, speed: -1}"), 0, 0.03);
}

INSTANTIATE_TEST_SUITE_P(Rovers, Accuracy,
                         testing::Values(Size{12, 0.1, 0.28}, Size{100, 0.25, 0.22},
                                         Size{900, 0.4, 0.26}),
                         [](const auto& info) { return Substitute("$0kg", info.param.mass); });

TEST(Coupling, ARockerBogieAcrossASlopeReceivesExactlyWhatTheSoilReturns) {
  TestRun run(R"(
gravity: mars
terrain: {plane: {slope_deg: 5}}
rovers: [{preset: curiosity, start: {heading_deg: 40}, commands: [{wheel_speed: 0.4}]}]
)",
              WongReeceSoil());
  const v1::RoverState before = run.Run(10).rover();
  run.Run(10);
  EXPECT_GT(run.rover().distance() - before.distance(), 0.5);
  for (int w = 0; w < 6; ++w) {
    const v1::WheelReport& wheel = run.wheel(w);
    const v1::WheelReport& earlier = before.wheels(w);
    const Vec3 applied = FromProto(wheel.applied_impulse()) - FromProto(earlier.applied_impulse());
    const Vec3 returned =
        FromProto(wheel.returned_impulse()) - FromProto(earlier.returned_impulse());
    EXPECT_LT((applied - returned).norm(), 1e-3 * returned.norm()) << w;
    EXPECT_NEAR(applied.dot(run.Orientation() * Vec3::UnitZ()), 10 * wheel.load(),
                0.02 * applied.norm());
    EXPECT_EQ(wheel.guarded_steps(), earlier.guarded_steps()) << w;
  }
}

// Coulomb friction under a spring. It is viscous below `stick_speed` (m/s).
SoilFactory CoulombSoil(double stick_speed = 1e-3) {
  return SoilOf([=](const ContactQuery& query, std::vector<ContactResult>& out) {
    for (const WheelState& wheel : query.wheels) {
      const Vec3& normal = wheel.ground->normal;
      Vec3 sliding = wheel.VelocityAt(wheel.position - wheel.radius * normal);
      const double load = -2e4 * wheel.ground->gap - 100 * sliding.dot(normal);
      if (wheel.ground->gap >= 0 || load <= 0) continue;
      sliding -= sliding.dot(normal) * normal;
      out.push_back(
          {wheel.id, load * (normal - kMu * sliding / std::max(sliding.norm(), stick_speed))});
    }
    return absl::OkStatus();
  });
}

TEST(Coupling, LockedWheelsOnAForceOnlySoilStopInTheCoulombDistance) {
  TestRun run(Cart("", "commands: [{brake: 1}]"), CoulombSoil());
  run.Run(2).Change("chassis { linear_velocity { x: 2 } }").Run(2);
  EXPECT_NEAR(run.Position().x(), 2 * 2 / (2 * kMu * kG), 0.03);
  EXPECT_LT(run.Velocity().norm(), 1e-3);
}

TEST(Coupling, DryFrictionHoldsAndDrivesARoverHoweverSharplyItReverses) {
  for (const double stick_speed : {1e-3, 1e-4, 1e-9}) {
    for (const double heading : {0, 40, 90}) {
      SCOPED_TRACE(Substitute("$0 m/s, $1°", stick_speed, heading));
      TestRun run(Cart("terrain: {plane: {slope_deg: 15}}",
                       Substitute("start: {heading_deg: $0}, commands: [{brake: 1}]", heading)),
                  CoulombSoil(stick_speed));
      const Vec3 parked = run.Run(4).Position();
      EXPECT_LT((run.Run(1).Position() - parked).norm(), stick_speed + 1e-4);
      const Vec3 driving = run.Command("wheel_speed: 2").Run(3).Position();
      EXPECT_NEAR((run.Run(1).Position() - driving).norm(), 0.2, stick_speed + 0.002);
    }
  }
}

TEST(Coupling, ALockedSlideFromRestStartsOnTime) {
  for (const double mass : {12, 100}) {
    for (const double slope : {35, 40}) {
      for (const double stick_speed : {1e-3, 1e-6}) {
        TestRun run(
            Cart(Substitute("terrain: {plane: {slope_deg: $0}}", slope),
                 Substitute("chassis: {mass: $0, collides: false}, commands: [{brake: 1}]", mass)),
            CoulombSoil(stick_speed));
        const double angle = Radians(slope);
        const double acceleration = kG * (std::sin(angle) - kMu * std::cos(angle));
        EXPECT_NEAR(run.Run(4).Velocity().norm() / acceleration, 4, 1.0 / 60)
            << mass << " kg, " << slope << "°, " << stick_speed << " m/s";
      }
    }
  }
}

TEST(Coupling, AViscousGripStopsASlideAtItsOwnRate) {
  constexpr double kDrag = 6;  // N·s/m a wheel.
  TestRun run(Cart("", "every_wheel: {suspension: none}"),
              ForceSoil([](const WheelState& wheel, double) -> Vec3 {
                return {0, -kDrag * wheel.linear_velocity.y(), -1e4 * wheel.ground->gap};
              }));
  run.Run(2).Change("chassis { linear_velocity { y: 0.01 } }").Run(1);
  const double speed = run.Velocity().y();
  EXPECT_NEAR(std::log(speed / run.Run(2).Velocity().y()) / 2, 4 * kDrag / kCartMass, 0.05);
}

TEST(Coupling, ASoilThatOwnsTheGeometryCarriesARoverAlongOnALift) {
  const Vec3 lift(1, 0, 0.5);
  const SoilFactory soil = SoilOf(
      [&](const ContactQuery& query, std::vector<ContactResult>& out) {
        const double height = lift.z() * static_cast<double>(query.id.step) / 60;
        for (const WheelState& wheel : query.wheels) {
          const double sinkage = height + wheel.radius - wheel.position.z();
          const Vec3 force =
              1e4 * std::max(0.0, sinkage) * (Vec3::UnitZ() - (wheel.linear_velocity - lift));
          out.push_back(
              {.wheel_id = wheel.id, .force = force, .sinkage = sinkage, .ground_velocity = lift});
        }
        return absl::OkStatus();
      },
      {.owns_geometry = true});
  TestRun run(Cart("", "start: {velocity: [0.8, 0, 0.5]}, commands: [{brake: 1}]"), soil);
  EXPECT_LT((run.Run(5).Velocity() - lift).norm(), 1e-3);
  EXPECT_NEAR(run.wheel(0).sinkage(), 3 * kG / 1e4, 1e-5);
  EXPECT_EQ(run.wheel(0).guards_size(), 0);
}

TEST(Substeps, GiveTheRunOfThatManyTimesTheRate) {
  const Size size{100, 0.25};
  TestRun split(Wagon(size, "{speed: 1}", "solver: {substeps: 8}"), WongReeceSoil());
  TestRun fine(Wagon(size, "{speed: 1}", "rate: 480"), WongReeceSoil());
  EXPECT_NEAR(split.Run(2).Position().x(), fine.Run(2).Position().x(), 1e-4);
  EXPECT_EQ(split.state().step(), 120);
}

// A drag in proportion to the square of the hub's speed, with no slopes, under a spring.
SoilFactory DragSoil(SoilMemory memory, std::vector<QueryId>& ids) {
  return SoilOf(
      [&ids](const ContactQuery& query, std::vector<ContactResult>& out) {
        ids.push_back(query.id);
        for (const WheelState& wheel : query.wheels) {
          const double drag = -9 * std::abs(wheel.linear_velocity.x()) * wheel.linear_velocity.x();
          out.push_back(
              {wheel.id, {drag, 0, std::max(0.0, -1e4 * wheel.ground->gap)}, Vec3::Zero()});
        }
        return absl::OkStatus();
      },
      {.memory = memory});
}

TEST(Attempts, EndAtTheForceOfTheVelocityThatTheStepEndsWith) {
  std::vector<QueryId> ids;
  TestRun run(Cart("solver: {attempts: 20}", "every_wheel: {suspension: none}"),
              DragSoil(SoilMemory::kRollback, ids));
  run.Run(2).Change("chassis { linear_velocity { x: 1 } }").Step();
  // The root of  m·(v - 1) = -h·4·9·v², to the 0.1% at which attempts stop.
  const double a = 4 * 9 / (60 * kCartMass);
  EXPECT_NEAR(run.Velocity().x(), (std::sqrt(1 + 4 * a) - 1) / (2 * a), 1e-3);
  EXPECT_GT(ids.back().attempt, 0);
  EXPECT_TRUE(std::ranges::is_sorted(ids));

  run.Change("chassis { linear_velocity { x: 0 } }").Run(2);
  EXPECT_EQ(ids.back().attempt, 0) << "at rest, one query is enough";
}

TEST(Attempts, AreNeverAskedOfAForwardOnlySoil) {
  std::vector<QueryId> ids;
  TestRun run(Cart("solver: {attempts: 20}", "start: {velocity: [1, 0, 0]}"),
              DragSoil(SoilMemory::kForwardOnly, ids));
  run.Run(1);
  EXPECT_THAT(ids, testing::Each(testing::Field(&QueryId::attempt, 0)));
  EXPECT_EQ(ids.size(), 60);
}

}  // namespace
}  // namespace rodasolo::test
