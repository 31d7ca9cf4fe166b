#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/gateway/gateway.h"
#include "net/routes.h"
#include "service/access/client_access.h"
#include "service/expiry.h"
#include "service/saving/startup.h"
#include "service/saving/state_saver.h"

namespace rodasolo {

struct ServerSettings {
  std::string address;  // "host:port"; port 0 takes any free one.
  SoilFactory soils;
  std::shared_ptr<AttachedSolvers> solvers;  // Shared with `soils`. Null: none may dial in.
  v1::Soil soil;  // For queries that name no simulation, and for sessions from SetUp.
  Log log = [](const LogEvent& /*event*/) {};
  std::string http_address;          // Empty: there is no gateway.
  std::vector<std::string> origins;  // Web origins that may connect, besides the viewer.
  Security security;
  AccessRules access;
  LimitSettings limits;
  std::string state_folder;  // Empty: simulations end with the server.
  SaveSettings saving;
  ExpirySettings expiry;
  double record_timeout = RecordingLimits().stall_timeout;  // Seconds.
  StartupSettings startup;
};

// `rodasolo serve`: the handlers, ports and background tasks, running until stopped or destroyed.
class Server {
 public:
  // Returns once the server is ready.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerSettings& settings);
  ~Server();

  // Refuses later calls, and saves everything if there is a state folder. The error counts what was
  // not saved; the log has the details. The soils are torn down by the destructor.
  absl::Status Stop();

  // Returns null if it has no state folder.
  const StateSaver* saver() const { return saver_.get(); }

  // "host:port", with the real port.
  const std::string& address() const { return listener_->address(); }

  // Empty if there is no gateway.
  std::string http_address() const { return gateway_ ? gateway_->address() : ""; }

 private:
  Server(const ServerSettings& settings, std::unique_ptr<StateFolder> state);
  absl::Status Listen(const ServerSettings& settings);
  void SetReady(bool ready);

  const std::unique_ptr<StateSaver> saver_;
  RecordingLimits recordings_;
  Limits limits_;
  ClientAccess access_;
  ServerCounts counts_;
  const HostServices services_;
  SimulationDirectory simulations_;
  ServerHandlers handlers_;
  std::atomic<bool> ready_ = false;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Gateway> gateway_;
  std::optional<Startup> startup_;
  std::optional<PeriodicTask> memory_watch_;
  std::unique_ptr<PeriodicTask> expiry_;
};

}  // namespace rodasolo
