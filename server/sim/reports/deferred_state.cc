#include "sim/reports/deferred_state.h"

#include "sim/reports/contacts.h"
#include "sim/reports/report.h"
#include "sim/world.h"

namespace rodasolo {

void DeferredState::Take(const Simulation& simulation) {
  simulation.ReadSummary(&summary_);
  const World& world = simulation.world();
  gravity_ = world.settings().gravity;
  FindScannedBodies(world, loose_bodies_);
  rovers_.resize(world.rovers().size());
  for (size_t i = 0; i < rovers_.size(); ++i) rovers_[i] = world.rovers()[i].state;
}

void DeferredState::Finish(const Scene& scene, v1::SimulationState* out) const {
  *out = summary_;
  for (size_t i = 0; i < rovers_.size(); ++i) {
    Rover rover(scene.names()[i], scene.rovers()[i]);
    rover.state = rovers_[i];
    rover.UpdateKinematics();
    ReportRover(rover, gravity_, {scene.terrain(), loose_bodies_, out->time()},
                out->mutable_rovers(static_cast<int>(i)));
  }
}

}  // namespace rodasolo
