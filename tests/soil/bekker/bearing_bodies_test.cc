// Plates, balls and belts on the Bekker soil.
#include <gtest/gtest.h>

#include <random>

#include "soil/bekker/body_rig.h"

namespace rodasolo::test {
namespace {

double BekkerSinkage(const BekkerParameters& soil, double pressure, double width) {
  return std::pow(pressure / (soil.kc / width + soil.kphi), 1 / soil.n);
}

GroundPlane Incline(double degrees) {
  return {.normal = Eigen::AngleAxisd(Radians(degrees), Vec3::UnitY()) * Vec3::UnitZ()};
}

TEST(BekkerPlate, SinksByBekkersLawUnderASuddenLoadAtAnySizePlaceAndRate) {
  for (const auto& [name, pressure] : {std::pair("dry_sand", 2e3),
                                       {"dry_sand", 2e4},
                                       {"snow", 4.8e3},
                                       {"clayey_soil", 5e4},
                                       {"lete_sand", 5e4},
                                       {"mars_simulant", 2e4}}) {
    for (const auto& [width, rate] : {std::pair(0.03, 60), {0.11, 500}, {0.4, 60}, {2.0, 60}}) {
      const BekkerParameters soil = PresetParameters(name);
      BodyRig rig(soil, {BoxPart({1.5 * width, width, 0.3})});
      rig.dt = 1.0 / rate;
      rig.mass = pressure * 1.5 * Square(width) / kEarthGravity;
      rig.motion.position = {0.013, 7 * width, 0.15};
      rig.motion.orientation = Eigen::AngleAxisd(10 * width, Vec3::UnitZ());
      // A narrow post would topple.
      if (width < 0.3) rig.mobility.tail<3>().setZero();
      rig.Run(2.5);
      const double expected = BekkerSinkage(soil, pressure, width);
      EXPECT_NEAR((0.15 - rig.motion.position.z()) / expected, 1, 0.01) << name << " " << width;
      EXPECT_LT(rig.motion.linear_velocity.norm(), 2e-4) << name << " " << width;
    }
  }
}

TEST(BekkerPlate, AFootpadThatLandsAtTwoMetresASecondStopsAndLeavesItsPrint) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  for (const double speed : {0.0, 2.0}) {
    BodyRig rig(soil, {{{.geometry = CylinderGeometry{0.15, 0.03}, .friction = 1}}});
    rig.mass = 100;
    rig.motion.position.z() = 0.03 + 0.1 * speed;
    rig.motion.linear_velocity.z() = -speed;
    for (int i = 0; i < 90; ++i) {
      rig.Step();
      EXPECT_LT(rig.motion.linear_velocity.z(), 0.1);
    }
    EXPECT_LT(rig.motion.linear_velocity.norm() + rig.motion.angular_velocity.norm(), 1e-4);
    const double depth = 0.03 - rig.motion.position.z();
    const double at_rest = BekkerSinkage(soil, 981 / (kPi * Square(0.15)), 0.3);
    // The soil's plastic work alone would stop it at this depth.
    const double fall = (Square(speed) / 2 / kEarthGravity + 0.1 * speed + depth) / at_rest;
    EXPECT_GT(depth, 0.99 * at_rest);
    EXPECT_LT(depth,
              (speed > 0 ? std::pow((soil.n + 1) * fall, 1 / (soil.n + 1)) : 1.01) * at_rest);

    rig.Drive({0, 0, 0.5}, 0.5);
    EXPECT_NEAR(ShownGround(*rig.soil).At({0.05, 0}), -depth, 0.1 * depth);
    EXPECT_TRUE(rig.contacts.empty());
  }
}

TEST(BekkerPlate, ShearFollowsJanosisLaw) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  BodyRig rig(soil, {BoxPart({0.5, 0.5, 0.1})});
  rig.mass = 60;
  rig.motion.position.z() = 0.05;
  rig.Run(1);
  rig.mobility << 0, 0, 1, 0, 0, 0;
  const Vec3 direction(0.8, 0.6, 0);
  rig.motion.linear_velocity = 0.01 * direction;
  const double strength =
      0.25 * soil.cohesion + 60 * kEarthGravity * std::tan(Radians(soil.friction_angle_deg));
  for (const double slid : {0.02, 0.04, 0.06, 0.08}) {
    rig.Run(2);
    const Vec3 expected = strength * std::expm1(-slid / soil.shear_modulus) * direction;
    EXPECT_LT((rig.applied.force - expected).head<2>().norm(), 0.04 * strength) << slid;
  }
}

