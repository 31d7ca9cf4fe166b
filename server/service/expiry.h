#pragma once

#include <memory>

#include "service/call/periodic_task.h"
#include "service/simulation/simulation_directory.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

// In seconds; 0 is never.
struct ExpirySettings {
  double idle_timeout = 0;
  // For the body or the soil session of a client that has disconnected.
  double disconnect_timeout = 3600;
};

// Periodically deletes and logs whatever is abandoned or has been idle for too long.
std::unique_ptr<PeriodicTask> StartExpiry(const ExpirySettings& settings,
                                          SimulationDirectory& simulations, SoilHost& soils);

}  // namespace rodasolo
