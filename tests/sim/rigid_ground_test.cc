// The cart on rigid ground, against closed forms; and Jolt's vehicle, against its traces.
#include <gtest/gtest.h>

#include <cmath>

#include "support/files.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

std::string BrakedOnSlope(double slope_deg, double heading_deg, const std::string& wheel = "") {
  return Cart(Substitute("terrain: {plane: {slope_deg: $0}}", slope_deg),
              Substitute("start: {heading_deg: $0}, commands: [{brake: 1}], every_wheel: {$1}",
                         heading_deg, wheel));
}

TEST(RigidGround, ABrakedRoverDoesNotCreepAtAnyHeading) {
  for (const char* wheel : {"", "probe: ray", "probe: sphere", "spin_inertia: 1e-6", "tyre: {}"}) {
    for (const double heading : {0.0, 45.0, 90.0}) {
      TestRun run(BrakedOnSlope(20, heading, wheel));
      const Vec3 settled = run.Run(5).Position();
      EXPECT_LT((run.Run(60).Position() - settled).norm(), 1e-4) << wheel << " " << heading;
      EXPECT_EQ(run.rover().solver_misses(), 0) << wheel << " " << heading;
    }
  }
}

TEST(RigidGround, ABrakedRoverSlidesDownASteepSlopeByCoulombsLaw) {
  const double expected = kG * (std::sin(Radians(35)) - kMu * std::cos(Radians(35)));
  for (const double heading : {0.0, 45.0, 90.0}) {
    TestRun run(BrakedOnSlope(35, heading));
    const double speed = run.Run(2).Velocity().norm();
    EXPECT_NEAR(run.Run(1).Velocity().norm() - speed, expected, 0.02 * expected) << heading;
  }
}

TEST(RigidGround, AHeavyRoverWithoutSuspensionAndLightWheelsHoldsASlope) {
  TestRun run(Cart("terrain: {plane: {slope_deg: 20}}",
                   "chassis: {mass: 900}, start: {heading_deg: 30}, commands: [{brake: 1}], "
                   "every_wheel: {suspension: none, spin_inertia: 1e-6, max_torque: 500}"));
  const Vec3 start = run.Position();
  EXPECT_LT((run.Run(60).Position() - start).norm(), 1e-5);
  EXPECT_NEAR(run.TotalLoad(), 900 * kG * std::cos(Radians(20)), 0.1);
  EXPECT_EQ(run.rover().solver_misses(), 0);
}

TEST(RigidGround, ARoverThatIsPushedSidewaysComesToRest) {
  for (const char* probe : {"cylinder", "ray"}) {
    TestRun run(Cart("", Substitute("every_wheel: {probe: $0}", probe)));
    run.Run(2).Change("chassis { linear_velocity { y: 0.3 } }").Run(3);
    run.Run(1, [&] { EXPECT_LT(run.Velocity().norm(), 1e-4) << probe; });
  }
}

TEST(RigidGround, StrutsSagByWeightOverStiffnessAtAnyRate) {
  for (const double gravity : {kG, 1.62}) {
    for (const int rate : {20, 30, 60, 240, 1000}) {
      TestRun run(Cart(Substitute("rate: $0, gravity: $1", rate, gravity), "start: {drop: 0.05}"));
      run.Run(5);
      for (const v1::WheelReport& wheel : run.rover().wheels()) {
        EXPECT_NEAR(wheel.compression(), kCartMass * gravity / 4 / 1000, 1e-4) << rate;
      }
    }
  }
}

TEST(RigidGround, LockedWheelsStopInTheCoulombDistanceAtAnyHeadingAndIterationCount) {
  for (const int iterations : {1, 2, 5, 40, 500}) {
    for (const double heading : {0.0, 45.0, 90.0}) {
      TestRun run(
          Cart(Substitute("solver: {max_iterations: $0}", iterations), "commands: [{brake: 1}]"));
      const Vec3 direction(std::cos(Radians(heading)), std::sin(Radians(heading)), 0);
      run.Run(2).Change(Substitute("chassis { linear_velocity { x: $0 y: $1 } }", 2 * direction.x(),
                                   2 * direction.y()));
      run.Run(3, [&] {
        for (const v1::WheelReport& wheel : run.rover().wheels()) {
          EXPECT_LE(FromProto(wheel.applied().force()).head<2>().norm(), kMu * wheel.load() + 0.01);
        }
      });
      EXPECT_NEAR(run.Position().dot(direction), 2 * 2 / (2 * kMu * kG), 0.03) << heading;
      EXPECT_LT(run.Velocity().norm(), 1e-4);
    }
  }
}

