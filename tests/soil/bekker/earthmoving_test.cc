// Blades, buckets and heaps on the Bekker soil, and the wheels that meet them.
#include <gtest/gtest.h>

#include "soil/bekker/body_rig.h"

namespace rodasolo::test {
namespace {

constexpr double kBladeWidth = 0.6;

BodyRig BladeAt(const BekkerParameters& soil, double depth, double friction, double heading = 0,
                double thickness = 0.02) {
  BodyRig rig(soil, {BoxPart({thickness, kBladeWidth, 0.4}, Vec3::Zero(), friction)});
  rig.motion.position = {0.003, 0.007, 0.2};
  rig.motion.orientation = Eigen::AngleAxisd(heading, Vec3::UnitZ());
  rig.Drive({0, 0, -depth}, 1);
  return rig;
}

double RankineThrust(const BekkerParameters& soil, double depth) {
  const double root = std::tan(Radians(45 + soil.friction_angle_deg / 2));
  return kBladeWidth * depth *
         (soil.density * kEarthGravity * depth * Square(root) / 2 + 2 * soil.cohesion * root);
}

TEST(BekkerBlade, ASmoothOneFirstMeetsRankinesPassiveThrust) {
  for (const char* name : {"dry_sand", "grc3", "clayey_soil"}) {
    for (const auto& [depth, heading] : {std::pair(0.03, 0.0), {0.1, 0.6}, {0.25, 2.0}}) {
      const BekkerParameters soil = PresetParameters(name);
      BodyRig rig = BladeAt(soil, depth, 0, heading);
      const Vec3 ahead(std::cos(heading), std::sin(heading), 0);
      rig.Drive(0.05 * ahead, 0.1);
      const double thrust = -rig.Drive(0.05 * ahead, 0.1).dot(ahead);
      EXPECT_NEAR(thrust / RankineThrust(soil, depth), 1, 0.05) << name << " " << depth;
    }
  }
}

TEST(BekkerBlade, ARoughOneMeetsCoulombsThrustUnderTheSameHeap) {
  BekkerParameters soil = PresetParameters("dry_sand");
  soil.cohesion = 0;
  const auto force = [&](double friction) {
    BodyRig rig = BladeAt(soil, 0.15, friction);
    rig.Drive({0.2, 0, 0}, 0.7);
    return rig.Drive({0.2, 0, 0}, 0.3);
  };
  const double phi = Radians(soil.friction_angle_deg);
  const double delta = std::atan(0.25);
  const auto coulomb = [&](double wall) {
    return 1 / Square(1 - std::sqrt(std::sin(phi + wall) * std::sin(phi) / std::cos(wall)));
  };
  const Vec3 rough = force(0.25);
  EXPECT_NEAR(rough.x() / force(0).x() / (coulomb(delta) / coulomb(0)), 1, 0.05);
  EXPECT_NEAR(-rough.z() / rough.x(), 0.25, 0.05);
}

TEST(BekkerBlade, CutsSmoothlyKeepsTheVolumeAndSpillsRoundItsEnds) {
  for (const auto& [heading, thickness] : {std::pair(0.0, 0.02), {0.5, 0.002}}) {
    BodyRig rig = BladeAt(PresetParameters("dry_sand"), 0.04, 0.5, heading, thickness);
    const Vec3 ahead(std::cos(heading), std::sin(heading), 0);
    const Vec2 left(-ahead.y(), ahead.x());
    rig.Drive(0.3 * ahead, 0.5);
    double last = -rig.applied.force.dot(ahead);
    for (int i = 0; i < 300; ++i) {
      const double draft = -rig.Drive(0.3 * ahead, 0).dot(ahead);
      ASSERT_NEAR(draft / last, 1, 0.05) << i;
      last = draft;
    }
    // The heap springs back by a few millimetres at most, and then does not push.
    rig.Drive(-0.01 * ahead, 0.5);
    EXPECT_GE(rig.Drive(Vec3::Zero(), 0.1).dot(ahead), 0);
    rig.Drive(Vec3(0, 0, 0.3) - 0.3 * ahead, 1);
    rig.Drive(Vec3::Zero(), 2);

    const ShownGround ground(*rig.soil);
    const Vec2 middle = 0.9 * ahead.head<2>();
    EXPECT_NEAR(ground.At(middle), -0.04, 0.003);
    EXPECT_GT(std::min(ground.At(middle + 0.33 * left), ground.At(middle - 0.33 * left)), 0.01);
    EXPECT_GT(ground.peak.dot(ahead.head<2>()), 1.5);
    // Pressing the blade in compacted the soil under its edge.
    EXPECT_NEAR((ground.heaped + 0.04 * thickness * kBladeWidth) / ground.dug, 1, 0.01);
  }
}

// A plate 1 m wide and 0.4 m high, which leans forward by `rake` (rad), cuts for 0.6 m. A hood
// along its top makes it a bucket.
void ExpectACleanCut(double rake, double speed, double thickness, bool has_hood = false) {
  SCOPED_TRACE(testing::Message() << Degrees(rake) << "° at " << speed << " m/s, " << thickness
                                  << " m thick, hood " << has_hood);
  constexpr double kDepth = 0.045;
  constexpr double kTravel = 0.6;
  constexpr double kHeading = 0.5;
  const double length = 0.4 / std::cos(rake);
  std::vector<RigPart> parts = {BoxPart({thickness, 1, length}, Vec3::Zero(), 0.5)};
  if (has_hood) parts.push_back(BoxPart({0.2, 1, 0.02}, {0.1, 0, length / 2}, 0.5));
  BodyRig rig(PresetParameters("dry_sand"), parts);
  const Vec3 ahead(std::cos(kHeading), std::sin(kHeading), 0);
  const Vec2 left(-ahead.y(), ahead.x());
  rig.motion.orientation =
      Eigen::AngleAxisd(kHeading, Vec3::UnitZ()) * Eigen::AngleAxisd(rake, Vec3::UnitY());
  // The lower edge of its face starts at the origin.
  rig.motion.position = rig.motion.orientation * Vec3(-thickness / 2, 0, length / 2);
  rig.Drive({0, 0, -5 * kDepth}, 0.2);
  rig.Drive(speed * ahead, kTravel / speed);

  const ShownGround ground(*rig.soil);
  double error = 0;
  for (int x = 15; x <= 50; ++x) {
    for (int y = -25; y <= 25; ++y) {
      error =
          std::max(error, std::abs(ground.At(0.01 * (x * ahead.head<2>() + y * left)) + kDepth));
    }
  }
  // A face that also bears, such as an overhang or a thick plate's heel, leaves the layer it
  // presses.
  const bool bears = rake > Radians(35) || -thickness * std::sin(rake) > 0.01;
  EXPECT_LT(error, bears ? 0.012 : 0.005);
  // The ground shows the last committed query, which is two steps behind the rig.
  EXPECT_GT(ground.peak.dot(ahead.head<2>()), kTravel - 2 * speed * rig.dt - ShownGround::kCell);
  EXPECT_LT(ground.height, 0.3);
  // Pressing the blade in compacted some soil, and a bucket carries some.
  if (!has_hood) {
    EXPECT_NEAR(ground.heaped / ground.dug, 0.9, 0.1);
  }
}

TEST(BekkerBlade, ARakedOneLeavesACleanFloorAndKeepsTheSoilAhead) {
  for (const double speed : {0.1, 1.5}) {
    for (const double rake : {-60, -45, -30, 15, 30, 40}) {
      ExpectACleanCut(Radians(rake), speed, 0.002);
    }
  }
  ExpectACleanCut(Radians(-45), 0.1, 0.02);
  ExpectACleanCut(Radians(30), 0.1, 0.02);
  ExpectACleanCut(Radians(-30), 0.1, 0.002, true);
}

// It is open at the front and the top. Its origin is the middle of its floor.
BodyRig FilledBucket(const BekkerParameters& soil, const GroundPlane& terrain = {}) {
  BodyRig rig(
      soil,
      {BoxPart({0.4, 0.5, 0.01}), BoxPart({0.01, 0.5, 0.3}, {-0.2, 0, 0.15}),
       BoxPart({0.4, 0.01, 0.3}, {0, 0.25, 0.15}), BoxPart({0.4, 0.01, 0.3}, {0, -0.25, 0.15})},
      terrain);
  const double attack = 0.25;
  const Vec3 along = Vec3::UnitY().cross(terrain.normal);
  rig.motion.orientation = Quat::FromTwoVectors(Vec3::UnitZ(), terrain.normal) *
                           Eigen::AngleAxisd(attack, Vec3::UnitY());
  rig.motion.position = 0.06 * terrain.normal;
  rig.Drive(0.3 * along - 0.06 * terrain.normal, 1);
  rig.Drive(0.3 * along, 2);
  rig.Drive(0.15 * along + 0.1 * terrain.normal, 1, {0, -0.8, 0});
  rig.Drive({0, 0, 0.6}, 1);
  return rig;
}

void Dump(BodyRig& rig) {
  rig.Drive({0, 1, 0}, 2);
  rig.Drive(Vec3::Zero(), 2, {0, 1, 0});
  rig.Drive(Vec3::Zero(), 5);
}

TEST(BekkerBucket, CarriesTheWeightOfWhatItDugAndDumpsItAtTheAngleOfRepose) {
  for (const char* name : {"dry_sand", "grc3"}) {
    const BekkerParameters soil = PresetParameters(name);
    BodyRig rig = FilledBucket(soil);
    const double weight = -rig.Drive(Vec3::Zero(), 1).z();
    const ShownGround before(*rig.soil);
    const double volume = weight / (soil.density * kEarthGravity);
    EXPECT_GT(volume, 0.015);
    EXPECT_NEAR(volume / (before.dug - before.heaped), 1, 0.01);

    Dump(rig);
    EXPECT_TRUE(rig.contacts.empty());
    const ShownGround after(*rig.soil);
    EXPECT_NEAR((after.heaped - before.heaped - (after.dug - before.dug)) / volume, 1, 1e-4);
    // The steepest slope on a contour, in each direction from the peak.
    for (int degrees = 0; degrees < 360; degrees += 5) {
      const Vec2 out(std::cos(Radians(degrees)), std::sin(Radians(degrees)));
      Vec2 point = after.peak;
      while (after.At(point) > 0.35 * after.height) point += 0.002 * out;
      const auto fall = [&](const Vec2& step) {
        return after.At(point - step) - after.At(point + step);
      };
      const double slope = Vec2(fall({0.02, 0}), fall({0, 0.02})).norm() / 0.04;
      EXPECT_NEAR(Degrees(std::atan(slope)), soil.friction_angle_deg, 3) << name << " " << degrees;
    }
  }
}

TEST(BekkerBucket, AHeapOnASlopeCountsTheSlopeAndTheTerrainStays) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  const double tilt = Radians(15);
  BodyRig rig = FilledBucket(soil, {.normal = {std::sin(tilt), 0, std::cos(tilt)}});
  Dump(rig);
  const ShownGround ground(*rig.soil);
  const double downhill =
      (ground.At(ground.peak + Vec2(0.06, 0)) - ground.At(ground.peak + Vec2(0.2, 0))) / 0.14;
  EXPECT_NEAR(Degrees(std::atan(downhill + std::tan(tilt))), soil.friction_angle_deg, 3);
  for (const auto& [cell, offset] : ground.offsets) {
    ASSERT_TRUE(offset > 0 || cell.second * ShownGround::kCell < 1);
  }
}

TEST(BekkerEarthworks, AWheelRestsOnAHeapsSlopeAndDropsIntoATrench) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  BodyRig rig = FilledBucket(soil);
  Dump(rig);
  const ShownGround ground(*rig.soil);
  // Lowers a wheel until it touches, and returns the height of its hub.
  const auto touch = [&](const Vec2& place) {
    WheelState& wheel = rig.wheels.emplace_back();
    wheel.id = static_cast<uint32_t>(rig.wheels.size());
    wheel.radius = wheel.width = 0.05;
    wheel.linear_velocity.z() = -0.03;
    wheel.position << place, 0.3;
    for (; wheel.position.z() > -0.2; wheel.position.z() -= 0.0005) {
      wheel.ClearGround();
      if (wheel.position.z() < 0.06)
        wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      rig.Step();
      if (rig.contacts[rig.wheels.size() - 1].force.z() > 0) break;
    }
    return wheel.position.z();
  };
  const Vec2 flank = ground.peak + Vec2(0.12, 0);
  const double repose = Radians(soil.friction_angle_deg);
  EXPECT_NEAR(touch(flank), ground.At(flank) + 0.05 / std::cos(repose), 0.003);
  EXPECT_NEAR(std::asin(rig.contacts[0].normal->x()), repose, Radians(3));
  const Vec2 trench(0.7, 0);
  ASSERT_LT(ground.At(trench), -0.03);
  EXPECT_NEAR(touch(trench), ground.At(trench) + 0.05, 0.003);
}

