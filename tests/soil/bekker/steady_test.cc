// Soils that have not been set up: the steady state on fresh ground.
#include "soil/wheels.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

TEST(SteadySoil, GivesTheWongReeceWheelAtAnySpeedInBothDirections) {
  SKIP_WITHOUT_DATA("wheel-tests/wong_reece_dry_sand.csv");
  v1::Soil textbook;
  textbook.mutable_bekker()->set_textbook(true);
  const auto soil = Must(MakeBuiltinSoil(textbook, kNoLimits));
  for (const CsvRow& row : ReadCsv(DataPath("wheel-tests/wong_reece_dry_sand.csv"))) {
    for (const double rim : {0.01, 5.0, -0.3}) {
      const double sign = rim > 0 ? 1 : -1;
      const double load = row.at("load_N");
      const ContactResult contact =
          QueryWheel(*soil, SunkWheel(row.at("sinkage_m"), {rim * (1 - row.at("slip")), rim}));
      EXPECT_NEAR(contact.force.z(), load, 0.001 * load);
      EXPECT_NEAR(sign * contact.force.x(), row.at("drawbar_N"), 0.001 * load);
      EXPECT_NEAR(-sign * contact.torque->y(), row.at("torque_Nm"), 0.001 * row.at("torque_Nm"));
    }
  }
}

TEST(SteadySoil, NeverDoesWorkOnAWheel) {
  for (const char* preset : {"dry_sand", "heavy_clay", "snow", "mars_simulant"}) {
    const auto soil = PresetSoil(preset);
    for (const double sinkage : {0.001, 0.03, 0.3}) {
      for (int i = 0; i < 21 * 21 * 3; ++i) {
        const int side = i / 441;
        const WheelSpeeds speeds{i % 21 - 10.0, i / 21 % 21 - 10.0, 4.0 * side};
        const WheelState wheel = SunkWheel(sinkage, speeds);
        const ContactResult contact = QueryWheel(*soil, wheel);
        ASSERT_LE(
            contact.force.dot(wheel.linear_velocity) + contact.torque->dot(wheel.angular_velocity),
            0)
            << preset << " " << sinkage << " " << speeds.hub << " " << speeds.rim;
      }
    }
  }
}

TEST(SteadySoil, ForcesAlongTheGroundFadeToNothingAtRest) {
  const auto soil = PresetSoil("dry_sand");
  const ContactResult rest = QueryWheel(*soil, SunkWheel(0.02, {}));
  EXPECT_GT(rest.force.z(), 0);
  EXPECT_NEAR(rest.force.head<2>().norm() + rest.torque->norm(), 0, 1e-9);
  for (const WheelSpeeds& speeds : {WheelSpeeds{1e-8, 0, 0}, {0, -1e-8, 0}, {0, 0, 1e-8}}) {
    EXPECT_LT((QueryWheel(*soil, SunkWheel(0.02, speeds)).force - rest.force).norm(), 0.1);
  }
}

TEST(SteadySoil, AWheelInTheAirHasNoForceAndANegativeSinkage) {
  const ContactResult contact = QueryWheel(*PresetSoil("lunar"), SunkWheel(-0.01, {1, 2, 0}));
  EXPECT_TRUE(contact.force.isZero(0));
  EXPECT_EQ(contact.in_contact, false);
  EXPECT_NEAR(*contact.sinkage, -0.01, 1e-12);
}

TEST(SteadySoil, AWheelTooNarrowForItsModuliIsRefused) {
  WheelState wheel = SunkWheel(0.01, {});
  wheel.width = 0.04;
  EXPECT_THAT([&] { QueryWheel(*PresetSoil("grc3_scm"), wheel); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("kphi")));
}

TEST(SteadySoil, TwoPatchesOfOnePlaneAreOneFootprint) {
  const auto soil = PresetSoil("dry_sand");
  WheelState wheel = SunkWheel(0.02, {1, 1.2, 0.1});
  const ContactResult once = QueryWheel(*soil, wheel);
  wheel.ground->point.y() = -0.1;
  wheel.more_ground = {{.point = {0, 0.1, 0}, .gap = -0.02}};
  EXPECT_EQ(QueryWheel(*soil, wheel).force, once.force);
}

TEST(SteadySoil, BulldozingIsRankinesThrustOverTheBuriedSide) {
  v1::Soil soil;
  soil.mutable_bekker()->set_bulldozing(0);
  const WheelState wheel = SunkWheel(0.02, {0, 0, -1});
  const double thrust = QueryWheel(*PresetSoil("dry_sand"), wheel).force.y() -
                        QueryWheel(*Must(MakeBuiltinSoil(soil, kNoLimits)), wheel).force.y();
  const double passive = Square(std::tan(Radians(45 + 28.0 / 2)));
  double expected = 0;
  for (int mm = -250; mm < 250; ++mm) {
    const double depth = std::max(0.0, std::sqrt(Square(0.25) - Square(mm / 1e3)) - 0.23);
    expected +=
        (1600 * 9.81 * passive * Square(depth) / 2 + 2 * 1040 * std::sqrt(passive) * depth) / 1e3;
  }
  EXPECT_NEAR(thrust, expected, 0.02 * expected);
}

TEST(SteadySoil, TheWheelsSideRubsOnTheSoilThatItBulldozes) {
  v1::Soil soil;
  soil.mutable_bekker()->set_bulldozing(0);
  for (const double hub : {0.6, -0.6}) {
    const WheelState wheel = SunkWheel(0.02, {hub, hub, -0.8});
    const Vec3 wedge = QueryWheel(*PresetSoil("dry_sand"), wheel).force -
                       QueryWheel(*Must(MakeBuiltinSoil(soil, kNoLimits)), wheel).force;
    EXPECT_GT(wedge.y(), 1);
    EXPECT_NEAR(wedge.x(), -hub * 0.5 * wedge.y(), 1e-9);
  }
}

TEST(RigidSoil, GivesEachGroundBackWithItsFriction) {
  v1::Soil rigid;
  rigid.mutable_rigid()->set_friction(0.3);
  WheelState wheel = SunkWheel(0, {});
  wheel.more_ground = {{.gap = 0.01, .friction = 0.9}};
  std::vector<ContactResult> contacts;
  Must(Must(MakeBuiltinSoil(rigid, kNoLimits))
           ->QueryWheelContact({.wheels = {&wheel, 1}}, contacts));
  ASSERT_EQ(contacts.size(), 2);
  EXPECT_EQ(contacts[0].rigid->friction, 0.3);
  EXPECT_EQ(contacts[1].rigid->friction, 0.9);
  EXPECT_EQ(contacts[1].rigid->gap, 0.01);
}

}  // namespace
}  // namespace rodasolo::test
