#pragma once

#include "absl/status/status.h"
#include "net/grpc/address.h"
#include "net/grpc/security.h"

namespace rodasolo {

// OK if the server or the solver there says that it is ready, within `timeout` seconds. No token is
// sent. Given that program's own certificate, on loopback, it speaks TLS and checks no name.
absl::Status CheckHealth(const Address& address, Security security, double timeout);

}  // namespace rodasolo
