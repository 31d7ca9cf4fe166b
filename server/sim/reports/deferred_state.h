#pragma once

#include <vector>

#include "collision/convex/solid.h"
#include "rodasolo/v1/state.pb.h"
#include "sim/simulation.h"
#include "vehicle/rover_state.h"

namespace rodasolo {

// A cheap copy of a simulation's state, which becomes a message only if somebody reads it.
class DeferredState {
 public:
  void Take(const Simulation& simulation);

  // Gives what Simulation::ReadState would have at Take. `scene` is that simulation's.
  void Finish(const Scene& scene, v1::SimulationState* out) const;

 private:
  v1::SimulationState summary_;
  std::vector<RoverState> rovers_;
  std::vector<PosedSolid> loose_bodies_;  // The scene keeps their shapes.
  double gravity_ = 0;                    // m/s².
};

}  // namespace rodasolo
