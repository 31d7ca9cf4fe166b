#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/call.h"
#include "net/grpc/limits.h"
#include "net/grpc/security.h"

namespace grpc {
class Channel;
}

namespace rodasolo {

// Answers a hurried unary call from its serialized request, or gives WouldWait().
using Shortcut = std::function<absl::Status(const std::string& path, Call& call,
                                            const std::string& request, std::string& response)>;

// Its functions run on the gateway's one thread, so none may block.
struct GatewaySettings {
  std::string address;               // "host:port"; port 0 takes any free one.
  std::vector<std::string> origins;  // Of the web pages that may connect, beside the viewer.
  Security security;
  LimitSettings limits;  // Those on messages and connections hold here.
  Shortcut shortcut;
  std::function<bool()> ready;
  std::function<std::string()> metrics;
};

// An HTTP port that serves the viewer, health and metrics, and at /ws a WebSocket that carries
// calls to a gRPC channel. Its protocol is in gateway.proto.
class Gateway {
 public:
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(const GatewaySettings& settings,
                                                        std::shared_ptr<grpc::Channel> channel);

  // Cancels the calls that are still open, and tells each client that the server is going away.
  ~Gateway();

  // "host:port", with the real port.
  const std::string& address() const { return address_; }

 private:
  struct Parts;
  Gateway();

  std::string address_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rodasolo