TEST(BekkerPlate, HoldsWithoutCreepBelowItsFrictionAndSlidesAboveIt) {
  for (const double size : {0.012, 0.4}) {
    for (const double friction : {0.25, 0.6}) {
      BodyRig rig(PresetParameters("dry_sand"),
                  {BoxPart({size, size, size / 3}, Vec3::Zero(), friction)}, Incline(20));
      rig.mass = 2700 * std::pow(size, 3) / 3;
      rig.motion.orientation = Quat::FromTwoVectors(Vec3::UnitZ(), rig.plane.normal) *
                               Eigen::AngleAxisd(0.5, Vec3::UnitZ());
      rig.motion.position = size / 6 * rig.plane.normal;
      rig.Run(2);
      const Vec3 settled = rig.motion.position;
      rig.Run(3);
      if (friction > std::tan(Radians(20))) {
        EXPECT_LT((rig.motion.position - settled).norm(), 1e-6) << size;
        EXPECT_LT(settled.head<2>().norm(), 0.3 * size + 0.005);
      } else if (size > 0.1) {
        EXPECT_GT((rig.motion.position - settled).norm(), 0.5);
      }
    }
  }
}

TEST(BekkerBall, SinksByTheIntegralOfBekkersPressure) {
  BekkerParameters soil = PresetParameters("lunar_simulant");
  soil.kc = 0;
  for (const double radius : {0.005, 0.1}) {
    BodyRig rig(soil, {{{.geometry = SphereGeometry{radius}, .friction = 1}}});
    // With n = 1, the load is kphi times the volume of the cap.
    const double depth = 0.15 * radius;
    rig.mass = soil.kphi * kPi * Square(depth) * (radius - depth / 3) / kEarthGravity;
    rig.motion.position.z() = radius;
    rig.Run(2);
    EXPECT_NEAR((radius - rig.motion.position.z()) / depth, 1, 0.03) << radius;
    EXPECT_LT(rig.motion.linear_velocity.norm(), 1e-5);
  }
}

TEST(BekkerBall, RollsToRestAndLeavesARut) {
  BodyRig rig(PresetParameters("dry_sand"), {{{.geometry = SphereGeometry{0.1}, .friction = 1}}});
  rig.mass = 8;
  rig.motion.position.z() = 0.1;
  rig.Run(0.5);
  const Vec3 direction(0.6, 0.8, 0);
  rig.motion.linear_velocity = 2 * direction;
  rig.motion.angular_velocity = 20 * Vec3::UnitZ().cross(direction);
  rig.Run(4);
  EXPECT_LT(rig.motion.linear_velocity.norm() + rig.motion.angular_velocity.norm(), 1e-4);
  const double distance = rig.motion.position.dot(direction);
  EXPECT_LT((rig.motion.position - distance * direction).head<2>().norm(), 0.01);
  // The rut's section is a segment of the ball, and its kinetic energy went into pressing it.
  const double depth = -ShownGround(*rig.soil).At(distance / 2 * direction.head<2>());
  const BekkerParameters soil = PresetParameters("dry_sand");
  double work = 0;
  for (int i = -99; i < 100; ++i) {
    const double z = std::max(0.0, depth - 0.1 + std::sqrt(0.01 - Square(i * 1e-3)));
    work += distance * 1e-3 * soil.kphi * std::pow(z, soil.n + 1) / (soil.n + 1);
  }
  EXPECT_NEAR(work / (0.7 * 8 * Square(2)), 1, 0.25);
}

