#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/security.h"
#include "service/call/call.h"
#include "service/call/limits.h"

namespace grpc {
class Channel;
}

namespace rodasolo {

struct GatewayShared;

// Answers a non-blocking unary call from its serialized request, or returns WouldBlock().
using InlineHandler = std::function<absl::Status(
    const std::string& path, Call& call, const std::string& request, std::string& response)>;

// The callbacks run on the gateway's only thread, so they must not block.
struct GatewaySettings {
  std::string address;               // "host:port"; port 0 takes any free one.
  std::vector<std::string> origins;  // Web origins that may connect, besides the viewer.
  Security security;
  LimitSettings limits;  // Only the message and connection limits apply.
  InlineHandler inline_handler;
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
  Gateway();

  std::string address_;
  std::unique_ptr<GatewayShared> shared_;
};

}  // namespace rodasolo
