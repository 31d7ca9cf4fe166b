// Articulated rovers, moving ground, rovers on each other, and events.
#include <gtest/gtest.h>

#include <cmath>

#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

double JointPosition(TestRun& run, const std::string& name) {
  return std::ranges::find(run.rover().joints(), name, &v1::JointState::name)->position();
}

std::string CuriosityAtAStep(double friction, double step_center_y, const char* keys = "") {
  return Substitute(R"(
soil: {rigid: {friction: $0}}
terrain: {bodies: [{box: [20, 10, 0.25], position: [11.5, $1, 0.125], friction: $0}]}
rovers: [{preset: curiosity, $2 commands: [{speed: 0.04}]}]
)",
                    friction, step_center_y, keys);
}

TEST(RockerBogie, CuriosityClimbsAStepOneRadiusHigh) {
  for (const double step_center_y : {0.0, 5.0}) {  // Both sides, then the left alone.
    // With one side's grousers caught on the edge, the rover slews before its rear wheel gets
    // there.
    TestRun run(CuriosityAtAStep(1, step_center_y,
                                 step_center_y == 0 ? "" : "every_wheel: {grousers: none},"));
    double deepest = 0;
    double mismatch = 0;
    run.Run(step_center_y == 0 ? 80 : 150, [&] {
      for (const v1::WheelReport& wheel : run.rover().wheels()) {
        const v1::Vec3& hub = wheel.hub().position();
        double clearance = hub.z();
        if (hub.y() > step_center_y - 5) {
          clearance = std::min(
              clearance, std::hypot(std::max(0.0, 1.5 - hub.x()), std::max(0.0, hub.z() - 0.25)));
        }
        deepest = std::max(deepest, 0.25 - clearance);
      }
      // The chassis is at the mean of the rockers' angles if theirs from it are opposite.
      mismatch = std::max(
          mismatch, std::abs(JointPosition(run, "rocker_l") + JointPosition(run, "rocker_r")));
    });
    RecordProperty(Substitute("deepest_mm_$0", step_center_y), Substitute("$0", 1e3 * deepest));
    EXPECT_GT(run.wheel(4).hub().position().x(), 1.6);
    EXPECT_GT(run.wheel(4).hub().position().z(), 0.499);
    EXPECT_LT(deepest, 0.002);
    EXPECT_LT(mismatch, 1e-5);
    EXPECT_EQ(run.state().event_count(), 0);
    // With one side wedged against the step, friction's bounds can run out of iterations.
    EXPECT_LE(run.rover().solver_misses(), step_center_y == 0 ? 0 : 2);
  }
}

TEST(RockerBogie, OnSlipperyGroundItSticksAtTheStepAndReportsIt) {
  TestRun run(CuriosityAtAStep(0.2, 0));
  run.Run(30);
  EXPECT_LT(run.wheel(0).hub().position().z(), 0.251);
  EXPECT_EQ(run.Count(v1::EVENT_KIND_STUCK), 1);
}

// A cart with a point mass of 2 kg, 0.3 m out along a link.
std::string CartWithArm(const std::string& joint) {
  return Cart(
      "",
      Substitute("chassis: {mass: 1e4}, every_wheel: {suspension: none}, commands: [{brake: 1}], "
                 "links: [{name: arm, mass: 2, center_of_mass: [0.3, 0, 0], $0}]",
                 joint));
}

TEST(Joint, SpringsStopsAndServosHoldALoadWhereStaticsSays) {
  const double weight = 2 * kG;
  TestRun sprung(CartWithArm("joint: prismatic, stiffness: 500, damping: 50, rest: 0.1"));
  EXPECT_NEAR(JointPosition(sprung.Run(4), "arm"), 0.1 - weight / 500, 1e-6);
  TestRun stopped(CartWithArm("upper: 0.4"));
  EXPECT_NEAR(JointPosition(stopped.Run(2), "arm"), 0.4, 1e-6);

  TestRun servoed(CartWithArm("servo: {max_speed: 0.5}"));
  servoed.Command("joints {name: 'arm' position: -1}");
  EXPECT_NEAR(JointPosition(servoed.Run(1), "arm"), -0.5, 1e-3);
  EXPECT_NEAR(JointPosition(servoed.Run(2), "arm"), -1, 1e-6);
  TestRun weak(CartWithArm("damping: 2, servo: {max_effort: 3}"));
  EXPECT_NEAR(JointPosition(weak.Run(10), "arm"), std::acos(3 / (weight * 0.3)), 1e-3);
}

