#pragma once

#include "net/grpc/listener.h"
#include "net/remote_soil/soil_host.h"

namespace rodasolo {

// WheelContactService, answered by `host`, which must outlive it.
NamedService SoilService(SoilHost& host);

}  // namespace rodasolo