TEST(RigidGround, AWheelDipsIntoANarrowGapByItsSagitta) {
  TestRun run(
      Cart("terrain: {bodies: [{box: [2, 4, 0.5], position: [-0.45, 0, 0.25]}, "
           "{box: [2, 4, 0.5], position: [1.65, 0, 0.25]}]}",
           "commands: [{wheel_speed: 0.3}]"));
  double lowest = kInfinity;
  run.Run(14, [&] { lowest = std::min(lowest, run.wheel(0).hub().position().z()); });
  EXPECT_NEAR(0.6 - lowest, kCartRadius - std::sqrt(Square(kCartRadius) - Square(0.05)), 1e-3);
  EXPECT_GT(run.wheel(0).hub().position().x(), 0.68);
}

TEST(RigidGround, ARoverTipsWhereItsWeightPassesItsWheels) {
  // A table that tilts about X at 2° a second. The rover tips at atan(0.25 / 0.20) = 51.3°.
  TestRun run(R"(
terrain:
  bodies: [{box: [4, 4, 0.2], position: [0, 0, 5], friction: 2, angular_velocity: [0.034906585, 0, 0]}]
rovers:
  - chassis: {mass: 12, size: [0.6, 0.4, 0.1]}
    every_wheel: {probe: ray}
    wheels: [{position: [0.3, 0.25, -0.1]}, {position: [0.3, -0.25, -0.1]},
             {position: [-0.3, 0.25, -0.1]}, {position: [-0.3, -0.25, -0.1]}]
    commands: [{brake: 1}]
)");
  run.Run(49.0 / 2);
  for (const v1::WheelReport& wheel : run.rover().wheels()) EXPECT_TRUE(wheel.in_contact());
  EXPECT_NEAR(Degrees(Eigen::AngleAxisd(run.Orientation()).angle()), 49, 0.01);
  EXPECT_EQ(run.state().event_count(), 0);
  run.Run(4.0 / 2);
  EXPECT_FALSE(run.wheel(0).in_contact());
  EXPECT_GT(Degrees(Eigen::AngleAxisd(run.Orientation()).angle()), 55);
  EXPECT_EQ(run.Run(0.5).Count(v1::EVENT_KIND_ROLLOVER), 1);
}

TEST(RigidGround, TorqueGivesTheSameAccelerationAtAnySpeedAndRate) {
  const double expected = 4 * 0.1 / kCartRadius / kCartMass;
  for (const int rate : {100, 1000}) {
    TestRun run(Cart(
        Substitute("rate: $0", rate),
        "every_wheel: {spin_inertia: 1e-6, max_speed: 40}, commands: [{time: 1, torque: 0.1}]"));
    run.Run(1);
    for (int second = 0; second < 9; ++second) {
      const double speed = run.Velocity().x();
      EXPECT_NEAR(run.Run(1).Velocity().x() - speed, expected, 0.005 * expected) << rate;
    }
    EXPECT_NEAR(run.wheel(0).torque(), 0.1, 1e-12);
  }
}

TEST(RigidGround, LoadMovesToTheDownhillAxle) {
  TestRun run(BrakedOnSlope(20, 0));
  run.Run(5);
  const double half = kCartMass * kG * std::cos(Radians(20)) / 2;
  const double moved = kCartMass * kG * std::sin(Radians(20)) * 0.2 / 0.6;
  EXPECT_NEAR(run.wheel(0).load() + run.wheel(1).load(), half - moved, 2);
  EXPECT_NEAR(run.wheel(2).load() + run.wheel(3).load(), half + moved, 2);
}

