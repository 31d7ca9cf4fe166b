#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/address.h"
#include "net/grpc/call.h"
#include "net/grpc/gate.h"
#include "net/grpc/limits.h"
#include "net/grpc/security.h"

namespace grpc {
class Channel;
class Server;
class ServerBuilder;
class ServerContext;
class Service;
}  // namespace grpc

namespace rodasolo {

class HealthService;
class Poller;
class TcpPort;

struct NamedService {
  std::string name;  // In full, as health checks give it.
  std::shared_ptr<grpc::Service> service;
};

struct ListenerSettings {
  Security security;
  // Those on messages, connections, calls, wheels and memory hold here. It must outlive the port.
  Limits& limits = Limits::OfSolverPorts();
  bool ready = true;  // What health checks are told at first.
  // Its work comes on streams, as a solver's does. They get a Poller, and other calls are slower.
  bool for_streams = false;
};

// From now on, gRPC's complaints go there, and not to stderr. Call it before any other thread runs.
void SendGrpcLogTo(std::function<void(const std::string& line)> log);

// A port that answers gRPC services, and health and reflection beside them. It checks the callers
// of those that are a GatedService.
class Listener {
 public:
  // Port 0 takes any free one.
  static absl::StatusOr<std::unique_ptr<Listener>> Start(const std::string& address,
                                                         std::vector<NamedService> services,
                                                         const ListenerSettings& settings = {});

  // Cancels the calls that are still open, and waits for their handlers.
  ~Listener();

  // "host:port", with the real port.
  const std::string& address() const { return address_; }

  void SetReady(bool ready);

  Gate& gate() { return gate_; }

  // A way to the same handlers that needs no socket, for callers that have authenticated. It must
  // not outlive this.
  std::shared_ptr<grpc::Channel> InProcessChannel() const;

 private:
  explicit Listener(const ListenerSettings& settings);
  void Register(grpc::ServerBuilder& builder, const ListenerSettings& settings);
  absl::Status Authenticate(const grpc::ServerContext& context) const;

  const Security security_;
  const Security in_process_;  // Its token never leaves the process.
  std::unique_ptr<TcpPort> port_;
  Gate gate_;
  std::string address_;
  std::vector<NamedService> services_;
  std::shared_ptr<HealthService> health_;
  std::unique_ptr<Poller> poller_;  // It may be null.
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace rodasolo
