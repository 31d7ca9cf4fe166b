#pragma once

#include "service/host_services.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

// Implements OpenBody: it wraps the mirror of a client's body in a soil session.
BodyOpener BodyOpenerFor(const HostServices& services);

}  // namespace rodasolo
