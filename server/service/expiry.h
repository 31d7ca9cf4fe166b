#pragma once

#include <string>
#include <vector>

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
class Expiry {
 public:
  Expiry(const ExpirySettings& settings, SimulationDirectory& simulations, SoilHost& soils);

 private:
  void Sweep();
  void Report(const std::vector<Expired>& expired, bool are_simulations,
              const std::string& why) const;

  const ExpirySettings settings_;
  SimulationDirectory& simulations_;
  SoilHost& soils_;
  PeriodicTask timer_;
};

}  // namespace rodasolo
