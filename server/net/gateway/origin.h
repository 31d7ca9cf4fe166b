#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace rodasolo {

// Which web pages may use the gateway. A browser lets any page open a WebSocket to any address, so
// without this every site that the user visits could drive the server.
class OriginPolicy {
 public:
  // `allowed` holds origins such as "https://example.org:8060". Set `any_name` if the port is open
  // to other machines and has a token, since DNS rebinding then gains an attacker nothing.
  static absl::StatusOr<OriginPolicy> Make(std::vector<std::string> allowed, bool any_name);

  // Both take request headers. Only browsers send an Origin.
  absl::Status CheckPage(const std::string& host) const;
  absl::Status CheckSocket(const std::string& host, const std::optional<std::string>& origin) const;

 private:
  bool Allows(const std::string& origin) const;

  std::vector<std::string> allowed_;
  bool any_name_ = false;
};

}  // namespace rodasolo
