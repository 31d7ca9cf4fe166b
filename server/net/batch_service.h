#pragma once

#include "net/grpc/listener.h"
#include "net/simulation_host.h"

namespace rodasolo {

// BatchService, on the simulations of `host`, which must outlive it.
NamedService BatchService(SimulationHost& host);

}  // namespace rodasolo
