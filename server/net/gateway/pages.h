// How the gateway answers an HTTP request. It knows nothing of sockets.
#pragma once

#include <optional>
#include <string>

#include "net/gateway/gateway.h"
#include "net/gateway/origin.h"

namespace rodasolo {

// The WebSocket's own subprotocol.
inline constexpr const char* kSubprotocol = "rodasolo";

struct PageRequest {
  std::string path;
  bool reads = false;     // GET or HEAD.
  bool upgrades = false;  // To a WebSocket.
  bool is_owner = false;  // It comes from a process of the server's own user.
  // Its headers.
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

// Absent: the WebSocket is to be opened.
std::optional<Page> AnswerRequest(const PageRequest& request, const GatewaySettings& settings,
                                  const OriginPolicy& origins);

// A browser can set no header on a WebSocket, so its token comes as a subprotocol.
absl::Status CheckSocketCaller(const PageRequest& request, const Security& security);
bool OffersSubprotocol(const PageRequest& request);

}  // namespace rodasolo
