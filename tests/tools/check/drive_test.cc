// The drive against the explicit reference, and the advice that it gives.
#include "sim/grid_soil.h"
#include "soil/prototype.h"
#include "soil/rigid.h"
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using check::Topic;
using check::Verdict;
using ::testing::HasSubstr;

struct DrivenSoil : FakeSoil {
  DrivenSoil() { drives = true; }

  // It bears a third more in a query of 1/60 s than in a very short one, whatever the coupling
  // does.
  void MakeStepDependent() {
    after_all = [](const ContactQuery& query, Contacts& contacts) {
      for (ContactResult& contact : contacts) Scale(1 + query.dt / 0.05, contact);
    };
  }

  // A clock on which each query takes a millisecond.
  std::function<double()> QueryClock() {
    return [this] { return 0.001 * queries; };
  }
};

std::string ExpectDrivePasses(const check::Report& report) {
  ExpectPasses(report);
  return ExpectFinding(report, Topic::kDrive, Verdict::kPass, "The reference is").text;
}

TEST(Drive, ReportsTheSteadyStateOfASpringWithRollingResistance) {
  DrivenSoil soil;
  const std::string text = ExpectDrivePasses(soil.Check());
  EXPECT_THAT(text, HasSubstr("a 12 kg rover"));
  EXPECT_THAT(text, HasSubstr("`coupling: explicit` at 1 kHz"));
  EXPECT_LT(NumberAfter(text, "At 60 Hz, with "), 2);
  const double mean_sinkage =
      (NumberAfter(text, "sinks ") + NumberAfter(text, "in front and ")) / 2;
  EXPECT_NEAR(mean_sinkage, 1000 * 29.43 / 5000, 0.02);
  EXPECT_NEAR(NumberAfter(text, "needs "), 0.1 * 29.43 * 0.1, 0.003);
  // The traction 0.6·u / hypot(u, 0.05) equals the resistance 0.1 at a sliding speed of u.
  const double sliding = 0.05 / std::sqrt(35);
  EXPECT_NEAR(NumberAfter(text, "covers "), 1000 * (1.97 * 0.1 - sliding), 1);
  EXPECT_LT(soil.queries, 4300);
}

TEST(Drive, NoLandingLeavesItsDepthInAPlasticSoil) {
  // Let go at the surface, the rover would overshoot to twice its static sinkage, and stay there.
  DrivenSoil soil;
  soil.traits.memory = SoilMemory::kForwardOnly;
  soil.unloading = 10;
  soil.damping = soil.resistance = 0;
  const std::string text = ExpectDrivePasses(soil.Check({.substeps = 16}));
  EXPECT_LT(NumberAfter(text, "sinks "), 1.1 * 1000 * 29.43 / 5000);
}

TEST(Drive, AMissIsClearedByTheMaxDtOrTheSubstepsThatItAdvises) {
  DrivenSoil soil;
  soil.MakeStepDependent();
  const std::string fix = ExpectOnly(soil.Check(), Topic::kDrive, "is not accurate");
  const int substeps = static_cast<int>(NumberAfter(fix, "--substeps "));
  EXPECT_EQ(NumberAfter(fix, "solver: {substeps: "), substeps);
  ExpectDrivePasses(soil.Check({.substeps = substeps}));
  // It advises no more than a factor of two over what is needed.
  ExpectOnly(soil.Check({.substeps = substeps / 4}), Topic::kDrive, "is not accurate");

  soil.traits.max_dt = NumberAfter(fix, "`max_dt` of ");
  EXPECT_EQ(std::ceil(1 / (60 * *soil.traits.max_dt)), substeps);
  ExpectDrivePasses(soil.Check());
}

TEST(Drive, AMaxDtThatIsTooLongIsAdvisedDown) {
  DrivenSoil soil;
  soil.MakeStepDependent();
  soil.traits.max_dt = 0.006;
  const std::string fix = ExpectOnly(soil.Check(), Topic::kDrive, "is not accurate");
  soil.traits.max_dt = NumberAfter(fix, "`max_dt` of ");
  ExpectDrivePasses(soil.Check());
}

