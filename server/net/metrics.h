#pragma once

#include <cstddef>
#include <string>

#include "net/grpc/gate.h"
#include "net/host_services.h"

namespace rodasolo {

// A server's figures, in Prometheus's text format. docs/server.md lists them.
std::string Metrics(const HostServices& services, const Gate& gate, size_t attached_solvers);

}  // namespace rodasolo
