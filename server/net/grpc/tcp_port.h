#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/connection_table.h"
#include "service/call/address.h"

struct addrinfo;

namespace rodasolo {

struct TcpPortSettings {
  uint64_t max_authenticated = 0;  // Connections; see ConnectionTable.
  uint64_t max_unauthenticated = 0;
  bool dual_stack = false;  // 0.0.0.0 also covers IPv6, as it does in gRPC.
};

// Listens on every address that a host name resolves to, and limits the connections.
class TcpPort {
 public:
  struct Accepted {
    int listener;
    int descriptor;  // Non-blocking. Whoever receives it must close it.
    std::string peer;
  };

  // Port 0 takes any free one. The error continues "cannot listen on ...: ".
  static absl::StatusOr<std::unique_ptr<TcpPort>> Open(const Address& address,
                                                       const TcpPortSettings& settings);
  ~TcpPort();

  // Calls `serve` for each new connection, from background threads.
  void StartAccepting(const std::function<void(Accepted)>& serve);
  // Once it returns, `serve` is not called again.
  void StopAccepting();

  // With the real port.
  const Address& address() const { return address_; }
  ConnectionTable& connections() { return connections_; }

 private:
  TcpPort(Address address, const TcpPortSettings& settings);
  // Returns 0, or the errno.
  int Listen(const addrinfo& info);
  void Accept(int listener, const std::function<void(Accepted)>& serve);

  Address address_;
  ConnectionTable connections_;
  std::vector<int> listeners_;
  std::atomic<bool> stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace rodasolo