TEST(Drive, OnAGridItPassesWithTheDefaults) {
  for (const double cell : {0.02, 0.04}) {
    GridSoil soil(cell);
    ExpectDrivePasses(Must(check::CheckSoil(soil, {.radius = 0.25, .width = 0.2, .load = 245})));
  }
}

TEST(Drive, WithThirtyPercentOfRippleOrNoiseItPassesWithTheDefaults) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    FakeSoil rippled;
    rippled.MakeRippled(0.3, 0.011 + 0.01 * seed);
    ExpectDrivePasses(Must(check::CheckSoil(rippled, {})));
    FakeSoil noisy;
    noisy.noise = 0.3;
    noisy.random.seed(seed);
    ExpectDrivePasses(Must(check::CheckSoil(noisy, {})));
  }
}

TEST(Drive, TheReferenceIsFinerWhereOneKilohertzIsUnstable) {
  // Explicit steps of a damper diverge once damping × step > 2 × mass, here above 0.4 ms.
  DrivenSoil soil;
  soil.stiffness = 1e6;
  soil.damping = 15000;
  EXPECT_THAT(ExpectDrivePasses(soil.Check({.substeps = 16})),
              ::testing::ContainsRegex("at [248] kHz"));
}

TEST(Drive, HavingNoReferenceIsNoFault) {
  const std::vector<std::pair<Case, const char*>> cases = {
      {{"viscous", [](FakeSoil& s) { s.damping = 1e7; }},
       "unstable or has not converged at 16 kHz"},
      {{"stiff", [](FakeSoil& s) { s.stiffness = 1e9; }}, "too stiff"},
      {{"tiny steps", [](FakeSoil& s) { s.traits.max_dt = 1e-5; }}, "`max_dt` is shorter"}};
  for (const auto& [each, words] : cases) {
    DrivenSoil soil;
    each.make(soil);
    const check::Report report = soil.Check();
    ExpectPasses(report);
    ExpectFinding(report, Topic::kDrive, Verdict::kNote, words);
  }
}

TEST(Drive, AMissThatNoSubstepsClearIsANote) {
  // It is softer whenever the set-up's step is long, however that step is split.
  struct ByRate : DrivenSoil {
    absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
      stiffness = setup.dt > 0.01 ? 4000 : 5000;
      return DrivenSoil::SetUp(setup);
    }
  } soil;
  const check::Report report = soil.Check();
  ExpectPasses(report);
  ExpectFinding(report, Topic::kDrive, Verdict::kNote, "the step is not the cause");
}

TEST(Drive, ASlowSolverIsHeldToTheTimeLimitAndRaisingItClearsTheFinding) {
  DrivenSoil soil;
  const auto check_within = [&](double seconds) {
    soil.queries = 0;
    return soil.Check({.max_drive_time = seconds, .clock = soil.QueryClock()});
  };
  const check::Finding note =
      ExpectFinding(check_within(1), Topic::kDrive, Verdict::kNote, "was not run");
  EXPECT_THAT(note.fix, HasSubstr("Raise --max-drive-time"));
  EXPECT_LT(soil.queries, 400);
  ExpectDrivePasses(check_within(1.1 * NumberAfter(note.text, "it could take ")));

  // The two references take 3.3 s and 6.6 s, and the search for advice about 6 s more.
  soil.MakeStepDependent();
  ExpectFinding(check_within(6), Topic::kDrive, Verdict::kNote, "No reference was confirmed");
  EXPECT_THAT(ExpectOnly(check_within(12), Topic::kDrive, "is not accurate"),
              HasSubstr("Raise --max-drive-time"));
  EXPECT_LT(soil.queries, 12400);
  EXPECT_THAT(ExpectOnly(check_within(60), Topic::kDrive, "is not accurate"),
              HasSubstr("Declare a `max_dt` of"));
}

