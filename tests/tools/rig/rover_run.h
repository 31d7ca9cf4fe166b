// A rover's run on soft soil, from a scenario's text.
#pragma once

#include "absl/strings/str_cat.h"
#include "io/builtin_soils/soils.h"
#include "io/wire/geometry.h"
#include "sim/simulation.h"
#include "support/status.h"

namespace rodasolo::test {

inline std::string OnSlope(double degrees) {
  return absl::StrCat("terrain: {plane: {slope_deg: ", degrees, "}}\n");
}

inline LoadedScenario ScenarioOf(const std::string& text) {
  v1::ScenarioSource source;
  source.set_text(text);
  return Must(LoadScenario(source, kNoLimits));
}

struct RoverRun {
  explicit RoverRun(const std::string& text)
      : simulation(Must(Simulation::Create(ScenarioOf(text), MakeBuiltinSoil, "test", kNoLimits))) {
  }

  v1::RoverState Until(double time) {
    while (simulation->step() + 0.5 < time * simulation->scenario().rate())
      Must(simulation->Step());
    v1::SimulationState state;
    simulation->ReadState(&state);
    return state.rovers(0);
  }

  Vec3 PositionAt(double time) { return FromProto(Until(time).chassis().position()); }

  std::unique_ptr<Simulation> simulation;
};

}  // namespace rodasolo::test
