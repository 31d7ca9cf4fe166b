#pragma once

#include <cstddef>
#include <string>

#include "service/call/call_monitor.h"
#include "service/host_services.h"

namespace rodasolo {

// A server's metrics, in Prometheus's text format. docs/server.md lists them.
std::string Metrics(const HostServices& services, const CallMonitor& monitor,
                    size_t attached_solvers);

}  // namespace rodasolo
