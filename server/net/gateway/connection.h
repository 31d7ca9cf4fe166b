// The gateway's client connections. Everything here runs on the gateway's thread.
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
  std::optional<RelayChannel> relay_channel;
  std::set<std::shared_ptr<WebConnection>> connections;
  std::unique_ptr<TcpPort> port;
  boost::asio::executor_work_guard<TcpSocket::executor_type> accepting{context.get_executor()};
  std::thread thread;
};

// Serves a newly accepted client until it disconnects.
void OpenConnection(GatewayShared& shared, const TcpPort::Accepted& accepted);

void CloseConnections(GatewayShared& shared);

}  // namespace rodasolo
