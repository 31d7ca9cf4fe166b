// A grid that is fixed in the world is no fault, and neither is what it does to a standing wheel.
#include "sim/grid_soil.h"
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using check::Topic;
using check::Verdict;

// It takes its wheels' velocities relative to the ground, though its nodes stay where they are.
struct RelativeGridSoil : GridSoil {
  using GridSoil::GridSoil;

  absl::Status QueryWheelContact(const ContactQuery& query, Contacts& contacts) override {
    std::vector<WheelState> wheels(query.wheels.begin(), query.wheels.end());
    for (WheelState& wheel : wheels) {
      if (wheel.ground) wheel.linear_velocity -= wheel.ground->velocity;
    }
    return GridSoil::QueryWheelContact({query.id, query.dt, wheels}, contacts);
  }
};

TEST(FixedGrid, PassesTheProbesWhetherOrNotItReadsTheGroundsVelocity) {
  const std::vector<check::Options> wheels = {
      {},
      {.radius = 0.25, .width = 0.2, .load = 245},
      {.radius = 0.25, .width = 0.2, .load = 181, .gravity = 1.62},
      {.radius = 0.25, .width = 0.4, .load = 1470}};
  for (const double cell : {0.005, 0.02, 0.033, 0.04}) {
    for (check::Options options : wheels) {
      SCOPED_TRACE(testing::Message() << cell << " m, under " << options.load << " N");
      options.max_drive_time = 0;
      GridSoil plain(cell, /*partial_queries=*/true);
      RelativeGridSoil relative(cell);
      for (Soil* soil : std::array<Soil*, 2>{&plain, &relative}) {
        const check::Report report = Must(check::CheckSoil(*soil, options));
        ExpectPasses(report);
        ExpectFinding(report, Topic::kTraction, Verdict::kPass, "opposes");
        ExpectFinding(report, Topic::kSide, Verdict::kPass, "opposes");
      }
    }
  }
}

TEST(FixedGrid, RutsShowThatASoilWithoutRippleIsFixedInTheWorld) {
  GridSoil soil(0.002);
  const check::Report report = Must(check::CheckSoil(soil, {.max_drive_time = 0}));
  ExpectPasses(report);
  ExpectFinding(report, Topic::kVariation, Verdict::kPass, "ripples by");
  ExpectFinding(report, Topic::kFrames, Verdict::kNote, "fixed in the world");
}

TEST(FixedGrid, ALawWithNoMemoryOfPlaceMustSubtractTheGroundsVelocity) {
  for (const bool plastic : {false, true}) {
    for (const double noise : {0.0, 0.3}) {
      FakeSoil soil;
      if (plastic) soil.MakePlastic(SoilMemory::kForwardOnly);
      soil.noise = noise;
      soil.before = [](WheelState& wheel) { wheel.ground->velocity.setZero(); };
      EXPECT_THAT(ExpectOnly(soil.Check(), Topic::kFrames, "to be at rest"),
                  ::testing::HasSubstr("Subtract `ground.velocity`"));
      soil.before = [](WheelState& wheel) {
        wheel.linear_velocity -= std::exchange(wheel.ground->velocity, Vec3::Zero());
      };
      ExpectPasses(soil.Check());
    }
  }
}

// Chrono's SCM does both on a slope: its ray cast jitters, and its shear has no direction at rest.
TEST(FixedGrid, AStandingWheelMayUnloadAndKeepStaticFrictionOnASlope) {
  FakeSoil soil;
  soil.traits.memory = SoilMemory::kForwardOnly;
  soil.after = [](const WheelState& wheel, ContactResult& contact) {
    if (wheel.ground->normal.z() == 1 || !wheel.linear_velocity.isApprox(wheel.ground->velocity))
      return;
    contact.force = (contact.force - 0.4 * contact.force.norm() * Vec3::UnitX()) / 3;
  };
  ExpectPasses(soil.Check());
}

TEST(FixedGrid, JitterOnASlopeMayUnloadItForAsLongAsTheDepthIsHeld) {
  FakeSoil soil;
  soil.traits.memory = SoilMemory::kForwardOnly;
  soil.after = [](const WheelState& wheel, ContactResult& contact) {
    const Ground& ground = *wheel.ground;
    const bool sinks = (wheel.linear_velocity - ground.velocity).dot(ground.normal) < -1e-9;
    if (ground.normal.z() < 1 && !sinks) Scale(0.2, contact);
  };
  ExpectPasses(soil.Check());
}

TEST(FixedGrid, ItsRippleHidesNoFaultOfMemory) {
  struct Misdeclared : GridSoil {
    Misdeclared(double cell, SoilMemory declared, bool set_up_clears)
        : GridSoil(cell), memory(declared), clears(set_up_clears) {}

    absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
      if (clears || setup.epoch == 0) GridSoil::SetUp(setup).IgnoreError();
      return SoilTraits{.memory = memory};
    }

    SoilMemory memory;
    bool clears;
  };
  const check::Options wheel{.radius = 0.25, .width = 0.2, .load = 245};
  for (const double cell : {0.02, 0.04}) {
    Misdeclared stateless(cell, SoilMemory::kStateless, true);
    ExpectOnly(Must(check::CheckSoil(stateless, wheel)), Topic::kRepeats,
               "stateless, but has memory");
    Misdeclared rollback(cell, SoilMemory::kRollback, true);
    ExpectOnly(Must(check::CheckSoil(rollback, wheel)), Topic::kRepeats, "An identical query");
    Misdeclared uncleared(cell, SoilMemory::kForwardOnly, false);
    ExpectOnly(Must(check::CheckSoil(uncleared, wheel)), Topic::kRepeats, "After a fresh set-up");
  }
}

TEST(FixedGrid, AGridThatTakesTheGroundToBeLevelIsStillAFault) {
  struct LevelGrid : GridSoil {
    using GridSoil::GridSoil;

    absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
      SoilSetup level = setup;
      std::get<GroundPlane>(level.surface).normal = Vec3::UnitZ();
      return GridSoil::SetUp(level);
    }
  };
  for (const double cell : {0.02, 0.04}) {
    LevelGrid soil(cell);
    const check::Report report =
        Must(check::CheckSoil(soil, {.radius = 0.25, .width = 0.2, .load = 245}));
    ExpectOnly(report, Topic::kFrames, "On a slope of 25°");
  }
}

}  // namespace
}  // namespace rodasolo::test
