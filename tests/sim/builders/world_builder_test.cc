// Shared models, and the field that each error in a rover's description names.
#include "sim/builders/world_builder.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "sim/commands/command_schedule.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

// The stages of Simulation::Create, before it turns an error's field path into a line number.
absl::Status BuildStages(const std::string& yaml) {
  LoadedScenario loaded = Must(LoadYaml(yaml));
  RODASOLO_ASSIGN_OR_RETURN(const auto world, BuildWorld(loaded, kNoLimits));
  RODASOLO_RETURN_IF_ERROR(
      CommandSchedule::Build(loaded.scenario, world->rovers(), loaded.warnings).status());
  return PlaceRovers(loaded, kNoLimits, *world);
}

TEST(WorldBuilder, RoversThatDifferOnlyInNameStartAndCommandsShareOneModel) {
  TestRun run(R"(
rovers:
  - {preset: cart, name: a}
  - {preset: cart, name: heavy, start: {y: 2}, chassis: {mass: 50}}
  - {preset: cart, name: b, start: {y: 4, heading_deg: 90}, commands: [{speed: 1}]}
  - {preset: cart, name: wide, start: {y: 6}, wheels: [{name: rr, width: 0.2}]}
)");
  const Scene scene = run.simulation().MakeScene();
  const auto& models = scene.rovers();
  EXPECT_EQ(models[0].get(), models[2].get());
  EXPECT_NE(models[0].get(), models[1].get());
  EXPECT_NE(models[0].get(), models[3].get());
  EXPECT_NE(models[1].get(), models[3].get());
  EXPECT_THAT(scene.names(), testing::ElementsAre("a", "heavy", "b", "wide"));
}

TEST(WorldBuilder, AnErrorCarriesThePathOfTheFieldAtFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"links: [{name: a, parent: b}]", "links[0].parent"},
      {"links: [{name: a, lower: 1, upper: 0}]", "links[0].lower"},
      {"links: [{name: a, axis: [0, 0, 0]}]", "links[0].axis"},
      {"links: [{name: a}], couplings: [{link: a, follows: a}]", "couplings[0].follows"},
      {"chassis: {inertia: [1, 0, 1]}", "chassis.inertia"},
      {"differentials: [{wheels: [fl, xx]}]", "differentials[0].wheels[1]"},
      {"differentials: [{wheels: [fl, fl]}]", "differentials[0].wheels[1]"},
      {"anti_roll_bars: [{wheels: [fl]}]", "anti_roll_bars[0].wheels"},
      {"drive: ackermann", "drive"},
      {"every_wheel: {torque_curve: [[2, 1], [1, 0]]}", "wheels[0].torque_curve[1]"},
      {"commands: [{torque: 1, speed: 1}]", "commands[0]"},
      {"commands: [{time: 2}, {time: 1}]", "commands[1].time"},
      {"commands: [{side_speed: 1}]", "commands[0].side_speed"},
      {"commands: [{wheels: [{name: fl, steer_angle: 1}]}]", "commands[0].wheels[0].steer_angle"}};
  for (const auto& [rover, field] : cases) {
    const absl::Status status = BuildStages(Cart("", rover));
    EXPECT_THAT(status, FailsAtField("rovers[0]." + field)) << rover;
    EXPECT_THAT(status, HasCode(absl::StatusCode::kInvalidArgument)) << rover;
  }
}

TEST(WorldBuilder, AStartOffTheTerrainOrInAWallIsRefused) {
  EXPECT_THAT(BuildStages(Cart("terrain: {generated: {size: 4}}", "start: {x: 50}")),
              FailsAtField("rovers[0].start"));
  EXPECT_THAT(BuildStages(Cart("terrain: {bodies: [{box: [1, 4, 2], position: [0.79, 0, 1]}]}")),
              FailsAtField("rovers[0].start"));
}

TEST(WorldBuilder, AnUnknownNameIsReportedWithItsFileItsLineAndTheValidNames) {
  const auto result = Create("rovers:\n  - preset: cart\n    differentials: [{wheels: [fl, xx]}]");
  EXPECT_THAT(result.status(), FailsWith("test.yaml:3: rovers[0].differentials[0].wheels[1]"));
  EXPECT_THAT(result.status(), FailsWith("fl, fr, rl, rr"));
}

}  // namespace
}  // namespace rodasolo::test