TEST(RigidGround, SlipIsZeroAtRestAndOneAtTheExtremes) {
  TestRun run(Cart());
  EXPECT_EQ(run.Run(3).wheel(0).slip(), 0);
  run.Change("chassis { linear_velocity { x: 0.08 } } wheels { name: 'fl' spin: 1 }");
  EXPECT_NEAR(run.wheel(0).slip(), 0.2, 1e-6);
  EXPECT_NEAR(run.wheel(1).slip(), -1, 1e-6);
  EXPECT_NEAR(run.Change("chassis { linear_velocity {} }").wheel(0).slip(), 1, 1e-6);
}

TEST(RigidGround, AHardLandingDoesNotPassThroughAGridAnywhere) {
  // The wheels stand on whole multiples of the cell from the chassis.
  for (const char* probe : {"cylinder", "sphere", "ray"}) {
    for (const char* place : {"x: 0", "x: 0.025", "x: 0.025, y: 0.025"}) {
      TestRun run(
          Cart("terrain: {generated: {size: 4, cell: 0.05, relief: 0, craters: 0}}",
               Substitute("every_wheel: {probe: $0}, start: {$1, drop: 0.07, velocity: [0, 0, -3]}",
                          probe, place)));
      run.Run(2, [&] {
        for (const v1::WheelReport& wheel : run.rover().wheels()) {
          EXPECT_GT(wheel.hub().position().z(), kCartRadius - 1e-3) << probe << " " << place;
        }
      });
    }
  }
}

TEST(Suspension, AnUndampedStrutBouncesAtItsStatedFrequency) {
  TestRun run(
      Cart("", "every_wheel: {suspension: {frequency: 1.5, damping_ratio: 0, travel: 0.3}}"));
  std::vector<double> peaks;
  double last = -1;
  run.Run(4, [&] {
    const double speed = run.Velocity().z();
    if (last > 0 && speed <= 0) peaks.push_back(run.state().time() + speed / (last - speed) / 60);
    last = speed;
  });
  ASSERT_GE(peaks.size(), 5);
  EXPECT_NEAR(4 / (peaks[4] - peaks[0]), 1.5, 0.03);
}

// Its struts are at rest in the middle of their travel at the impact.
TEST(Suspension, ASuddenImpactGoesNoFurtherThanTheStops) {
  TestRun run(Cart());
  run.Run(2);
  const double sag = run.wheel(0).compression();
  const double height = run.Position().z();
  run.Change("chassis { linear_velocity { z: -10 } }").Step();
  EXPECT_NEAR(run.wheel(0).compression(), 0.08, 1e-5);
  EXPECT_NEAR(height - run.Position().z(), 0.08 - sag, 1e-5);
}

TEST(Suspension, PreloadCarriesItsShareAndTheStopTheRest) {
  const double load = kCartMass * kG / 4;
  TestRun preloaded(Cart("", "every_wheel: {suspension: {preload: 20}}"));
  EXPECT_NEAR(preloaded.Run(3).wheel(0).compression(), (load - 20) / 1000, 1e-6);
  TestRun topped_out(Cart("", "every_wheel: {suspension: {preload: 50}}"));
  EXPECT_NEAR(topped_out.Run(3).wheel(0).compression(), 0, 1e-6);
  TestRun bottomed(Cart("", "every_wheel: {suspension: {travel: 0.01}}"));
  EXPECT_NEAR(bottomed.Run(3).Position().z(), 0.23 - 0.01, 1e-6);
  EXPECT_NEAR(bottomed.wheel(0).load(), load, 1e-3);
}

TEST(Suspension, AMasslessStrutNeverPullsAndExtendsInTheAir) {
  TestRun run(Cart());
  run.Run(2).Change("chassis { linear_velocity { z: 5 } }");
  EXPECT_NEAR(run.Run(0.5).Velocity().z(), 5 - kG * 0.5, 1e-4);
  EXPECT_LT(run.wheel(0).compression(), 1e-4);
}

// The vehicle of Jolt's traces, with the stiffness and damping that Jolt derives for it.
std::string JoltVehicle(const std::string& probe, const std::string& world,
                        const std::string& rover) {
  return Substitute(R"(
$1
rovers:
  - chassis: {mass: 100, size: [1.2, 0.8, 0.3]}
    every_wheel: {radius: 0.25, width: 0.2, spin_inertia: 0, rotor_inertia: 0.15, brake_torque: 1500,
                  probe: $0, suspension: {stiffness: 1256.32, damping: 133.30, travel: 0.3}}
    wheels: [{position: [0.5, 0.5, -0.5]}, {position: [0.5, -0.5, -0.5]},
             {position: [-0.5, 0.5, -0.5]}, {position: [-0.5, -0.5, -0.5]}]
    $2
)",
                    probe, world, rover);
}

