#pragma once

#include <vector>

#include "rodasolo/v1/state.pb.h"
#include "sim/simulation.h"
#include "vehicle/rover_state.h"

namespace rodasolo {

// A simulation's state at one moment, for a fraction of what its message costs. It is for states
// that will most likely never be read.
class DeferredState {
 public:
  void Take(const Simulation& simulation);

  // What Simulation::ReadState would have given then. `scene` is that simulation's.
  void Finish(const Scene& scene, v1::SimulationState* out) const;

 private:
  v1::SimulationState all_but_motion_;
  std::vector<RoverState> rovers_;
  double gravity_ = 0;  // m/s².
};

}  // namespace rodasolo