TEST(Joint, AFreeLinkSwingsAsAPendulum) {
  TestRun run(CartWithArm("damping: 0"));
  run.Change(Substitute("joints {name: 'arm' position: $0}", kPi / 2 + 0.05));
  const double frequency = std::sqrt(kG / 0.3);
  run.Run(3, [&] {
    // Velocities lie half a step before positions.
    const double time = run.state().time() + 0.5 / 60;
    EXPECT_NEAR(JointPosition(run, "arm"), kPi / 2 + 0.05 * std::cos(frequency * time), 1e-3);
  });
}

// Two rockers, each a point mass at a wheel's hub, so that the state shows every mass.
constexpr const char* kTumbler = R"(
rate: $0
gravity: 0
rovers:
  - chassis: {mass: 10, inertia: [0.3, 0.5, 0.7]}
    links: [{name: l, position: [0, 0.3, 0]}, {name: r, position: [0, -0.3, 0]},
            {name: bogie, parent: l, position: [-0.2, 0.3, -0.1], stiffness: 3}]
    couplings: [{link: r, follows: l, ratio: -1}]
    every_wheel: {mass: 2, spin_inertia: 0.01, width: 0.0001}
    wheels: [{parent: l, position: [0.4, 0.3, -0.2]}, {parent: bogie, position: [-0.4, 0.3, -0.2]},
             {parent: r, position: [0.4, -0.3, -0.2], suspension: {stiffness: 300, damping: 0, travel: 1}},
             {parent: r, position: [-0.4, -0.3, -0.2]}]
    start: {drop: 20, velocity: [1, 0.5, 0.3], angular_velocity: [1, 0.7, -1.2]}
    commands: [{torque: 0.05}]
)";

// Linear, and angular about the centre of mass.
Wrench TumblerMomentum(TestRun& run) {
  std::vector<std::tuple<Motion, double, Vec3>> bodies(1, {{}, 10, {0.3, 0.5, 0.7}});
  Merge(run.rover().chassis(), std::get<0>(bodies[0]));
  for (const v1::WheelReport& wheel : run.rover().wheels()) {
    Merge(wheel.hub(), std::get<0>(bodies.emplace_back(Motion{}, 2, Vec3(0.005, 0.01, 0.005))));
  }
  Wrench total;
  Vec3 center = Vec3::Zero();
  for (const auto& [motion, mass, inertia] : bodies) {
    const Vec3 own_spin = motion.orientation.conjugate() * motion.angular_velocity;
    total.force += mass * motion.linear_velocity;
    total.torque += mass * motion.position.cross(motion.linear_velocity) +
                    motion.orientation * inertia.cwiseProduct(own_spin);
    center += mass / 18 * motion.position;
  }
  total.torque -= center.cross(total.force);
  return total;
}

TEST(FreeFlight, AnArticulatedRoverKeepsItsMomentumBetterAtFinerSteps) {
  double coarser = 0.02;
  for (const int rate : {60, 240, 960}) {
    TestRun run(Substitute(kTumbler, rate));
    run.Change("joints {name: 'l' velocity: 1} joints {name: 'r' velocity: -1}");
    const Wrench start = TumblerMomentum(run);
    double worst = 0;
    run.Run(2, [&] {
      const Wrench now = TumblerMomentum(run);
      worst = std::max({worst, (now.force - start.force).norm() / start.force.norm(),
                        (now.torque - start.torque).norm() / start.torque.norm()});
    });
    RecordProperty(Substitute("error_at_$0", rate), Substitute("$0", worst));
    EXPECT_LT(worst, coarser / 2) << rate;
    coarser = worst;
  }
}

TEST(FreeFlight, ATumblingChassisKeepsItsEnergy) {
  TestRun run(
      Cart("gravity: 0",
           "every_wheel: {suspension: none}, start: {drop: 5, angular_velocity: [0.3, 8, 0.3]}"));
  const double energy = run.rover().energy();
  EXPECT_NEAR(run.Run(20).rover().energy(), energy, 1e-3 * energy);
}