TEST(Jolt, ADropFollowsItsTraceAndSettlesWithIt) {
  SKIP_WITHOUT_DATA("jolt-traces/drop_ray.csv");
  TestRun run(JoltVehicle("ray", "", "start: {drop: 0.1}"));
  double error = 0;
  double worst = 0;
  for (const CsvRow& row : ReadCsv(DataPath("jolt-traces/drop_ray.csv"))) {
    error = std::abs(run.Step().Position().z() - row.at("z"));
    worst = std::max(worst, error);
  }
  RecordProperty("worst_mm", Substitute("$0", 1e3 * worst));
  RecordProperty("last_mm", Substitute("$0", 1e3 * error));
  EXPECT_LT(worst, 0.015);
  EXPECT_LT(error, 1e-4);
}

TEST(Jolt, LockedWheelsStopInItsDistance) {
  SKIP_WITHOUT_DATA("jolt-traces/brake_cylinder.csv");
  const std::vector<CsvRow> rows = ReadCsv(DataPath("jolt-traces/brake_cylinder.csv"));
  TestRun run(JoltVehicle("cylinder", "soil: {rigid: {friction: 0.4}}", "commands: [{brake: 1}]"));
  run.Run(5).Change("chassis { linear_velocity { x: 5 } }").Run(rows.back().at("t"));
  RecordProperty("ours_and_jolts_m", Substitute("$0 $1", run.Position().x(), rows.back().at("x")));
  EXPECT_NEAR(run.Position().x(), rows.back().at("x"), 0.02 * rows.back().at("x"));
}

TEST(Jolt, AKerbIsAJumpForARayAndIsMetEarlyByRoundWheels) {
  for (const std::string probe : {"ray", "sphere", "cylinder"}) {
    const std::string file = "jolt-traces/kerb_" + probe + "_towed.csv";
    SKIP_WITHOUT_DATA(file);
    TestRun run(JoltVehicle(
        probe, "terrain: {bodies: [{box: [8, 4, 0.1], position: [5.5, 0, 0.05]}]}", ""));
    run.Run(5);
    double contact_x = NAN;
    double jolt_contact_x = NAN;
    double largest_rise = 0;
    double worst = 0;
    const std::vector<CsvRow> rows = ReadCsv(DataPath(file));
    for (const CsvRow& row : rows) {
      const Vec3 velocity = run.Velocity();
      const Vec3 before = FromProto(run.wheel(0).hub().position());
      run.Change(Substitute("chassis { linear_velocity { x: 0.25 z: $0 } }", velocity.z())).Step();
      const double rise = run.wheel(0).hub().position().z() - before.z();
      largest_rise = std::max(largest_rise, rise);
      if (rise > 1e-4 && std::isnan(contact_x)) contact_x = before.x();
      const bool jolt_touches = row.at("normal_x_front") < -0.1 || row.at("length_front") < 0.1;
      if (jolt_touches && std::isnan(jolt_contact_x)) {
        jolt_contact_x = row.at("x_probe");
      }
      worst = std::max(worst, std::abs(run.Position().z() - row.at("z")));
      // Towed this hard, the vehicle is about to vault the kerb: Jolt's rear wheels keep 18 N of
      // their 245, and ours lift. After that the two diverge.
      if (probe != "ray" && row.at("t") > 3.8) break;
    }
    RecordProperty(probe, Substitute("met at $0, Jolt at $1; height within $2", contact_x,
                                     jolt_contact_x, worst));
    // A circle of radius r meets an edge of height h from sqrt(r² - (r - h)²) away.
    EXPECT_NEAR(1.5 - contact_x, probe == "ray" ? 0 : 0.2, 0.005) << probe;
    EXPECT_NEAR(contact_x, jolt_contact_x, 0.01) << probe;
    EXPECT_NEAR(largest_rise, probe == "ray" ? 0.1 : 0, 0.008) << probe;
    EXPECT_LT(worst, 0.01) << probe;
  }
}

}  // namespace
}  // namespace rodasolo::test
