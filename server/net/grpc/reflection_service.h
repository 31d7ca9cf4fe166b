#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "net/grpc/gated_service.h"

namespace rodasolo {

// gRPC's server reflection, in its versions v1 and v1alpha, for a port that has these services.
// gRPC's own implementation reads any caller's messages, and has no place for a check.
std::vector<std::shared_ptr<GatedService>> ReflectionServices(
    const std::set<std::string>& services);

}  // namespace rodasolo
