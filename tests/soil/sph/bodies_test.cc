// Plates, blades, buckets, belts and rocks on the hybrid soil.
#include <gtest/gtest.h>

#include <cstdio>
#include <random>

#include "soil/sph/tool_rig.h"
#include "support/status.h"

namespace rodasolo::sph {
namespace {

using test::FailsWith;
using test::Must;

constexpr double kUnitWeight = kSandDensity * kEarthGravity;  // N/m³.

WheelState WheelAt(const Vec3& hub) {
  WheelState wheel;
  wheel.position = hub;
  wheel.radius = 0.25;
  wheel.width = 0.2;
  return wheel;
}

TEST(HybridShape, HasTheDistanceAndNormalOfItsGeometry) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(-0.3, 0.3);
  for (const Geometry& geometry : std::vector<Geometry>{
           BoxGeometry{{0.2, 0.001, 0.1}}, SphereGeometry{0.2}, CylinderGeometry{0.1, 0.2}}) {
    const Shape shape = ShapeOf(geometry);
    for (int i = 0; i < 500; ++i) {
      const Vec3 at{place(random), place(random), place(random)};
      const SurfaceDistance expected = DistanceTo(geometry, at);
      const Shape::Nearest actual = shape.NearestTo(at.cast<float>());
      ASSERT_NEAR(actual.distance, expected.distance, 1e-6);
      ASSERT_LT((actual.normal.cast<double>() - expected.normal).norm(), 1e-4);
    }
  }
  // Off an edge and off a corner, where a hull's planes alone give too little.
  const Shape hull = ShapeOf(Octahedron({1, 1, 1}));
  EXPECT_NEAR(hull.NearestTo({0.6F, 0.6F, 0}).distance, 0.1 * std::sqrt(2), 1e-6);
  EXPECT_NEAR(hull.NearestTo({0, 0, 1.1F}).distance, 0.1, 1e-6);
}

// Rankine's thrust on a smooth wall of depth H and width W, under a surcharge q:
//   P = Kp (γ H² / 2 + q H) W,   Kp = tan²(45° + φ/2)
// After a travel x, the displaced soil lies on the wedge, so q = γ x / √Kp.
TEST(HybridBlade, AThinSmoothBladeMeetsRankinesPassivePressure) {
  constexpr double kDepth = 0.24;
  constexpr double kWidth = 0.96;
  for (const double angle : {25.0, 30.0, 35.0, 40.0}) {
    ToolRig rig(DrySand(angle, 0.04), {{BoxGeometry{{0.001, kWidth / 2, kDepth}}}}, 0);
    const Vec3 velocity(kDepth / 2, 0, 0);
    rig.Run(0.1, velocity);
    const double force = -rig.Run(0.3, velocity).x();
    const double root = std::tan(Radians(45 + angle / 2));
    const double bare = Square(root) * kUnitWeight * Square(kDepth) / 2 * kWidth;
    const double surcharge = root * kUnitWeight * (0.25 * velocity.x()) * kDepth * kWidth;
    std::printf("%g°: %.3f of Rankine's, or %.3f with no surcharge\n", angle,
                force / (bare + surcharge), force / bare);
    EXPECT_NEAR(force / (bare + surcharge), 1, 0.3);
  }
}

// Vesić's bearing capacity of a square footing of side B, at a depth z in cohesionless soil:
//   q = 0.6 γ B Nγ / 2 + (1 + tan φ) γ z Nq,   Nq = Kp exp(π tan φ),   Nγ = 2 (Nq + 1) tan φ
TEST(HybridPlate, BearsItsBearingCapacity) {
  constexpr double kSide = 0.24;
  ToolRig rig(DrySand(30, 0.04), {{BoxGeometry{Vec3::Constant(kSide / 2)}}}, 0.6);
  rig.mass = 100;
  rig.tool.position.z() = kSide / 2;
  const Vec3 velocity(0, 0, -kSide / 4);
  rig.Run(0.4, velocity);
  const double pressure = rig.Run(0.8, velocity).z() / Square(kSide);
  const double tangent = std::tan(Radians(30));
  const double nq = 3 * std::exp(kPi * tangent);
  const double capacity =
      kUnitWeight * (0.6 * kSide * (nq + 1) * tangent + (1 + tangent) * 0.2 * kSide * nq);
  std::printf("%.3f of Vesić's\n", pressure / capacity);
  EXPECT_NEAR(pressure / capacity, 1, 0.25);
}

TEST(HybridPlate, SlidesWithItsOwnFriction) {
  for (const double friction : {0.1, 0.3}) {
    ToolRig rig(DrySand(35, 0.04), {{BoxGeometry{{0.3, 0.2, 0.05}}}}, friction);
    rig.mass = 10;
    rig.tool.position.z() = 0.05;
    rig.RunUnderItsWeight(0.4, 0);
    rig.RunUnderItsWeight(0.2, 0.1);
    const Vec3 force = rig.RunUnderItsWeight(0.4, 0.1);
    EXPECT_NEAR(force.z() / (rig.mass * kEarthGravity), 1, 0.03);
    EXPECT_NEAR(-force.x() / force.z(), friction, 0.03);
  }
}

TEST(HybridBelt, PullsWithTheSoilsStrengthWhenItSlipsAndIgnoresItsRoadWheels) {
  const auto pull_over_load = [](double belt_speed) {
    ToolRig rig(DrySand(30, 0.04), {{BoxGeometry{{0.4, 0.12, 0.25}}}}, 0.1);
    rig.setup.bodies[0].is_belt = true;
    rig.setup.bodies[0].grousers = {20, 0.03};
    rig.SetUp();
    rig.mass = 40;
    rig.tool.position.z() = 0.25;
    rig.wheels = {WheelAt({0, 0, 0.24})};
    rig.RunUnderItsWeight(0.4, 0);
    rig.belt_speed = belt_speed;
    rig.RunUnderItsWeight(0.2, 0.2);
    const Vec3 force = rig.RunUnderItsWeight(0.4, 0.2);
    EXPECT_TRUE(rig.contacts.at(0).force.isZero(0));
    return force.x() / force.z();
  };
  const double rolling = pull_over_load(0.2);
  const double slipping = pull_over_load(0.4);
  std::printf("pull over load: %.3f with no slip, %.3f at 0.5\n", rolling, slipping);
  EXPECT_NEAR(rolling, 0, 0.1);
  EXPECT_NEAR(slipping / std::tan(Radians(30)), 1, 0.3);
}

TEST(HybridBody, EveryKindOfShapeComesToRestOnTheSoil) {
  for (const Geometry& geometry : std::vector<Geometry>{
           SphereGeometry{0.15}, CylinderGeometry{0.12, 0.15}, Octahedron({0.25, 0.25, 0.15})}) {
    ToolRig rig(DrySand(32, 0.04), {{geometry}}, 0.5);
    rig.mass = 20;
    rig.tool.position.z() = 0.16;
    rig.RunUnderItsWeight(1.2, 0);
    EXPECT_NEAR(rig.RunUnderItsWeight(0.2, 0).z() / (rig.mass * kEarthGravity), 1, 0.02);
    EXPECT_LT(std::abs(rig.tool.linear_velocity.z()), 0.005);
    EXPECT_GT(rig.tool.position.z(), 0.05);
    EXPECT_LT(rig.tool.position.z(), 0.15);
  }
}

TEST(HybridBucket, ThinWallsCarrySoilHighInTheAirAndLoseNone) {
  ToolRig rig = LoadedScoop(DrySand(32, 0.04), 0.32, {3, 8, 6});
  const double weight = 3 * 8 * 6 * std::pow(0.04, 3) * kUnitWeight;
  rig.Run(0.3, {0, 0, 0.6}, {0, -2.5, 0});
  for (int shake = 0; shake < 6; ++shake) rig.Run(0.25, {0.5, shake % 2 == 0 ? 0.15 : -0.15, 1});
  rig.Run(0.5, {0.5, 0, 1});
  EXPECT_GT(rig.tool.position.z(), 2);
  EXPECT_NEAR(-rig.Run(0.3, {0.5, 0, 1}).z() / weight, 1, 0.01);
  // What it carries is not shown as ground.
  EXPECT_NEAR(Heap(rig.Surface(), -9).volume * kUnitWeight / weight, 0, 0.005);
}

TEST(HybridBucket, DigsCarriesAndDumpsTheSameVolume) {
  constexpr double kSide = 0.24;
  std::vector<ToolPart> scoop = Bucket(kSide, 0.2);
  scoop.pop_back();
  ToolRig rig(DrySand(32, 0.04), scoop, 0.4);
  rig.tool.position.z() = 0.07;
  rig.tool.orientation = Eigen::AngleAxisd(0.5, Vec3::UnitY());
  rig.Run(0.6, {0.4, 0, -0.28}, {0, -0.5 / 0.6, 0});
  rig.Run(0.4, {0.4, 0, 0});
  rig.Run(0.7, {0.2, 0, 0.6}, {0, -0.9, 0});
  rig.Run(1.2, {0.8, 0, 0});
  rig.Run(0.4, Vec3::Zero());
  const double carried = -rig.Run(0.3, Vec3::Zero()).z() / kUnitWeight;
  const double from_x = rig.tool.position.x() - 0.35;
  const double spilt = Heap(rig.Surface(), from_x).volume;
  rig.Run(0.8, Vec3::Zero(), {0, 2.6, 0});
  rig.Run(2, {0, 0, 0.2});

  const Deformation surface = rig.Surface();
  const Heap heap(surface, from_x);
  EXPECT_TRUE(surface.particles.empty());
  EXPECT_GT(carried, 0.3 * Square(kSide) * 0.2);
  EXPECT_NEAR((heap.volume - spilt) / carried, 1, 0.02);
  EXPECT_NEAR(heap.net_volume / carried, 0, 0.01);
}

TEST(HybridHeap, StandsAtTheFrictionAngleKeepsItsVolumeAndBearsAWheel) {
  constexpr double kSide = 0.4;
  ToolRig rig = LoadedScoop(DrySand(34, 0.04), kSide, {7, 10, 14});
  rig.Run(0.3, {0, 0, 0.07});
  Pour(rig, kSide, 0.3, 0.3, 0);
  Pour(rig, kSide, 3, 0.6, 0.25);
  rig.Run(2.5, {-0.02, 0, 0.2});
  const Deformation surface = rig.Surface();
  const Heap heap(surface, -9);
  std::printf("%.3f m high, at %.1f°\n", heap.peak.z(), heap.angle_deg);
  EXPECT_TRUE(surface.particles.empty());
  EXPECT_NEAR(heap.angle_deg, 34, 3);
  EXPECT_NEAR(heap.volume / (7 * 10 * 14 * std::pow(0.04, 3)), 1, 0.01);

  // It has no `ground`, since the terrain is out of its range.
  rig.tool.position.z() = 5;
  rig.wheels = {WheelAt(heap.peak + Vec3(0, 0, 0.3))};
  rig.wheels[0].linear_velocity.z() = -0.2;
  rig.Run(0.1, Vec3::Zero());
  EXPECT_TRUE(rig.contacts.at(0).force.isZero(0));
  rig.Run(0.5, Vec3::Zero());
  EXPECT_GT(rig.contacts.at(0).force.z(), 30);
}

TEST(HybridBody, InTheAirItGetsNoParticlesAndChangesNoWheel) {
  const auto wheel_force = [](const std::vector<ToolPart>& parts, size_t domains) {
    ToolRig rig(DrySand(32, 0.04), parts, 0.5);
    rig.tool.position.z() = 0.3;
    EXPECT_TRUE(rig.Run(0.1, {0.3, 0, 0}).isZero(0));
    EXPECT_TRUE(rig.Surface().particles.empty());
    WheelState& wheel = rig.wheels.emplace_back(WheelAt({0, 0.4, 0.25}));
    wheel.linear_velocity = {0.3, 0, -0.1};
    for (int i = 0; i < 20; ++i) {
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      rig.Run(ToolRig::kDt, {0.3, 0, 0});
    }
    EXPECT_EQ(rig.Surface().particles.size(), domains);
    return rig.contacts.at(0).force;
  };
  const Vec3 alone = wheel_force({}, 1);
  EXPECT_GT(alone.z(), 0);
  EXPECT_EQ(wheel_force({{BoxGeometry{{0.6, 0.4, 0.15}}}}, 1), alone);
}

// Each slab is 20 mm deep, so Bekker's law gives it kphi z^n over its area.
TEST(HybridRocks, RestOnTheBekkerSoilAndOnlyAFewThatAreFastOrByAWheelGetParticles) {
  const Settings sand = DrySand(32, 0.04);
  std::vector<ToolPart> rocks;
  for (int k = 0; k < 100; ++k) {
    const int row = k / 10;
    rocks.push_back({BoxGeometry{{0.1, 0.1, 0.05}}, Vec3(2 * (k % 10), 2 * row, 0)});
  }
  const auto field = [&] {
    ToolRig rig(sand, rocks, 0.5);
    for (ColliderShape& rock : rig.setup.bodies) {
      rock.is_loose = true;
      rock.link = rock.id;
    }
    rig.SetUp();
    rig.mass = 80;
    rig.tool.position.z() = 0.05;
    return rig;
  };
  ToolRig resting = field();
  resting.Run(2, {0, 0, -0.01});
  resting.Run(1, Vec3::Zero());
  const double bekker = 100 * 0.04 * sand.bekker.kphi * std::pow(0.02, sand.bekker.n);
  EXPECT_NEAR(resting.Query().z() / bekker, 1, 0.1);
  EXPECT_TRUE(resting.Surface().particles.empty());

  WheelState& wheel = resting.wheels.emplace_back(WheelAt({0.3, 0, 0.25}));
  wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  resting.Run(0.05, {0, 0, -0.01});
  const State state = Must(LoadSoilState<Memory>("hybrid", Must(resting.soil->Save()), 0)).pending;
  ASSERT_EQ(state.domains.size(), 1);
  EXPECT_EQ(state.domains[0].bodies, std::vector<uint32_t>{0});

  ToolRig thrown = field();
  thrown.Run(0.05, {2, 0, -0.2});
  EXPECT_EQ(thrown.Surface().particles.size(), kMaxLooseWindows);
}

TEST(HybridBody, ARejectedAttemptAndARestoreLeaveTheSameBits) {
  const auto make = [] {
    ToolRig rig(DrySand(32, 0.04), Bucket(0.2, 0.12), 0.4);
    rig.tool.linear_velocity = {0.4, 0, -0.15};
    return rig;
  };
  ToolRig straight = make();
  ToolRig disturbed = make();
  for (int step = 0; step < 20; ++step) {
    disturbed.tool.linear_velocity *= 3;
    disturbed.Query();
    disturbed.tool = straight.tool;
    ASSERT_EQ(disturbed.Query(1), straight.Query()) << step;
    const std::string saved = Must(disturbed.soil->Save());
    ASSERT_TRUE(saved == Must(straight.soil->Save())) << step;
    disturbed.soil = make().soil;
    Must(disturbed.soil->Restore(saved, 0));
    straight.Move();
    disturbed.Move();
  }
  EXPECT_GT(straight.Query().z(), 0);
}

TEST(HybridWheelMesh, ReplacesTheCylinder) {
  const auto load = [](const std::shared_ptr<const IndexedMesh>& mesh, double height) {
    ToolRig rig(DrySand(32, 0.04), {}, 0);
    rig.setup.wheels = {{.radius = 0.25, .width = 0.2, .mesh = mesh}};
    rig.SetUp();
    WheelState& wheel = rig.wheels.emplace_back(WheelAt({0, 0.02, height}));
    wheel.linear_velocity = {0.2, 0, -0.08};
    wheel.angular_velocity.y() = 1;
    double sum = 0;
    for (int i = 0; i < 30; ++i) {
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      rig.Run(ToolRig::kDt, Vec3::Zero());
      sum += rig.contacts.at(0).force.z();
    }
    return sum / 30;
  };
  const double cylinder = load(nullptr, 0.25);
  EXPECT_GT(cylinder, 100);
  EXPECT_NEAR(load(DrumMesh(0.25, 0.2), 0.25) / cylinder, 1, 0.1);
  EXPECT_EQ(load(DrumMesh(0.2, 0.2), 0.25), 0);
}

TEST(HybridTyre, DeflectsByItsLoadOverItsStiffnessAndSinksLess) {
  constexpr double kMass = 60;
  struct Depths {
    double hub, sinkage;  // m.
  };
  const auto roll = [](std::optional<double> stiffness) {
    ToolRig rig(DrySand(30, 0.04), {}, 0);
    WheelState& wheel = rig.wheels.emplace_back(WheelAt({0, 0.02, 0.25}));
    wheel.radial_stiffness = stiffness;
    wheel.carried_mass = kMass;
    wheel.linear_velocity.x() = 0.3;
    wheel.angular_velocity.y() = 1.5;
    Depths mean = {};
    for (int step = 0; step < 270; ++step) {
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      rig.Query();
      const ContactResult& contact = rig.contacts.at(0);
      const double slope = contact.response.normal.damping.value_or(0) + kMass / ToolRig::kDt;
      double& rising = wheel.linear_velocity.z();
      rising = (contact.force.z() - kMass * kEarthGravity + slope * rising) /
               (slope + contact.response.normal.stiffness.value_or(0) * ToolRig::kDt);
      if (step >= 180)
        mean = {mean.hub - wheel.ground->gap / 90, mean.sinkage + *contact.sinkage / 90};
      rig.Move();
    }
    return mean;
  };
  const Depths rigid = roll(std::nullopt);
  for (const double stiffness : {1.2e4, 3e4, 1e8}) {
    const Depths tyre = roll(stiffness);
    std::printf("%g N/m: sinks %.1f mm, against %.1f\n", stiffness, 1e3 * tyre.sinkage,
                1e3 * rigid.sinkage);
    const double deflection = kMass * kEarthGravity / stiffness;
    EXPECT_NEAR(tyre.hub - tyre.sinkage, deflection, 0.05 * deflection + 1e-4);
    EXPECT_LT(tyre.sinkage, (stiffness < 1e5 ? 0.85 : 1.1) * rigid.sinkage);
  }
}

TEST(HybridBody, CountsInTheMemoryAndIsRefusedWhereItCouldNotRun) {
  ToolRig rig(DrySand(32, 0.002), {{BoxGeometry{{1, 1, 0.1}}}}, 0.5);
  EXPECT_GT(rig.soil->EstimateMemory(rig.setup), 1e9);
  std::vector<ContactResult> contacts;
  std::vector<BodyState> bodies(1);
  const auto query = [&] {
    return rig.soil->QueryWheelContact({.dt = ToolRig::kDt, .bodies = bodies}, contacts);
  };
  EXPECT_THAT(query(), FailsWith("soil.hybrid.spacing"));
  bodies[0].linear_velocity.x() = kInfinity;
  EXPECT_THAT(query(), FailsWith("body 0"));
  bodies[0].id = 7;
  EXPECT_THAT(query(), FailsWith("body 7"));
  rig.setup.wheels = {{.name = "drum", .radius = 0.02, .width = 0.02, .mesh = DrumMesh(20, 20)}};
  EXPECT_THAT(rig.soil->SetUp(rig.setup), FailsWith("\"drum\""));
}

}  // namespace
}  // namespace rodasolo::sph