TEST(Platform, ARoverOnASteadyPlatformBehavesAsOnStillGround) {
  const auto drive = [](const Vec3& velocity) {
    const std::string list = Substitute("[$0, $1, $2]", velocity.x(), velocity.y(), velocity.z());
    TestRun run(Cart(
        Substitute("terrain: {bodies: [{box: [20, 20, 1], position: [0, 0, 9], velocity: $0}]}",
                   list),
        Substitute(
            "start: {velocity: $0}, commands: [{speed: 0.6, yaw_rate: 0.4}, {time: 4, brake: 1}]",
            list)));
    run.Run(3);
    const double slip = run.wheel(0).slip();
    return std::pair(Vec3(run.Run(2).Position() - 5 * velocity), slip);
  };
  const auto [still, still_slip] = drive(Vec3::Zero());
  const auto [moving, moving_slip] = drive({3, -2, -1});
  EXPECT_GT(still.head<2>().norm(), 1.5);
  EXPECT_LT((moving - still).norm(), 1e-5);
  EXPECT_NEAR(moving_slip, still_slip, 1e-5);
}

TEST(Platform, ABrakedRoverKeepsItsPlaceOnATurntable) {
  for (const char* probe : {"cylinder", "ray"}) {
    TestRun run(
        Cart("terrain: {bodies: [{box: [10, 10, 0.2], position: [0, 0, 1], angular_velocity: [0, "
             "0, 0.1]}]}",
             Substitute("every_wheel: {probe: $0}, start: {x: 2, velocity: [0, 0.2, 0]}, commands: "
                        "[{brake: 1}]",
                        probe)));
    const Vec3 settled = run.Run(3).Position();
    const Vec3 carried = Eigen::AngleAxisd(0.1 * 60, Vec3::UnitZ()) * settled;
    EXPECT_LT((run.Run(60).Position() - carried).norm(), 1e-4) << probe;
  }
}

TEST(Probes, NoWheelGainsEnergyFromACliff) {
  std::string heights = "0";
  for (int i = 1; i < 2 * 81; ++i) heights += i % 81 > 60 ? ", 1" : ", 0";
  for (const char* probe : {"cylinder", "sphere", "ray"}) {
    TestRun run(
        Cart(Substitute("terrain: {heightfield: {heights: [$0], columns: 81, cell: [0.05, 4]}}",
                        heights),
             Substitute("chassis: {collides: false}, every_wheel: {probe: $0}, start: {x: "
                        "0.5, velocity: [0.1, 0, 0]}",
                        probe)));
    const double energy = run.Run(1).rover().energy();
    // A ray loses the ground at the face, so its strut extends, and jumps back when it finds it.
    const double allowed = probe[0] == 'r' ? 2 * Square(kCartMass * kG / 4) / (2 * 1000) : 1e-3;
    run.Run(4, [&] { EXPECT_LT(run.rover().energy(), energy + allowed) << probe; });
  }
}

TEST(Events, ARoverThatSpinsItsWheelsButMakesProgressIsNotStuck) {
  TestRun run(Cart("", "every_wheel: {max_speed: 1e4}, commands: [{torque: 3}]"));
  EXPECT_GT(run.Run(6).wheel(0).slip(), 0.95);
  EXPECT_EQ(run.Count(v1::EVENT_KIND_STUCK), 0);
}

TEST(Rovers, OneThatStandsOnAnotherWeighsOnItAndPushesItBack) {
  TestRun run(R"(
rovers:
  - {preset: cart, name: rider, start: {drop: 0.29}}
  - name: truck
    chassis: {mass: 36, size: [3, 1, 0.1], friction: 1}
    every_wheel: {spin_inertia: 1e-6}
    wheels: [{position: [1.2, 0.6, -0.13]}, {position: [1.2, -0.6, -0.13]},
             {position: [-1.2, 0.6, -0.13]}, {position: [-1.2, -0.6, -0.13]}]
)");
  run.Run(2);
  EXPECT_NEAR(run.TotalLoad(0), 12 * kG, 0.01);
  EXPECT_NEAR(run.TotalLoad(1), 48 * kG, 0.01);
  run.Command("speed: 0.4", "rider").Run(1.5);
  EXPECT_NEAR(run.Velocity(0).x(), 0.3, 0.002);
  EXPECT_NEAR(run.Velocity(1).x(), -0.1, 0.002);
  EXPECT_NEAR(run.wheel(0).slip(), 0, 1e-3);
}

