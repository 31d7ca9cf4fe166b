// The gateway's HTTP routes, independent of sockets.
#pragma once

#include <optional>
#include <string>

#include "net/gateway/gateway.h"
#include "net/gateway/origin.h"

namespace rodasolo {

inline constexpr const char* kSubprotocol = "rodasolo";

struct PageRequest {
  std::string path;
  bool reads = false;     // GET or HEAD.
  bool upgrades = false;  // To a WebSocket.
  bool is_owner = false;  // It comes from a process of the server's own user.
  std::string host;
  std::optional<std::string> origin;
  std::string authorization;
  std::string subprotocols;
};

struct Page {
  unsigned status = 200;
  std::string type;  // As in Content-Type.
  std::string body;
};

// Returns nothing if the request should be upgraded to a WebSocket.
std::optional<Page> AnswerRequest(const PageRequest& request, const GatewaySettings& settings,
                                  const OriginPolicy& origins);

// A browser can set no header on a WebSocket, so its token comes as a subprotocol.
absl::Status CheckSocketCaller(const PageRequest& request, const Security& security);
bool OffersSubprotocol(const PageRequest& request);

}  // namespace rodasolo
