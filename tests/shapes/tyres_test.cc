// Compliant wheels, and grousers on a rock's edge.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr double kWheelLoad = kCartMass * kG / 4;

// The cart, with `wheel`'s keys on every wheel.
std::string TyredCart(const std::string& wheel, const std::string& rover = "",
                      const std::string& world = "") {
  return Cart(world, Substitute("every_wheel: {$0}, $1", wheel, rover));
}

// The cart's mass and wheels, with no struts, and with its centre of mass level with its hubs.
std::string UnsprungCart(const std::string& world, const std::string& wheel,
                         const std::string& rover, const std::string& rear = "") {
  return Substitute(
      "{rovers: [{preset: none, chassis: {mass: 12, size: [0.6, 0.4, 0.1], collides: false}, "
      "every_wheel: {radius: 0.1, width: 0.08, spin_inertia: 0.0001, $1}, wheels: ["
      "{name: fl, position: [0.3, 0.25, 0]}, {name: fr, position: [0.3, -0.25, 0]}, "
      "{name: rl, position: [-0.3, 0.25, 0], $3}, {name: rr, position: [-0.3, -0.25, 0], $3}], "
      "$2}], $0}",
      world, wheel, rover, rear);
}

constexpr const char* kRigidSoil = "soil: {rigid: {friction: 0.6}}";

double HubHeight(TestRun& run, int wheel = 0) { return run.wheel(wheel).hub().position().z(); }

// The rolling resistance over the load.
double RollingCoefficient(double hysteresis, double deflection) {
  return 0.375 * hysteresis * std::sqrt(deflection / (2 * kCartRadius - deflection));
}

TEST(Tyres, TheDeflectionIsTheLoadOverTheStiffnessWhateverTheContactPoints) {
  const auto slab = [](double y, const char* more = "") {
    return Substitute("{box: [2, 1, 0.1], position: [0, $0, 0.05], $1}", y, more);
  };
  // The left wheels stand on the seam between two slabs.
  const std::string seam = Substitute("terrain: {bodies: [$0, $1]}", slab(0.75), slab(-0.25));
  for (const char* probe : {"cylinder", "sphere", "ray"}) {
    for (const auto& [world, top] : {std::pair<std::string, double>("", 0), {seam, 0.1}}) {
      TestRun run(TyredCart(Substitute("radial_stiffness: 4000, probe: $0", probe), "", world));
      run.Run(3);
      for (const int wheel : {0, 1}) {
        EXPECT_NEAR(top + kCartRadius - HubHeight(run, wheel), kWheelLoad / 4000, 1e-5) << probe;
        EXPECT_NEAR(run.wheel(wheel).deflection(), kWheelLoad / 4000, 1e-5) << probe << world;
      }
    }
  }
  TestRun loose(TyredCart("radial_stiffness: 4000", "start: {drop: 0.1}",
                          Substitute("terrain: {bodies: [$0]}", slab(0, "mass: 20"))));
  EXPECT_NEAR(0.1 + kCartRadius - HubHeight(loose.Run(3)), kWheelLoad / 4000, 1e-5);
}

TEST(Tyres, APressureGivesRhynesStiffness) {
  // His units are kgf/mm, kPa and mm.
  const double stiffness = 0.00028 * 20 * std::sqrt(80 * 200) * 9806.65;
  TestRun run(TyredCart("tyre_pressure: 20000"));
  EXPECT_NEAR(kCartRadius - HubHeight(run.Run(3)), kWheelLoad / stiffness, 1e-5);
}

TEST(Tyres, ASoftOneBottomsOutOnItsRimAndAStiffOneIsRigid) {
  for (const auto& [stiffness, deflection] : {std::pair(100.0, 0.3 * kCartRadius), {1e12, 0}}) {
    TestRun run(TyredCart(Substitute("radial_stiffness: $0", stiffness), "start: {drop: 0.3}"));
    double lowest = kInfinity;
    run.Run(3, [&] { lowest = std::min(lowest, HubHeight(run)); });
    EXPECT_NEAR(lowest, kCartRadius - deflection, 1e-4);
    EXPECT_NEAR(run.wheel(0).deflection(), deflection, 1e-9);
    EXPECT_NEAR(run.TotalLoad(), kCartMass * kG, 0.01);
  }
}

TEST(Tyres, ItsSideIsNotSoft) {
  TestRun run(TyredCart("radial_stiffness: 4000", "start: {velocity: [0, 1, 0]}",
                        "soil: {rigid: {friction: 0}}, terrain: {bodies: [{box: [4, 0.2, 0.2], "
                        "position: [0, 0.6, 0.1]}]}"));
  double furthest = 0;
  run.Run(0.5, [&] { furthest = std::max(furthest, run.wheel(0).hub().position().y()); });
  EXPECT_NEAR(furthest, 0.5 - 0.04, 1e-3);
}

