#pragma once

#include "service/host_services.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

// Implements OpenBody: it wraps the mirror of a client's body in a soil session.
absl::StatusOr<std::unique_ptr<SoilSession>> OpenBodySession(const HostServices& services,
                                                             const Call& call,
                                                             v1::OpenBodyRequest request,
                                                             const std::string& id,
                                                             v1::OpenBodyResponse* response);

}  // namespace rodasolo
