#pragma once

#include "net/gateway/gateway.h"
#include "net/grpc/gate.h"
#include "net/remote_soil/soil_host.h"
#include "net/simulation_host.h"

namespace rodasolo {

// Answers a game's ticks on the gateway's own thread, when they are sure to be quick. By way of
// gRPC a tick wakes four sleeping threads, which takes far longer than its physics.
Shortcut TickShortcut(SimulationHost& simulations, SoilHost& soils, Gate& gate);

}  // namespace rodasolo