// Head on, one tyre of each pair meets the other's, and each motor pushes with torque / radius.
TEST(Tyres, TwoOfThemActInSeries) {
  for (const auto& [wheel, compliance] :
       {std::pair("", 1 / 2000.0), {"radial_stiffness: 4000", 1 / 2000.0 + 1 / 4000.0}}) {
    TestRun run(Substitute(
        "{rovers: [{name: a, every_wheel: {$0}, start: {x: -0.41}, commands: [{torque: 0.2}]}, "
        "{name: b, every_wheel: {radial_stiffness: 2000}, start: {x: 0.41}, commands: [{brake: "
        "1}]}]}",
        wheel));
    run.Run(4);
    const Vec3 apart = FromProto(run.rover(1).wheels(2).hub().position()) -
                       FromProto(run.wheel(0).hub().position());
    const double push = ForceOn(run.rover().contacts(), "fl", "b/rl").dot(-apart.normalized());
    EXPECT_GT(push, 1);
    EXPECT_NEAR(2 * kCartRadius - apart.norm(), push * compliance, 0.02 * push * compliance);
  }
}

// With no gravity, a bounce keeps the share 1 - H of the energy.
TEST(Tyres, ABounceLosesTheHysteresisAndPeaksAsASpringDoes) {
  constexpr double kStiffness = 2e4;
  for (const double hysteresis : {0.0, 0.2, 0.5}) {
    TestRun run(
        UnsprungCart(Substitute("gravity: 0, rate: 1000, solver: {substeps: 8}, $0", kRigidSoil),
                     Substitute("radial_stiffness: $0, hysteresis: $1", kStiffness, hysteresis),
                     "start: {drop: 0.01, velocity: [0, 0, -1]}"));
    double peak = 0;
    run.Run(0.08, [&] { peak = std::max(peak, run.wheel(0).load()); });
    EXPECT_NEAR(Square(run.Velocity().z()), 1 - hysteresis, 0.035);
    EXPECT_LE(run.Velocity().z(), 1);
    if (hysteresis == 0) {
      EXPECT_NEAR(peak / std::sqrt(kStiffness * kCartMass / 4), 1, 0.015);
    }
  }
}

// The state's load is the mean over a step, so each rate is compared on the steps of the lowest.
TEST(Tyres, TheLoadOfAnImpactOnARockConvergesWithTheRate) {
  const auto peak_load = [](int rate, const char* mass) {
    TestRun run(TyredCart(
        "radial_stiffness: 10000", "commands: [{speed: 1}]",
        Substitute(
            "rate: $0, terrain: {bodies: [{box: [0.3, 2, 0.05], position: [1.5, 0, 0.025], $1}]}",
            rate, mass)));
    double peak = 0;
    for (int window = 0; window < 80; ++window) {
      double mean = 0;
      run.Run(1.0 / 60, [&] { mean += run.wheel(0).load() * 60 / rate; });
      peak = std::max(peak, mean);
    }
    return peak;
  };
  for (const char* mass : {"", "mass: 50"}) {
    const double fine = peak_load(1920, mass);
    EXPECT_GT(fine, 3 * kWheelLoad);
    EXPECT_NEAR(peak_load(60, mass), fine, 0.06 * fine) << mass;
  }
}

TEST(Tyres, ACartCoastsDownByItsRollingResistance) {
  TestRun run(TyredCart("radial_stiffness: 3000, hysteresis: 0.3"));
  run.Command("speed: 1").Run(3).Command("torque: 0").Run(1);
  const double speed = run.Velocity().x();
  const double inertia = kCartMass + 4 * 0.001 / Square(kCartRadius);
  const double slowing = RollingCoefficient(0.3, kWheelLoad / 3000) * kCartMass * kG / inertia;
  EXPECT_NEAR(speed - run.Run(1).Velocity().x(), slowing, 0.005 * slowing);
  const Vec3 stop = run.Run(5).Position();
  EXPECT_LT((run.Run(10).Position() - stop).norm(), 1e-7);
}

TEST(Tyres, ABrakedCartDoesNotCreepOnASlope) {
  TestRun run(TyredCart("radial_stiffness: 5000",
                        "start: {heading_deg: 30}, commands: [{brake: 1}]",
                        "terrain: {plane: {slope_deg: 20}}"));
  const Vec3 parked = run.Run(5).Position();
  const uint64_t substeps = run.rover().coupling().substeps();
  EXPECT_LT((run.Run(20).Position() - parked).norm(), 1e-6);
  EXPECT_EQ(run.rover().coupling().substeps() - substeps, 20 * 60);
}

