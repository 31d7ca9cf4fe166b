#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

struct Address {
  std::string host;  // A name or an IP address, without IPv6's brackets.
  int port = 0;

  std::string ToString() const;
  // Whether it is a loopback IP address or "localhost". No DNS lookup is trusted.
  bool IsLoopback() const;
};

// Reads "host:port" or "[::1]:port". The error continues a sentence such as "the address ...".
absl::StatusOr<Address> ParseAddress(const std::string& text);

}  // namespace rodasolo
