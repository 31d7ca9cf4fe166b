#pragma once

#include <string>
#include <vector>

#include "net/grpc/repeater.h"
#include "net/remote_soil/soil_host.h"
#include "net/simulation_host.h"

namespace rodasolo {

// In seconds; 0 is never.
struct ExpirySettings {
  double idle_timeout = 0;
  // For the body or the soil session of a client that has disconnected.
  double disconnect_timeout = 3600;
};

// Deletes what is abandoned, and what the operator wants deleted when idle, and logs each.
class Expiry {
 public:
  Expiry(const ExpirySettings& settings, SimulationHost& simulations, SoilHost& soils);

 private:
  void Sweep();
  void Report(const std::vector<Expired>& expired, bool are_simulations,
              const std::string& why) const;

  const ExpirySettings settings_;
  SimulationHost& simulations_;
  SoilHost& soils_;
  Repeater timer_;
};

}  // namespace rodasolo