TEST(Tyres, OneThatIsPlacedInsideTheGroundIsNotLaunched) {
  TestRun run(UnsprungCart(kRigidSoil, "radial_stiffness: 1e6", ""));
  run.Change("chassis {position {z: 0.08}}");
  double highest = 0;
  run.Run(1, [&] { highest = std::max(highest, HubHeight(run)); });
  EXPECT_NEAR(highest, kCartRadius, 0.005);
}

TEST(Tyres, OnSandASofterOneSinksLessAndAStiffOneSinksAsARigidWheel) {
  const auto drive = [](const std::string& wheel) {
    TestRun run(TyredCart(wheel, "commands: [{speed: 0.3}]", "soil: {bekker: {}}"));
    const v1::WheelReport front = run.Run(5).wheel(0);
    // The sinkage is the soil's, and the hub drops by the deflection too.
    EXPECT_NEAR(kCartRadius - HubHeight(run), front.sinkage() + front.deflection(), 1e-4) << wheel;
    EXPECT_EQ(front.guarded_steps(), 0) << wheel;
    EXPECT_TRUE(run.simulation().warnings().empty());
    return front;
  };
  const double rigid = drive("").sinkage();
  EXPECT_NEAR(drive("radial_stiffness: 1e10").sinkage(), rigid, 0.002 * rigid);
  double last = rigid;
  for (const double stiffness : {1e5, 1e4, 2e3}) {
    const v1::WheelReport wheel = drive(Substitute("radial_stiffness: $0", stiffness));
    EXPECT_LT(wheel.sinkage(), 0.99 * last);
    EXPECT_NEAR(wheel.deflection() * stiffness, wheel.load(), 0.01);
    last = wheel.sinkage();
  }
}

// The rear wheels barely press the floor of the front wheels' ruts.
TEST(Tyres, OnSandASoftOneRollsWithoutChatter) {
  for (const char* soil : {"dry_sand", "lete_sand", "lunar"}) {
    TestRun run(TyredCart("radial_stiffness: 1500", "commands: [{speed: 0.3}]",
                          Substitute("soil: {bekker: {preset: $0}}", soil)));
    const double slip = run.Run(5).wheel(0).slip();
    run.Run(0.5, [&] { EXPECT_NEAR(run.wheel(0).slip(), slip, 0.001) << soil; });
  }
}

TEST(Tyres, OnSandTheMotorAlsoOvercomesTheHysteresis) {
  const auto drive = [](double hysteresis) {
    TestRun run(TyredCart(Substitute("radial_stiffness: 3000, hysteresis: $0", hysteresis),
                          "commands: [{speed: 0.3}]", "soil: {bekker: {}}"));
    return run.Run(5).Mean(&v1::WheelReport::torque);
  };
  const double moment = RollingCoefficient(0.4, kWheelLoad / 3000) * kWheelLoad * kCartRadius;
  EXPECT_NEAR(drive(0.4) - drive(0), moment, 0.03 * moment);
}

TEST(Tyres, ASoilThatDoesNotFlattenThemIsNotToldOfThemAndIsWarnedOf) {
  TestRun run(TyredCart("radial_stiffness: 3000"), ForceSoil([](const WheelState& wheel, double) {
                EXPECT_FALSE(wheel.radial_stiffness);
                return Vec3(0, 0, -1e4 * wheel.ground->gap);
              }));
  EXPECT_THAT(run.simulation().warnings(),
              testing::ElementsAre(testing::HasSubstr("flattens_tyres")));
  EXPECT_GT(run.Run(1).wheel(0).load(), 0);
  EXPECT_EQ(run.wheel(0).deflection(), 0);
}

TEST(Tyres, ASnapshotResumesWithTheSameBits) {
  for (const char* soil : {"rigid", "bekker"}) {
    TestRun run(TyredCart(
        "radial_stiffness: 8000, grousers: {count: 12, height: 0.01}", "commands: [{speed: 0.6}]",
        Substitute("soil: {$0: {}}, terrain: {bodies: [{box: [0.2, 2, 0.04], position: [1, 0, "
                   "0.02], friction: 0.2}]}",
                   soil)));
    for (int i = 0; i < 8; ++i) {
      const std::unique_ptr<Simulation> resumed =
          Must(Simulation::Resume(Must(run.simulation().TakeSnapshot()), BuiltinSoils(), "resumed",
                                  ResourceLimits::Unlimited()));
      run.Run(0.3);
      while (resumed->step() < run.simulation().step()) Must(resumed->Step());
      EXPECT_EQ(resumed->StateHash(), run.simulation().StateHash()) << soil << i;
    }
  }
}

constexpr const char* kGrousers = "grousers: {count: 16, height: 0.015}";

