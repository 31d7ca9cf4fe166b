#include "base/error.h"
#include "io/scenario/load.h"
#include "io/scenario/presets.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

using ::testing::ElementsAre;

template <typename Parts>
std::vector<std::string> NamesOf(const Parts& parts) {
  std::vector<std::string> names;
  for (const auto& part : parts) names.push_back(part.name());
  return names;
}

TEST(Scenario, AnEmptyOneIsACartOnLevelRigidGround) {
  const v1::Scenario scenario = Must(LoadScenario({}, kNoLimits)).scenario;
  EXPECT_EQ(scenario.rate(), 60);
  EXPECT_EQ(scenario.gravity(), 9.81);
  EXPECT_TRUE(scenario.terrain().has_plane());
  EXPECT_TRUE(scenario.soil().rigid().has_friction());
  EXPECT_TRUE(scenario.solver().has_tolerance());
  ASSERT_THAT(NamesOf(scenario.rovers()), ElementsAre("cart"));
  const v1::Rover& cart = scenario.rovers(0);
  ASSERT_THAT(NamesOf(cart.wheels()), ElementsAre("fl", "fr", "rl", "rr"));
  EXPECT_THAT(cart.wheels(3).position(), IsAt(-0.3, -0.25, -0.13));
  EXPECT_EQ(cart.wheels(3).suspension().stiffness(), 1000);
  EXPECT_TRUE(cart.has_start());
  EXPECT_FALSE(cart.has_every_wheel());
  EXPECT_EQ(Must(LoadText("")).scenario.DebugString(), scenario.DebugString());
}

TEST(Scenario, LoadingALoadedOneChangesNothing) {
  for (const std::string& preset : RoverPresetNames()) {
    v1::ScenarioSource source;
    *source.mutable_scenario() = Must(LoadText("rovers: [{preset: " + preset + "}]")).scenario;
    const v1::Rover& rover = source.scenario().rovers(0);
    EXPECT_EQ(rover.preset(), rover.wheels().empty() ? kNoPreset : "");
    EXPECT_EQ(Must(LoadScenario(source, kNoLimits)).scenario.DebugString(),
              source.scenario().DebugString());
  }
}

TEST(Scenario, AMessageIsCheckedAsAFileIs) {
  v1::ScenarioSource source;
  source.mutable_scenario()->add_rovers()->mutable_every_wheel()->set_radius(NAN);
  EXPECT_THAT(LoadScenario(source, kNoLimits), FailsWith("rovers[0].every_wheel.radius"));
}

TEST(Scenario, DefaultNamesAvoidThoseThatAreTaken) {
  const v1::Scenario scenario = Must(LoadText(R"(
rovers:
  - preset: leo
  - {name: leo2}
  - {preset: Leo, name: null}
  - wheels: [{position: [0, 0, 0]}, {name: w0, position: [1, 0, 0]}, {position: [2, 0, 0]}]
)"))
                                    .scenario;
  EXPECT_THAT(NamesOf(scenario.rovers()), ElementsAre("leo", "leo2", "leo3", "rover"));
  EXPECT_THAT(NamesOf(scenario.rovers(3).wheels()), ElementsAre("w0_2", "w0", "w2"));
}

TEST(Scenario, MistakesInARoverNameTheLineAndTheField) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"{name: a}, {name: a}", "a.yaml:1: rovers[1].name "},
           {"{wheels: [{name: a}, {name: a}]}", "a.yaml:1: rovers[0].wheels[1].name "},
           {"{links: [{name: a}, {name: a}]}", "a.yaml:1: rovers[0].links[1].name "},
           {"{links: [{mass: 1}]}", "a.yaml:1: rovers[0].links[0] "},
           {"{preset: curiosty}", "a.yaml:1: rovers[0].preset "},
           {"{preset: curiosty}", "curiosity"},
           {"{preset: cart, urdf: a.urdf}", "a.yaml:1: rovers[0] "},
           {"{urdf: ''}", "a.yaml:1: rovers[0].urdf "},
           {"{preset: cart, wheels: [{name: FL, mass: 1}]}", "a.yaml:1: rovers[0].wheels[0].name "},
           {"{preset: leo, links: [{name: rocker_1}]}", "rocker_l"},
           {"{wheels: [{name: fl, mass: 1}]}", "a.yaml:1: rovers[0].wheels[0] "},
           {"{preset: cart, wheels: [{name: rr, position: none}]}",
            "a.yaml:1: rovers[0].wheels[0] "},
           {"{every_wheel: {name: a}}", "a.yaml:1: rovers[0].every_wheel.name "},
           {"{name: " + std::string(1001, 'a') + "}", "a.yaml:1: rovers[0].name "},
       }) {
    EXPECT_THAT(LoadText("rovers: [" + keys + "]"), FailsWith(message)) << keys;
  }
}