TEST(Rovers, ThoseThatDoNotTouchMoveAsIfAlone) {
  constexpr const char* kFirst = "{preset: cart, commands: [{speed: 0.5, yaw_rate: 0.2}]}";
  TestRun alone(Substitute("rovers: [$0]", kFirst));
  TestRun beside(Substitute(
      "rovers: [$0, {preset: curiosity, start: {y: -5}, commands: [{speed: 0.1}]}]", kFirst));
  EXPECT_EQ(alone.Run(3).rover().SerializeAsString(), beside.Run(3).rover().SerializeAsString());
}

TEST(Rovers, ThoseThatStartInsideEachOtherPassThroughWithAWarning) {
  TestRun run("rovers: [{preset: cart}, {preset: cart}]");
  ASSERT_EQ(run.simulation().warnings().size(), 1);
  EXPECT_THAT(run.simulation().warnings()[0], testing::HasSubstr(run.rover(1).name()));
  run.Command("speed: 1").Run(2);
  EXPECT_EQ(run.Position(0), run.Position(1));
}

TEST(Chassis, ARoverHighCentresOnARockAndIsStuck) {
  TestRun run(Cart("terrain: {bodies: [{sphere: 0.2, position: [1, 0, 0.02], name: rock}]}",
                   "commands: [{speed: 0.2}]"));
  run.Run(16);
  ASSERT_GE(run.state().events_size(), 2);
  EXPECT_EQ(run.state().events(0).kind(), v1::EVENT_KIND_CHASSIS_CONTACT);
  EXPECT_EQ(run.state().events(0).other(), "rock");
  EXPECT_EQ(run.Count(v1::EVENT_KIND_STUCK), 1);
  EXPECT_LT(run.Position().x(), 1);
}

TEST(Chassis, ARoverThatRollsOverComesToRestOnItsRoof) {
  TestRun run(Cart("", "start: {drop: 0.6, angular_velocity: [8, 0, 0]}"));
  run.Run(5);
  EXPECT_NEAR((run.Orientation() * Vec3::UnitZ()).z(), -1, 1e-6);
  EXPECT_NEAR(run.Position().z(), 0.05, 1e-5);
  EXPECT_LT(run.Velocity().norm() + run.Spin().norm(), 1e-5);
  EXPECT_EQ(run.Count(v1::EVENT_KIND_ROLLOVER), 1);
}

TEST(Chassis, TheTiltLimitKeepsItUpright) {
  TestRun run(Cart("", "max_tilt_deg: 30, start: {drop: 0.6, angular_velocity: [8, 0, 0]}"));
  run.Run(3, [&] { EXPECT_GT((run.Orientation() * Vec3::UnitZ()).z(), std::cos(Radians(30.1))); });
}

TEST(Events, ASensorIsEnteredUntouchedAndTheTerrainsEdgeIsReported) {
  TestRun run(
      Cart("terrain: {generated: {size: 6, relief: 0, craters: 0}, bodies: [{box: [1, 2, 2], "
           "position: [1.5, 0, 0], sensor: true, name: gate}]}",
           "commands: [{speed: 1}]"));
  run.Run(4);
  ASSERT_GE(run.state().events_size(), 2);
  EXPECT_EQ(run.state().events(0).kind(), v1::EVENT_KIND_ENTERED_SENSOR);
  EXPECT_EQ(run.state().events(0).other(), "gate");
  EXPECT_NEAR(run.state().events(0).step(), 60 * (1 + 1 / (2 * kMu * kG)), 4);
  EXPECT_EQ(run.Count(v1::EVENT_KIND_LEFT_TERRAIN), 1);
}

TEST(Probes, AFlatGridGivesNoJoltsAndSparseProbingTheSamePath) {
  constexpr const char* kRover =
      "every_wheel: {probe: $0, probe_every: $1}, commands: [{speed: 1, yaw_rate: 0.3}]";
  for (const char* probe : {"cylinder", "sphere", "ray"}) {
    TestRun plane(Cart("terrain: {plane: {slope_deg: 5}}", Substitute(kRover, probe, 1)));
    plane.Run(4);
    for (const int every : {1, 4}) {
      TestRun grid(
          Cart("terrain: {generated: {size: 12, cell: 0.07, relief: 0, craters: 0, slope_deg: 5}}",
               Substitute(kRover, probe, every)));
      EXPECT_LT((grid.Run(4).Position() - plane.Position()).norm(), 0.01) << probe << every;
      grid.Run(1, [&] {
        EXPECT_NEAR(grid.TotalLoad(), kCartMass * kG * std::cos(Radians(5)), 0.2) << probe << every;
      });
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
