// Runs scenarios on the built-in soils.
#pragma once

#include <cmath>
#include <memory>
#include <string>

#include "io/builtin_soils/soils.h"
#include "io/wire/geometry.h"
#include "sim/simulation.h"
#include "support/status.h"

namespace rodasolo::test {

class Drive {
 public:
  explicit Drive(LoadedScenario loaded)
      : simulation_(
            Must(Simulation::Create(std::move(loaded), MakeBuiltinSoil, "test", kNoLimits))) {}

  static Drive FromText(const std::string& text) {
    v1::ScenarioSource source;
    source.set_text(text);
    return Drive(Must(LoadScenario(source, kNoLimits)));
  }

  v1::SimulationState Until(double time) {
    while (simulation_->step() < std::round(time * scenario().rate())) Must(simulation_->Step());
    v1::SimulationState state;
    simulation_->ReadState(&state);
    return state;
  }
  v1::SimulationState ToTheEnd() { return Until(scenario().duration()); }

  const v1::Scenario& scenario() const { return simulation_->scenario(); }

 private:
  std::unique_ptr<Simulation> simulation_;
};

// rad between the rover's Z and the vertical.
inline double TiltOf(const v1::RoverState& rover) {
  const Vec3 up = FromProto(rover.chassis().orientation()) * Vec3::UnitZ();
  return std::atan2(up.head<2>().norm(), up.z());
}

}  // namespace rodasolo::test