TEST(BekkerEarthworks, ARestoredSoilContinuesBitForBitAndAnAttemptLeavesNoTrace) {
  const BekkerParameters soil = PresetParameters("dry_sand");
  BodyRig straight = FilledBucket(soil);
  BodyRig other = FilledBucket(soil);
  // It ploughs back into the ground, spilling its load.
  for (BodyRig* rig : {&straight, &other}) rig->Drive({0.3, 0, -0.5}, 0.9, {0, 1.2, 0});
  for (int i = 0; i < 40; ++i) {
    if (i % 8 == 0) {
      const std::string saved = Must(other.soil->Save());
      other.soil = MakeBekkerSoil({.soils = {soil}});
      Must(other.soil->SetUp(other.setup));
      Must(other.soil->Restore(saved, 0));
    }
    const Motion motion = other.motion;
    other.motion.position += Vec3(0.01, 0.02, -0.03);
    other.id.attempt = 0;
    other.Query();
    other.motion = motion;
    other.id.attempt = 1;
    const Vec3 velocity(0.3, 0.05, i < 15 ? -0.6 : 0);
    ASSERT_EQ(other.Drive(velocity, 0), straight.Drive(velocity, 0)) << i;
  }
  EXPECT_GT(straight.contacts.size(), 1);
  EXPECT_TRUE(Must(other.soil->Save()) == Must(straight.soil->Save()));
}

}  // namespace
}  // namespace rodasolo::test