TEST(BekkerRoller, MeetsBekkersCompactionResistanceAtAnySpeed) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  for (const double speed : {0.1, 1.5}) {
    BodyRig rig(soil, {{{.geometry = CylinderGeometry{0.2, 0.25}, .friction = 1}}});
    rig.mass = 60;
    rig.motion.position.z() = 0.2;
    rig.motion.orientation = Eigen::AngleAxisd(kPi / 2, Vec3::UnitX());
    rig.motion.linear_velocity.x() = speed;
    rig.motion.angular_velocity.y() = speed / 0.2;
    rig.mobility << 0, 0, 1, 0, 1, 0;
    rig.Run(3);
    const double drag = -rig.Run(1).x();
    // Bekker's rigid wheel: W = b k √(D z) z^n (3 − n) / 3, and R = b k z^(n+1) / (n + 1).
    const double k = 0.5 * soil.kphi;
    const double depth =
        std::pow(3 * 60 * kEarthGravity / ((3 - soil.n) * k * std::sqrt(0.4)), 1 / (soil.n + 0.5));
    EXPECT_NEAR((0.2 - rig.motion.position.z()) / depth, 1, 0.08) << speed;
    EXPECT_NEAR(drag / (k * std::pow(depth, soil.n + 1) / (soil.n + 1)), 1, 0.12) << speed;
  }
}

constexpr double kBeltLength = 0.84;
constexpr double kBeltWidth = 0.15;
constexpr double kBeltLoad = 588.5;

BodyRig SettledBelt(int spans, const Grousers& cleats = {}) {
  std::vector<RigPart> parts;
  for (int i = 0; i < spans; ++i) {
    const double length = kBeltLength / spans;
    parts.push_back(
        BoxPart({length, kBeltWidth, 0.2}, {(i + 0.5) * length - kBeltLength / 2, 0, 0}));
    parts.back().shape.is_belt = true;
    parts.back().shape.grousers = cleats;
  }
  BodyRig rig(PresetParameters("dry_sand"), parts);
  rig.mass = kBeltLoad / kEarthGravity;
  rig.motion.position.z() = 0.1;
  rig.mobility << 0, 0, 1, 0, 0, 0;
  rig.Run(0.5);
  return rig;
}

TEST(BekkerBelt, PullAgainstSlipIsJanosiAndHanamotos) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  for (const auto& [spans, speed, cleat] :
       {std::tuple(4, 0.5, 0.0), {4, -3.0, 0.0}, {1, 0.5, 0.0}, {4, 0.5, 0.02}}) {
    const double aspect = cleat / kBeltWidth;
    const double strength = kBeltLength * kBeltWidth * soil.cohesion * (1 + 2 * aspect) +
                            kBeltLoad * std::tan(Radians(soil.friction_angle_deg)) *
                                (1 + 0.64 * aspect * std::atan2(1, aspect));
    for (const double slip : {0.005, 0.03, 0.1, 0.3, 0.8}) {
      BodyRig rig = SettledBelt(spans, {4, cleat});
      rig.belt_speed = speed;
      rig.motion.linear_velocity.x() = speed * (1 - slip);
      rig.Run(2.5);
      const double x = slip * kBeltLength / soil.shear_modulus;
      const double pull = std::copysign(strength, speed) * (1 + std::expm1(-x) / x);
      EXPECT_NEAR(rig.Run(0.2).x() / pull, 1, 0.03) << spans << " " << speed << " " << slip;
    }
  }
}

TEST(BekkerBelt, ResistsYawWithAQuarterOfItsLengthAsTheArm) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  BodyRig rig = SettledBelt(4);
  rig.motion.angular_velocity.z() = 0.5;
  rig.Run(4);
  const double strength = kBeltLength * kBeltWidth * soil.cohesion +
                          kBeltLoad * std::tan(Radians(soil.friction_angle_deg));
  EXPECT_NEAR(-rig.applied.torque.z() / (strength * kBeltLength / 4), 1, 0.1);
}

