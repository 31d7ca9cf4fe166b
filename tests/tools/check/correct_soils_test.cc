// No false alarms.
#include "soil/bekker/presets.h"
#include "soil/bekker/soil.h"
#include "soil/prototype.h"
#include "soil/rigid.h"
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using ::testing::HasSubstr;

TEST(CheckSoil, PassesRigidGroundOfAnyFriction) {
  for (const double friction : {0.0, 0.8, 100.0}) {
    ExpectPasses(Must(check::CheckSoil(*MakeRigidSoil(friction), {})));
  }
}

TEST(CheckSoil, PassesEveryBekkerPresetUnderWheelsFromLeosToCuriositys) {
  const std::vector<check::Options> wheels = {
      {},
      {.radius = 0.0625, .width = 0.07, .load = 13.5},
      {.radius = 0.25, .width = 0.2, .load = 181, .gravity = 1.62},
      {.radius = 0.25, .width = 0.4, .load = 1470}};
  for (const BekkerPreset& preset : BekkerPresets()) {
    for (const check::Options& wheel : wheels) {
      SCOPED_TRACE(std::string(preset.name));
      ExpectPasses(Must(check::CheckSoil(*MakeBekkerSoil({.soils = {preset.parameters}}), wheel)));
    }
  }
}

TEST(CheckSoil, PassesThePrototypeWhoseLawHoldsTheSuspension) {
  const check::Report report =
      Must(check::CheckSoil(*MakePrototypeSoil({0.5, 80, 8, 1.2, 25, std::nullopt}), {}));
  ExpectPasses(report);
  EXPECT_THAT(report.ToText(), HasSubstr("It follows the throttle"));
}

TEST(CheckSoil, FindsTheSinkageOfASpringOfAnyStiffness) {
  for (const double stiffness : {1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}) {
    FakeSoil soil;
    soil.stiffness = stiffness;
    const check::Report report = soil.Check();
    ExpectPasses(report);
    EXPECT_THAT(report.ToText(), HasSubstr("29.4 N at " + check::Metres(29.43 / stiffness)));
  }
}

TEST(CheckSoil, PassesCorrectSoilsOfEveryKind) {
  const std::vector<Case> cases = {
      {"elastic", [](FakeSoil& s) { s.damping = 0; }},
      {"very viscous", [](FakeSoil& s) { s.damping = 1e5; }},
      {"hardening", [](FakeSoil& s) { s.exponent = 3, s.stiffness = 1e8; }},
      {"softening", [](FakeSoil& s) { s.exponent = 0.2, s.stiffness = 100; }},
      {"too soft for the load", [](FakeSoil& s) { s.stiffness = 100; }},
      {"more drag than grip", [](FakeSoil& s) { s.friction = 0.1, s.resistance = 0.8; }},
      {"least",
       [](FakeSoil& s) {
         s.has_set_up = false;
         s.friction = s.resistance = s.damping = 0;
         s.after = [](auto&, ContactResult& contact) { contact.torque.reset(); };
       }},
      {"plastic, rollback",
       [](FakeSoil& s) { s.MakePlastic(SoilMemory::kRollback), s.saves = true; }},
      {"plastic, forward-only",
       [](FakeSoil& s) { s.MakePlastic(SoilMemory::kForwardOnly), s.saves = true; }},
      {"plastic, no set-up",
       [](FakeSoil& s) { s.MakePlastic(SoilMemory::kForwardOnly), s.has_set_up = false; }},
      {"short steps",
       [](FakeSoil& s) { s.MakePlastic(SoilMemory::kRollback), s.traits.max_dt = 0.005; }},
      {"tiny steps",
       [](FakeSoil& s) { s.MakePlastic(SoilMemory::kForwardOnly), s.traits.max_dt = 1e-5; }},
      {"patchy, no set-up",
       [](FakeSoil& s) {
         s.has_set_up = false;
         s.after = [](const WheelState& wheel, ContactResult& contact) {
           Scale(1 + 0.05 * std::sin(wheel.position.x()), contact);
         };
       }},
      {"two contacts, in reverse order",
       [](FakeSoil& s) {
         s.after_all = [](const ContactQuery& query, Contacts& contacts) {
           Contacts edges;
           for (const ContactResult& whole : contacts) {
             const WheelState& wheel =
                 *std::ranges::find(query.wheels, whole.wheel_id, &WheelState::id);
             for (const double edge : {-0.5, 0.5}) {
               edges.push_back({.wheel_id = wheel.id,
                                .force = whole.force / 2,
                                .point = wheel.ground->point + edge * wheel.width * wheel.Axle()});
             }
           }
           contacts.assign(edges.rbegin(), edges.rend());
         };
       }},
      {"a coarse bed of springs",
       [](FakeSoil& s) {
         s.friction = s.resistance = 0;
         s.after = [](const WheelState& wheel, ContactResult& contact) {
           constexpr double kCell = 0.02;
           const ContactFrame frame = FrameOf(wheel.Axle(), wheel.ground->normal);
           const double r = wheel.radius;
           contact.force.setZero();
           for (int i = -4; i <= 4; ++i) {
             const double ahead =
                 i * kCell - std::remainder(wheel.position.dot(frame.heading), kCell);
             const double below = std::sqrt(r * r - ahead * ahead);
             const double depth = std::max(0.0, below - r - wheel.ground->gap);
             contact.force += 1600 * depth * (frame.normal - ahead / below * frame.heading);
           }
         };
       }},
      {"finds the set-up's ground", [](FakeSoil& s) { s.traits.owns_geometry = true; }},
      {"its own level ground",
       [](FakeSoil& s) { s.traits.owns_geometry = true, s.own_ground = GroundPlane{}; }},
      {"its own slope",
       [](FakeSoil& s) {
         s.traits.owns_geometry = true;
         s.own_ground = GroundPlane{{0, 0, -0.4}, Vec3(0.2, -0.1, 1).normalized()};
       }},
      {"true slopes",
       [](FakeSoil& s) {
         s.after = [](auto&, ContactResult& contact) {
           contact.response.normal = {5000, 100};
           contact.response.side.damping = 0.6 * contact.force.norm() / 0.05;
         };
       }},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.name);
    FakeSoil soil;
    each.make(soil);
    ExpectPasses(soil.Check());
  }
}