TEST(Overrides, AWheelsOwnKeysWinOverEveryWheelWhichWinsOverTheBase) {
  const v1::Rover rover = LoadRover(R"(
    preset: cart, every_wheel: {radius: 0.2, suspension: {frequency: 2}},
    wheels: [{name: spare, position: [0, 0, 0]}, {name: rl, radius: 0.3}])");
  ASSERT_THAT(NamesOf(rover.wheels()), ElementsAre("fl", "fr", "rl", "rr", "spare"));
  EXPECT_EQ(rover.wheels(1).radius(), 0.2);
  EXPECT_EQ(rover.wheels(2).radius(), 0.3);
  EXPECT_EQ(rover.wheels(4).radius(), 0.2);
  EXPECT_EQ(ToYaml(rover.wheels(2).suspension()), "frequency: 2\ndamping: 60\ntravel: 0.08\n");
  EXPECT_THAT(rover.wheels(2).position(), IsAt(-0.3, 0.25, -0.13));
}

TEST(Overrides, VectorsInertiasAndCurvesAreReplacedWhole) {
  const v1::Rover rover = LoadRover(R"(
    preset: buggy, chassis: {center_of_mass: {x: 0.1}}, anti_roll_bars: [{wheels: [rl, rr]}],
    every_wheel: {torque_curve: [[0, 1], [9, 0]], tyre: {along: [[0, 0], [1, 1]]}},
    wheels: [{name: fl, position: [1, 0, 0]}])");
  EXPECT_THAT(rover.chassis().center_of_mass(), IsAt(0.1, 0, 0));
  EXPECT_EQ(rover.chassis().mass(), 420);
  EXPECT_THAT(rover.wheels(0).position(), IsAt(1, 0, 0));
  EXPECT_EQ(rover.wheels(3).torque_curve_size(), 2);
  EXPECT_EQ(rover.wheels(3).tyre().along_size(), 2);
  EXPECT_EQ(rover.wheels(3).tyre().across_deg_size(), 3);
  EXPECT_EQ(rover.anti_roll_bars_size(), 1);
}

TEST(Overrides, NoneRemovesWhatTheBaseHas) {
  for (const std::string none : {"none", "null", "~", ""}) {
    EXPECT_FALSE(LoadRover("every_wheel: {suspension: " + none + "}").wheels(3).has_suspension());
  }
  const v1::Rover leo = LoadRover(R"(
    preset: leo, couplings: [], every_wheel: {max_speed: none},
    wheels: [{name: fl, parent: none}, {name: fr, parent: chassis}])");
  EXPECT_EQ(leo.couplings_size(), 0);
  EXPECT_FALSE(leo.wheels(2).has_max_speed());
  EXPECT_FALSE(leo.wheels(0).has_parent() || leo.wheels(1).has_parent());
  EXPECT_EQ(LoadRover("preset: buggy, differentials: none").differentials_size(), 0);

  const v1::Rover own = LoadRover(R"(
    every_wheel: {suspension: {}},
    wheels: [{position: [0, 0, 0], suspension: none}, {position: [1, 0, 0]}])");
  EXPECT_FALSE(own.wheels(0).has_suspension());
  EXPECT_TRUE(own.wheels(1).has_suspension());
}

