#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/security.h"
#include "service/call/call_monitor.h"
#include "service/call/limits.h"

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
  std::string name;  // Fully qualified, as in health checks.
  std::shared_ptr<grpc::Service> service;
};

struct ListenerSettings {
  Security security;
  // Its message, connection, call, wheel and memory limits apply. It must outlive the port.
  Limits& limits = Limits::OfSolverPorts();
  bool ready = true;  // The initial health status.
  // Optimizes for streams, as a solver needs, by adding a Poller. Other calls become slower.
  bool for_streams = false;
};

// Redirects gRPC's own log from stderr. Call it before any other thread starts.
void SendGrpcLogTo(std::function<void(const std::string& line)> log);

// A port that serves gRPC services, plus health and reflection. It authenticates the callers of
// each GrpcService.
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

  CallMonitor& monitor() { return monitor_; }

  // A socketless channel to the same handlers, for callers that have already authenticated. It must
  // not outlive the listener.
  std::shared_ptr<grpc::Channel> InProcessChannel() const;

 private:
  explicit Listener(const ListenerSettings& settings);
  void Register(grpc::ServerBuilder& builder, const ListenerSettings& settings);
  absl::Status Authenticate(const grpc::ServerContext& context) const;

  const Security security_;
  const Security in_process_;  // Its token never leaves the process.
  std::unique_ptr<TcpPort> port_;
  CallMonitor monitor_;
  std::string address_;
  std::vector<NamedService> services_;
  std::shared_ptr<HealthService> health_;
  std::unique_ptr<Poller> poller_;  // It may be null.
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace rodasolo