TEST(CheckSoil, PassesRandomCorrectSoilsUnderRandomWheels) {
  std::mt19937 random(5);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution(0.0, 1.0)(random));
  };
  for (int i = 0; i < 200; ++i) {
    SCOPED_TRACE(i);
    const check::Options wheel{.radius = between(0.03, 1),
                               .width = between(0.02, 0.5),
                               .load = between(2, 5000),
                               .place = Vec3(between(1, 1000), -between(1, 1000), between(1, 100))};
    FakeSoil soil;
    soil.exponent = between(0.3, 2);
    const double sinkage = between(1e-6, 0.25) * wheel.radius;
    soil.stiffness = wheel.load / std::pow(sinkage, soil.exponent);
    soil.damping = between(1e-4, 0.3) * wheel.load / sinkage;
    soil.friction = between(0.02, 2);
    soil.resistance = between(0.001, 0.5);
    if (i % 4 != 0) soil.MakePlastic(i % 4 == 1 ? SoilMemory::kRollback : SoilMemory::kForwardOnly);
    soil.has_set_up = i % 4 != 3;
    soil.saves = i % 4 == 1;
    ExpectPasses(soil.Check(wheel));
  }
}

TEST(CheckSoil, AsksLittleOfASlowSolver) {
  FakeSoil soil;
  soil.MakePlastic(SoilMemory::kForwardOnly);
  ExpectPasses(soil.Check());
  EXPECT_LE(soil.set_ups, 9);
  EXPECT_LE(soil.queries, 280);
}

TEST(CheckSoil, SaysWhatAFrictionlessSoilCannotDo) {
  FakeSoil soil;
  soil.friction = 0;
  const check::Report report = soil.Check();
  ExpectPasses(report);
  EXPECT_THAT(report.ToText(), HasSubstr("neither drive nor brake"));
}

TEST(CheckSoil, EndsOnAStop) {
  FakeSoil soil;
  std::stop_source stop;
  soil.after_all = [&](auto&, auto&) {
    if (soil.queries == 50) stop.request_stop();
  };
  EXPECT_THAT(check::CheckSoil(soil, {.stop = stop.get_token()}), FailsWith("interrupted"));
  EXPECT_EQ(soil.queries, 50);
}

}  // namespace
}  // namespace rodasolo::test
