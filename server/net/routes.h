// Connects a server's transports to its handlers.
#pragma once

#include "net/gateway/gateway.h"
#include "net/grpc/listener.h"
#include "service/simulation/batch_handlers.h"
#include "service/simulation/simulation_handlers.h"
#include "service/simulation/snapshot_handlers.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

struct ServerHandlers {
  SimulationHandlers simulations;
  SnapshotHandlers snapshots;
  BatchHandlers batches;
  SoilHost soils;
};

// SimulationService, BatchService and WheelContactService. The handlers must outlive them.
std::vector<NamedService> GrpcRoutes(ServerHandlers& handlers);

// Answers a game's per-frame calls on the gateway's thread, when they are sure to be quick. Through
// gRPC such a call wakes four sleeping threads, which takes far longer than its physics.
InlineHandler InlineRoutes(ServerHandlers& handlers, CallMonitor& monitor);

}  // namespace rodasolo
