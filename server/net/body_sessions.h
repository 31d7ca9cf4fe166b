#pragma once

#include "net/host_services.h"
#include "net/remote_soil/soil_host.h"

namespace rodasolo {

// OpenBody's work: it makes a session around the mirror of a body that a client owns.
BodyOpener BodiesOn(const HostServices& services);

}  // namespace rodasolo
