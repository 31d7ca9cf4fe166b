// Rovers with belts and blades, and loose bodies, coupled to the hybrid soil at 60 Hz.
#include "io/snapshot/snapshot.h"
#include "soil/sph/scenes.h"

namespace rodasolo::test {
namespace {

std::unique_ptr<Simulation> OnCoarseSand(const std::string& keys) {
  v1::ScenarioSource source;
  source.set_text(absl::StrCat("{soil: {hybrid: {spacing: 0.04, ", kLoose, "}}, ", keys, "}"));
  return Must(Simulation::Create(Must(LoadScenario(source, kNoLimits)), MakeBuiltinSoil, "test",
                                 kNoLimits));
}

v1::SimulationState StateAfter(Simulation& simulation, double seconds) {
  for (int i = 0; i < std::lround(60 * seconds); ++i) Must(simulation.Step());
  v1::SimulationState state;
  simulation.ReadState(&state);
  return state;
}

TEST(HybridDriving, TracksSlipUnderFivePercentOnLevelSand) {
  const auto simulation =
      OnCoarseSand("rovers: [{preset: tracked, commands: [{brake: 1}, {time: 0.4, speed: 0.5}]}]");
  const double from = StateAfter(*simulation, 1).rovers(0).chassis().position().x();
  const double to = StateAfter(*simulation, 1).rovers(0).chassis().position().x();
  EXPECT_NEAR((to - from) / 0.5, 1, 0.05);
}

TEST(HybridDriving, ABladeHeapsWhatItCutsAndASnapshotResumesIt) {
  const auto simulation = OnCoarseSand(R"(rovers: [{
    chassis: {mass: 200, size: [1.2, 0.8, 0.3],
              colliders: [{box: [0.01, 0.4, 0.3], position: [1.1, 0, -0.31]}]},
    every_wheel: {radius: 0.25, width: 0.2, max_torque: 300, suspension: none},
    wheels: [{position: [0.6, 0.6, -0.2]}, {position: [0.6, -0.6, -0.2]},
             {position: [-0.6, 0.6, -0.2]}, {position: [-0.6, -0.6, -0.2]}],
    commands: [{speed: 0.4}]}])");
  StateAfter(*simulation, 1.8);
  const auto resumed = Must(
      Simulation::Resume(Must(simulation->TakeSnapshot()), MakeBuiltinSoil, "resumed", kNoLimits));
  StateAfter(*resumed, 0.2);
  const v1::RoverState rover = StateAfter(*simulation, 0.2).rovers(0);
  EXPECT_EQ(resumed->StateHash(), simulation->StateHash());
  EXPECT_GT(rover.chassis().position().x(), 0.2);
  const Volumes volumes = VolumesOf(Must(simulation->ReadDeformation(0)));
  EXPECT_NEAR(volumes.heaped / volumes.dug, 1, 0.01);
  // More than a centimetre deep, over the blade's width and travel.
  EXPECT_GT(volumes.heaped - volumes.heaped_behind, 0.01 * 0.4 * rover.chassis().position().x());
}

TEST(HybridDriving, ADroppedBallMakesACraterAndThenSleepsWithNoParticles) {
  const auto simulation = OnCoarseSand(
      "terrain: {bodies: [{sphere: 0.12, position: [3, 0, 0.5], mass: 12}]}, "
      "rovers: [{preset: cart}]");
  StateAfter(*simulation, 0.5);
  const size_t landed = Must(simulation->ReadDeformation(0)).particles.size();
  const v1::LooseBodyState ball = StateAfter(*simulation, 2.5).bodies(0);
  EXPECT_TRUE(ball.asleep());
  EXPECT_NEAR(ball.motion().position().z(), 0.05, 0.05);
  EXPECT_EQ(Must(simulation->ReadDeformation(0)).particles.size(), landed - 1);
}

}  // namespace
}  // namespace rodasolo::test