TEST(Drive, ItPassesAndMissesOnEveryKindOfSolver) {
  const std::vector<Case> cases = {
      {"forward-only", [](FakeSoil& s) { s.traits.memory = SoilMemory::kForwardOnly; }},
      {"no set-up", [](FakeSoil& s) { s.has_set_up = false; }},
      {"patchy, no set-up",
       [](FakeSoil& s) {
         s.has_set_up = false;
         s.after = [](const WheelState& wheel, ContactResult& contact) {
           Scale(1 + 0.02 * std::sin(wheel.position.x()), contact);
         };
       }},
      {"finds the set-up's ground", [](FakeSoil& s) { s.traits.owns_geometry = true; }},
      {"its own slope",
       [](FakeSoil& s) {
         s.traits.owns_geometry = true;
         s.own_ground = GroundPlane{{3, -2, 0.6}, Vec3(0.2, -0.1, 1).normalized()};
       }},
      {"too soft for the load", [](FakeSoil& s) { s.stiffness = 500, s.damping = 20; }},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.name);
    const check::Options options{.place = {3, -2, 1}};
    DrivenSoil soil;
    each.make(soil);
    ExpectDrivePasses(soil.Check(options));
    DrivenSoil missing;
    each.make(missing);
    missing.MakeStepDependent();
    ExpectOnly(missing.Check(options), Topic::kDrive, "is not accurate");
  }
}

TEST(Drive, AWheelOfUpToFifteenCentimetresStaysInASmallBin) {
  const Vec3 place(20, -5, 2);
  DrivenSoil soil;
  double furthest = 0;
  soil.before = [&](const WheelState& wheel) {
    furthest = std::max(furthest, (wheel.position - place).head<2>().cwiseAbs().maxCoeff());
  };
  ExpectDrivePasses(soil.Check({.radius = 0.15, .width = 0.15, .place = place}));
  EXPECT_LT(furthest, 0.7);
}

TEST(Drive, UnevenGroundOfItsOwnIsANoteThatAFlatPlaceClears) {
  DrivenSoil soil;
  soil.traits.owns_geometry = true;
  soil.before = [](WheelState& wheel) {
    if (wheel.position.x() > 5 || wheel.position.y() < 0) return;
    wheel.ground->gap -= 0.05;
    wheel.ground->point += 0.05 * wheel.ground->normal;
  };
  EXPECT_THAT(ExpectFinding(soil.Check(), Topic::kDrive, Verdict::kNote, "uneven").fix,
              HasSubstr("--at"));
  ExpectDrivePasses(soil.Check({.place = {10, 0, 0}}));
}

TEST(Drive, NoneIsRunWhereTheCouplingHasNoPart) {
  ExpectFinding(Must(check::CheckSoil(*MakeRigidSoil(0.8), {})), Topic::kDrive, Verdict::kPass,
                "solved as constraints");
  ExpectFinding(Must(check::CheckSoil(*MakePrototypeSoil({0.5, 80, 8, 1.2, 25, std::nullopt}), {})),
                Topic::kDrive, Verdict::kPass, "holds the suspension");
  DrivenSoil frictionless;
  frictionless.friction = 0;
  ExpectFinding(frictionless.Check(), Topic::kDrive, Verdict::kPass, "no traction");
}

TEST(Drive, AnAnswerThatWouldStopASimulationIsAFault) {
  DrivenSoil soil;
  // No probe lasts for a hundred steps.
  soil.after_all = [](const ContactQuery& query, Contacts& contacts) {
    if (query.id.step == 100) contacts[0].force.x() = std::nan("");
  };
  ExpectOnly(soil.Check(), Topic::kDrive, "a NaN force");
  soil.after_all = [](auto&, auto&) {};
  ExpectDrivePasses(soil.Check());
}

TEST(Drive, ItEndsOnAStop) {
  DrivenSoil soil;
  std::stop_source stop;
  soil.after_all = [&](auto&, auto&) {
    if (soil.queries == 2000) stop.request_stop();
  };
  EXPECT_THAT(check::CheckSoil(soil, {.stop = stop.get_token()}), FailsWith("interrupted"));
  EXPECT_EQ(soil.queries, 2000);
}

}  // namespace
}  // namespace rodasolo::test
