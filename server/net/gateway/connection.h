// The gateway's clients. All of it runs on the gateway's thread.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "net/gateway/gateway.h"
#include "net/gateway/origin.h"
#include "net/gateway/relay.h"
#include "net/gateway/transport.h"
#include "net/grpc/tcp_port.h"

namespace rodasolo {

class WebConnection;

struct GatewayShared {
  GatewaySettings settings;
  std::shared_ptr<TlsIdentity> identity;
  boost::asio::io_context context{1};
  OriginPolicy origins;
  std::optional<Exchange> exchange;
  std::set<std::shared_ptr<WebConnection>> connections;
  std::unique_ptr<TcpPort> port;
};

// Serves a client that has just connected, until it leaves.
void OpenConnection(GatewayShared& shared, const TcpPort::Accepted& accepted);

// Tells each client that the server is going away.
void CloseConnections(GatewayShared& shared);

}  // namespace rodasolo
