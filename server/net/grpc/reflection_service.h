#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "net/grpc/grpc_service.h"

namespace rodasolo {

// gRPC's server reflection, v1 and v1alpha, for a port with these services. gRPC's built-in one
// reads any caller's messages, and has no hook for authentication.
std::vector<std::shared_ptr<GrpcService>> ReflectionServices(const std::set<std::string>& services);

}  // namespace rodasolo
