// Rovers that should be still on the hybrid soil: braked on a slope, tiny, or stuck.
#include <cstdio>

#include "absl/strings/str_format.h"
#include "io/builtin_soils/soils.h"
#include "io/wire/geometry.h"
#include "sim/simulation.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

// The first rover's state at the start and after each step.
std::vector<v1::RoverState> RoverHistory(const std::string& scenario, double seconds) {
  v1::ScenarioSource source;
  source.set_text(scenario);
  const auto simulation = Must(Simulation::Create(Must(LoadScenario(source, kNoLimits)),
                                                  MakeBuiltinSoil, "test", kNoLimits));
  std::vector<v1::RoverState> history;
  while (true) {
    v1::SimulationState state;
    simulation->ReadState(&state);
    history.push_back(state.rovers(0));
    if (std::ssize(history) > std::lround(60 * seconds)) return history;
    Must(simulation->Step());
  }
}

// m; the furthest that a hub has moved. The chassis also leans on its suspension.
double DistanceBetween(const v1::RoverState& a, const v1::RoverState& b) {
  double furthest = 0;
  for (int i = 0; i < a.wheels_size(); ++i) {
    const Vec3 moved =
        FromProto(a.wheels(i).hub().position()) - FromProto(b.wheels(i).hub().position());
    furthest = std::max(furthest, moved.norm());
  }
  return furthest;
}

// The mean amplitude with which a wheel's load alternates from step to step, over the last third of
// a second, as a fraction of that load.
double LoadChatter(const std::vector<v1::RoverState>& history) {
  double chatter = 0;
  double load = 0;
  for (size_t step = history.size() - 20; step < history.size(); ++step) {
    for (int wheel = 0; wheel < history[step].wheels_size(); ++wheel) {
      const auto at = [&](size_t back) { return history[step - back].wheels(wheel).load(); };
      chatter += std::abs(at(0) - 2 * at(1) + at(2)) / 4;
      load += at(0);
    }
  }
  return chatter / load;
}

TEST(HybridRest, ABrakedRoverHoldsEightDegreesUnderTheFrictionAngleAndDoesNotCreep) {
  struct Case {
    const char* rover;
    double radius;  // m.
    double friction_angle_deg;
    double cohesion;  // Pa.
    double heading_deg;
  };
  for (const Case& each : {Case{"cart", 0.1, 34, 68950, 0}, Case{"cart", 0.1, 35, 170, 90},
                           Case{"leo", 0.0625, 28, 1040, 45}}) {
    SCOPED_TRACE(each.friction_angle_deg);
    const auto history = RoverHistory(
        absl::StrFormat("{terrain: {plane: {slope_deg: %g}}, soil: {hybrid: {density: 1600, "
                        "friction_angle_deg: %g, cohesion: %g}}, rovers: [{preset: %s, "
                        "start: {heading_deg: %g}, commands: [{brake: 1}]}]}",
                        each.friction_angle_deg - 8, each.friction_angle_deg, each.cohesion,
                        each.rover, each.heading_deg),
        4);
    // A smooth wheel that grips less than the slope needs slides until it has dug itself in.
    EXPECT_LT(DistanceBetween(history[0], history[240]), 1.5 * each.radius);
    EXPECT_LT(DistanceBetween(history[180], history[240]), 1e-3 * each.radius);
    EXPECT_LT(LoadChatter(history), 1e-3);
  }
}

TEST(HybridRest, ARoverOnWheelsOfFiveMillimetresComesToRest) {
  const auto history =
      RoverHistory(R"({soil: {hybrid: {density: 1600, cohesion: 0, friction_angle_deg: 33}},
      rovers: [{chassis: {mass: 0.001, size: [0.024, 0.016, 0.004]},
        every_wheel: {radius: 0.005, width: 0.004},
        wheels: [{position: [0.012, 0.012, -0.004]}, {position: [0.012, -0.012, -0.004]},
                 {position: [-0.012, 0.012, -0.004]}, {position: [-0.012, -0.012, -0.004]}],
        commands: [{brake: 1}]}]})",
                   1.5);
  EXPECT_LT(history.back().wheels(0).sinkage(), 0.25 * 0.005);
  EXPECT_LT(DistanceBetween(history[60], history[90]), 1e-3 * 0.005);
  EXPECT_LT(LoadChatter(history), 1e-3);
}

// Particles come and go under a spinning wheel, so its load is noisy, but it must not alternate.
TEST(HybridRest, AStuckRoverWithNoSuspensionDoesNotShake) {
  const auto history = RoverHistory(R"({terrain: {plane: {slope_deg: 22}},
      soil: {hybrid: {density: 1600, cohesion: 0, friction_angle_deg: 28}},
      rovers: [{preset: cart, every_wheel: {suspension: none, grousers: {count: 16, height: 0.01}},
                commands: [{brake: 1}, {time: 0.5, speed: 0.1}]}]})",
                                    4);
  std::printf("the load alternates by %.3g of itself\n", LoadChatter(history));
  EXPECT_GT(history.back().wheels(0).slip(), 0.8);
  EXPECT_LT(LoadChatter(history), 0.03);
}

}  // namespace
}  // namespace rodasolo::test