TEST(Overrides, ZeroAndFalseAreValuesToo) {
  const v1::Wheel wheel =
      LoadRover("preset: viper, every_wheel: {mass: 0, driven: false, grousers: {height: 0}}")
          .wheels(0);
  EXPECT_EQ(wheel.mass(), 0);
  EXPECT_TRUE(wheel.has_driven() && !wheel.driven());
  EXPECT_EQ(ToYaml(wheel.grousers()), "count: 24\n");

  v1::ScenarioSource source;
  v1::Rover& rover = *source.mutable_scenario()->add_rovers();
  rover.set_preset("viper");
  rover.mutable_every_wheel()->mutable_grousers()->set_count(0);
  EXPECT_EQ(Must(LoadScenario(source, kNoLimits)).scenario.rovers(0).wheels(0).grousers().count(),
            0);
}

TEST(Overrides, LinksAndCouplingsChangeByName) {
  const v1::Rover rover = LoadRover(R"(
    preset: curiosity, links: [{name: mast, position: [1, 0, 1]}, {name: bogie_r, damping: 7}],
    couplings: [{link: rocker_r, offset: 0.1}])");
  ASSERT_THAT(NamesOf(rover.links()),
              ElementsAre("rocker_l", "rocker_r", "bogie_l", "bogie_r", "mast"));
  EXPECT_EQ(rover.links(3).damping(), 7);
  EXPECT_EQ(rover.links(3).parent(), "rocker_r");
  ASSERT_EQ(rover.couplings_size(), 1);
  EXPECT_EQ(ToYaml(rover.couplings(0)),
            "link: rocker_r\nfollows: rocker_l\nratio: -1\noffset: 0.1\n");
}

TEST(SourceMap, LaterErrorsPointAtWhatTheUserWrote) {
  const LoadedScenario loaded = Must(LoadText(R"(rate: 60
rovers:
  - preset: curiosity
    every_wheel:
      suspension: {travel: 0.1}
    wheels:
      - name: rr
        parent: boogie
        suspension:
          preload: 1
)"));
  for (const auto& [path, located] : std::vector<std::pair<std::string, std::string>>{
           {"rovers[0].wheels[5].parent", "a.yaml:8: rovers[0].wheels[0].parent"},
           {"rovers[0].wheels[5].mass", "a.yaml:7: rovers[0].wheels[0].mass"},
           {"rovers[0].wheels[5].suspension.preload",
            "a.yaml:10: rovers[0].wheels[0].suspension.preload"},
           {"rovers[0].wheels[5].suspension.travel",
            "a.yaml:5: rovers[0].every_wheel.suspension.travel"},
           {"rovers[0].wheels[0].mass", "a.yaml:6: rovers[0].wheels[fl].mass"},
           {"rovers[0].links[2]", "a.yaml:3: rovers[0].links[bogie_l]"},
           {"rate", "a.yaml:1: rate"},
       }) {
    EXPECT_EQ(loaded.source.Locate(InvalidField(path, " is bad")).message(), located + " is bad");
  }
  EXPECT_EQ(loaded.source.Locate(Invalid("rate is only a word")).message(),
            "a.yaml: rate is only a word");
  EXPECT_EQ(loaded.source.Locate(absl::NotFoundError("rate")).code(), absl::StatusCode::kNotFound);
  EXPECT_TRUE(loaded.source.Locate(absl::OkStatus()).ok());
}

TEST(Presets, RealRoversHaveTheirPublishedMassAndWheels) {
  struct Facts {
    std::string name;
    double mass, radius, width, wheelbase, track;
  };
  for (const Facts& facts : {Facts{"curiosity", 899, 0.25, 0.4, 1.095 + 1.163, 2.126},
                             Facts{"viper", 447, 0.25, 0.2, 1.284, 1.22},
                             Facts{"leo", 5.495, 0.0625, 0.07, 0.305, 0.358}}) {
    const v1::Rover rover = LoadRover("preset: " + facts.name);
    const v1::Wheel& first = rover.wheels(0);
    const v1::Wheel& last = *rover.wheels().rbegin();
    EXPECT_NEAR(TotalMass(rover), facts.mass, 5e-4) << facts.name;
    EXPECT_EQ(last.radius(), facts.radius) << facts.name;
    EXPECT_EQ(last.width(), facts.width) << facts.name;
    EXPECT_NEAR(first.position().x() - last.position().x(), facts.wheelbase, 5e-4) << facts.name;
    EXPECT_NEAR(first.position().y() - last.position().y(), facts.track, 5e-4) << facts.name;
  }
}

}  // namespace
}  // namespace rodasolo::test
