#pragma once

#include "absl/status/status.h"
#include "net/grpc/security.h"
#include "service/call/address.h"

namespace rodasolo {

// Returns OK if the server or solver reports that it is ready within `timeout` seconds. It sends no
// token. On loopback, given that program's own certificate, it uses TLS without verification.
absl::Status CheckHealth(const Address& address, Security security, double timeout);

}  // namespace rodasolo
