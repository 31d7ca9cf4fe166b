// A compliant wheel, whose hub is held at a set drop.
#include "soil/wheels.h"

namespace rodasolo::test {
namespace {

WheelState SunkTyre(double drop, double stiffness) {
  WheelState wheel = SunkWheel(drop, {0.6, 0.75});
  wheel.radial_stiffness = stiffness;
  return wheel;
}

TEST(TyreOnSoil, ItBearsWhatARigidWheelOfTheSubstituteCircleDoes) {
  for (const char* preset : {"dry_sand", "sandy_loam", "snow"}) {
    v1::Soil textbook;
    textbook.mutable_bekker()->set_preset(preset);
    textbook.mutable_bekker()->set_textbook(true);
    const auto soil = Must(MakeBuiltinSoil(textbook, kNoLimits));
    for (const double stiffness : {5e3, 5e4, 5e5}) {
      const ContactResult tyre = QueryWheel(*soil, SunkTyre(0.04, stiffness));
      const double load = tyre.force.z();
      const double deflection = 0.04 - *tyre.sinkage;
      EXPECT_NEAR(stiffness * deflection, load, 1e-6 * load);

      // The circle's half chord at the surface reaches from the entry to the flat patch's rear.
      WheelState rigid = SunkWheel(*tyre.sinkage, {0.6, 0.75});
      const double radius = 0.25 * Square(std::sqrt(0.04) + std::sqrt(deflection)) / *tyre.sinkage;
      rigid.position.z() += radius - rigid.radius;
      rigid.angular_velocity.y() = 0.75 / radius;
      rigid.radius = radius;
      EXPECT_LT((QueryWheel(*soil, rigid).force - tyre.force).norm(), 1e-6 * load) << preset;
    }
  }
}

TEST(TyreOnSoil, ItTendsToTheRigidWheelAsItStiffens) {
  const auto soil = PresetSoil("dry_sand");
  const Vec3 rigid = QueryWheel(*soil, SunkWheel(0.03, {0.6, 0.75})).force;
  double last = kInfinity;
  for (const double stiffness : {1e7, 1e8, 1e10, 1e12}) {
    const double error = (QueryWheel(*soil, SunkTyre(0.03, stiffness)).force - rigid).norm();
    EXPECT_LT(error, last / 2);
    last = error;
  }
  EXPECT_LT(last, 1e-3 * rigid.z());
}

TEST(TyreOnSoil, AFirstPassReachesTheSteadyAnswer) {
  constexpr double kStep = 1.0 / 60;
  for (const double stiffness : {5e3, 1e5}) {
    const ContactResult steady = QueryWheel(*PresetSoil("dry_sand"), SunkTyre(0.04, stiffness));
    const auto soil = PresetSoil("dry_sand");
    EXPECT_TRUE(Must(soil->SetUp({.dt = kStep})).flattens_tyres);
    // It is lowered from the surface, so it does not start in equilibrium.
    WheelState wheel = SunkTyre(0, stiffness);
    ContactResult contact;
    for (QueryId id; id.step < 240; ++id.step) {
      wheel.linear_velocity.z() = id.step < 20 ? -0.04 / (20 * kStep) : 0;
      wheel.position += kStep * wheel.linear_velocity;
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      contact = QueryWheel(*soil, wheel, id);
      wheel.applied = {contact.force, *contact.torque};
    }
    EXPECT_LT((contact.force - steady.force).norm(), 0.002 * steady.force.z());
    EXPECT_NEAR(*contact.sinkage, *steady.sinkage, 0.002 * *steady.sinkage);
  }
}

}  // namespace
}  // namespace rodasolo::test
