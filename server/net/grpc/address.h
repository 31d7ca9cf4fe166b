#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace rodasolo {

struct Address {
  std::string host;  // A name or a number; an IPv6 one has no brackets here.
  int port = 0;

  std::string ToString() const;
  // Whether it is this machine, by a number or a name that no one's DNS can point elsewhere.
  bool IsLoopback() const;
};

// Reads "host:port" or "[::1]:port". The error continues a sentence such as "the address ...".
absl::StatusOr<Address> ParseAddress(const std::string& text);

}  // namespace rodasolo