// Whether the front wheels, which alone are driven, climb a slippery step.
bool ClimbsStep(double height, const std::string& wheel, const std::string& step = "") {
  TestRun run(UnsprungCart(
      Substitute(
          "$0, terrain: {bodies: [{box: [1, 2, $1], position: [0.91, 0, $2], friction: 0.1, $3}]}",
          kRigidSoil, height, height / 2, step),
      wheel, "commands: [{speed: 0.01}]", "driven: false"));
  run.Run(24);
  EXPECT_EQ(run.rover().solver_misses(), 0);
  return HubHeight(run) > kCartRadius + 0.8 * height;
}

// With free rear wheels, the edge's force is vertical. It acts at the angle θ from the bottom of
// the wheel, where cos θ = 1 - height / r, so friction alone needs μ ≥ tan θ. The moments about the
// rear axle give that force F, and the motor needs F·r·sin θ.
TEST(Grousers, AWheelClimbsASlipperyStepWithTheStaticTorque) {
  for (const double height : {0.02, 0.05, 0.08}) {
    const double arm = std::sqrt(height * (2 * kCartRadius - height));
    const double torque = kCartMass * kG / 2 * 0.3 / (0.6 + arm) * arm;
    const auto motor = [&](double share) { return Substitute("max_torque: $0, ", share * torque); };
    EXPECT_TRUE(ClimbsStep(height, motor(1.03) + kGrousers)) << height;
    EXPECT_FALSE(ClimbsStep(height, motor(0.97) + kGrousers)) << height;
    EXPECT_FALSE(ClimbsStep(height, motor(3))) << height;
  }
}

TEST(Grousers, TheyCatchOnALooseBlockAndOnATyreButNotAboveTheHub) {
  const std::string wheel = Substitute("max_torque: 10, $0", kGrousers);
  EXPECT_TRUE(ClimbsStep(0.05, wheel, "mass: 200"));
  EXPECT_TRUE(ClimbsStep(0.05, wheel + ", radial_stiffness: 20000"));
  EXPECT_FALSE(ClimbsStep(0.11, wheel));
}

TEST(Grousers, TheyCatchOnACornerAndOnARockThatIsNarrowerThanTheWheel) {
  for (const char* rock :
       {"box: [0.3, 0.3, 0.05], rotation_deg: [0, 0, 45]", "box: [0.4, 0.03, 0.05]"}) {
    const std::string world = Substitute(
        "soil: {rigid: {friction: 0.1}}, terrain: {bodies: [{$0, position: [0.65, 0.25, 0.025], "
        "friction: 0.1}, {$0, position: [0.65, -0.25, 0.025], friction: 0.1}]}",
        rock);
    for (const auto& [wheel, rise] : {std::pair(kGrousers, 0.05), {"", 0}}) {
      TestRun run(TyredCart(wheel, "commands: [{speed: 0.1}]", world));
      EXPECT_NEAR(HubHeight(run.Run(4)), kCartRadius + rise, 1e-3) << rock;
    }
  }
}

TEST(Grousers, TheyChangeNothingOnFlatGroundAndSmoothRocks) {
  const auto drive = [](const std::string& wheel) {
    TestRun run(
        TyredCart(wheel, "commands: [{speed: 0.4}]",
                  "terrain: {bodies: [{sphere: 0.3, position: [1, 0.25, -0.26], friction: "
                  "0.1}, {box: [2, 2, 0.1], position: [3, 0, 0], rotation_deg: [0, -8, 0]}]}"));
    return run.Run(7).Position();
  };
  EXPECT_EQ(drive(kGrousers), drive(""));
}

TEST(Grousers, ACartThatCoastsIntoRocksGainsNoEnergy) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const double height = LogUniform(random, 0.02, 0.08);
    const double yaw = LogUniform(random, 1, 45);
    const double spin = LogUniform(random, 30, 300);
    TestRun run(UnsprungCart(
        Substitute(
            "soil: {rigid: {friction: 0.02}}, terrain: {bodies: [{box: [0.3, 1, $0], position: "
            "[0.8, 0, $1], rotation_deg: [0, 0, $2], friction: 0.1}]}",
            height, height / 2, yaw),
        Substitute("rotor_inertia: 0.002, $0", kGrousers), "start: {velocity: [0.7, 0, 0]}"));
    run.Change(Substitute("wheels {name: 'fl' spin: $0} wheels {name: 'fr' spin: $0}", spin));
    double least = run.rover().energy();
    run.Run(1.5, [&] {
      EXPECT_LT(run.rover().energy(), least + kCartMass * kG * 1e-3) << trial;
      least = std::min(least, run.rover().energy());
    });
  }
}

}  // namespace
}  // namespace rodasolo::test
