#pragma once

#include "net/grpc/listener.h"
#include "net/simulation_host.h"

namespace rodasolo {

// SimulationService, answered by `host`, which must outlive it.
NamedService SimulationService(SimulationHost& host);

}  // namespace rodasolo