TEST(BekkerBodies, AnyShapeThatIsThrownComesToRestAndGainsNoEnergy) {
  const HullGeometry octahedron(
      {{{0.12, 0, 0}, {-0.1, 0, 0}, {0, 0.08, 0}, {0, -0.09, 0}, {0, 0, 0.06}, {0, 0, -0.07}},
       {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}});
  const std::vector<Geometry> shapes = {BoxGeometry{{0.1, 0.07, 0.05}}, SphereGeometry{0.1},
                                        CylinderGeometry{0.08, 0.06}, octahedron};
  std::mt19937 random(1);
  const auto draw = [&] {
    Vec3 vector;
    for (double& value : vector) value = static_cast<double>(random() % 2001) / 1000 - 1;
    return vector;
  };
  for (int trial = 0; trial < 24; ++trial) {
    const char* name = std::array{"dry_sand", "snow", "sandy_loam"}[trial % 3];
    BodyRig rig(PresetParameters(name), {{{.geometry = shapes[trial % 4], .friction = 0.8}}});
    rig.mass = 6;
    rig.motion = {
        {0, 0, 0.3}, Quat::FromTwoVectors(Vec3::UnitZ(), draw()), 1.5 * draw(), 5 * draw()};
    const auto energy = [&] {  // J/kg.
      const Motion& motion = rig.motion;
      return kEarthGravity * motion.position.z() + motion.linear_velocity.squaredNorm() / 2 +
             0.2 * Square(rig.radius) * motion.angular_velocity.squaredNorm();
    };
    double least = energy();
    for (int i = 0; i < 240; ++i) {
      rig.Step();
      // The soil's spring returns a fiftieth of the sinkage.
      ASSERT_LT(energy(), least + kEarthGravity * 0.003) << trial << " " << i;
      least = std::min(least, energy());
    }
    EXPECT_LT(rig.motion.linear_velocity.norm(), 5e-4) << trial;
    EXPECT_GT(rig.motion.position.z(), -2 * rig.radius) << trial;
  }
}

TEST(BekkerBodies, APlateKeepsItsLoadWhileItIsMissingAndLeavesItsPrintWhenItIsMoved) {
  BodyRig rig(PresetParameters("snow"), {BoxPart({0.6, 0.4, 0.3})});
  rig.mass = 60;
  rig.motion.position.z() = 0.15;
  rig.Run(4);
  const double depth = 0.15 - rig.motion.position.z();
  for (int i = 0; i < 5; ++i, ++rig.id.step) {
    rig.contacts.clear();
    Must(rig.soil->QueryWheelContact({.id = rig.id, .dt = rig.dt}, rig.contacts));
    EXPECT_TRUE(rig.contacts.empty());
  }
  EXPECT_NEAR(rig.Run(0).z(), 60 * kEarthGravity, 0.1);

  rig.id = {.epoch = 1};
  rig.motion = {.position = {2, 0, 0.15}};
  rig.Run(4);
  EXPECT_NEAR(0.15 - rig.motion.position.z(), depth, 1e-4);
  EXPECT_NEAR(ShownGround(*rig.soil).dug / (2 * 0.6 * 0.4 * depth), 1, 0.05);
}

TEST(BekkerBodies, HardGroundIsRigid) {
  BodyRig rig(PresetParameters("heavy_clay"), {BoxPart({0.6, 0.4, 0.1}, Vec3::Zero(), 0.4)});
  rig.motion.position.z() = 0.05;
  rig.Query();
  ASSERT_EQ(rig.contacts.size(), 1);
  EXPECT_EQ(rig.contacts[0].rigid.value().friction, 0.4);
}

TEST(BekkerBodies, AHugePlateSinksByTheSameLawAndLeavesNoMark) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  BodyRig rig(soil, {BoxPart({1000, 1000, 1})});
  rig.mass = 1e9;
  rig.motion.position.z() = 0.5;
  rig.Run(1);
  EXPECT_NEAR((0.5 - rig.motion.position.z()) / BekkerSinkage(soil, 9810, 1000), 1, 0.01);
  rig.Drive({1, 0, 0}, 0.5);
  EXPECT_TRUE(ShownGround(*rig.soil).offsets.empty());
}

TEST(BekkerBodies, ABodyThatTheSetUpLacksIsRefused) {
  BodyRig rig(PresetParameters("dry_sand"), {BoxPart(Vec3::Ones())});
  BodyState body;
  body.id = 7;
  EXPECT_THAT(rig.soil->QueryWheelContact({.bodies = {&body, 1}}, rig.contacts),
              FailsWith("body 7"));
}

}  // namespace
}  // namespace rodasolo::test
