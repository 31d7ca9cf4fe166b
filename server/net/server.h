#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/boot.h"
#include "net/client_access.h"
#include "net/expiry.h"
#include "net/gateway/gateway.h"
#include "net/grpc/listener.h"
#include "net/grpc/repeater.h"
#include "net/remote_soil/soil_host.h"
#include "net/simulation_host.h"
#include "net/state_saver.h"

namespace rodasolo {

struct ServerSettings {
  std::string address;  // "host:port"; port 0 takes any free one.
  SoilFactory soils;
  std::shared_ptr<AttachedSolvers> solvers;  // Those that `soils` looks among. Null: none dial in.
  v1::Soil soil;  // For queries that name no simulation, and for those that SetUp began.
  Log log = [](const LogEvent& /*event*/) {};
  std::string http_address;          // Empty: there is no gateway.
  std::vector<std::string> origins;  // Of the web pages that may connect, beside the viewer.
  Security security;
  AccessRules access;
  LimitSettings limits;
  std::string state_folder;  // Empty: simulations end with the server.
  SaveSettings saving;
  ExpirySettings expiry;
  double record_timeout = RecordingLimits().stall_timeout;  // s.
  BootSettings boot;
};

// Answers its services from its own threads, until it is stopped or destroyed.
class Server {
 public:
  // It returns once the server is ready.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerSettings& settings);
  ~Server();

  // Refuses later calls, and saves its work if it has a state folder. The error says how much it
  // could not save; the log says what, and why. The soils are torn down when it is destroyed.
  absl::Status Stop();

  // Null if it has no state folder.
  const StateSaver* saver() const { return saver_.get(); }

  // "host:port", with the real port.
  const std::string& address() const { return listener_->address(); }

  // The same for the gateway; empty if there is none.
  std::string http_address() const { return gateway_ ? gateway_->address() : ""; }

 private:
  Server(const ServerSettings& settings, std::unique_ptr<StateFolder> state);
  absl::Status Listen(const ServerSettings& settings);
  std::string LongestUnused() const;
  void SetReady(bool ready);

  const std::unique_ptr<StateSaver> saver_;
  RecordingLimits recordings_;
  Limits limits_;
  ClientAccess access_;
  ServerCounts counts_;
  const HostServices services_;
  SimulationHost simulations_;
  SoilHost soils_;
  std::atomic<bool> ready_ = false;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Gateway> gateway_;
  std::optional<Boot> boot_;
  std::optional<Repeater> memory_watch_;
  std::optional<Expiry> expiry_;
};

}  // namespace rodasolo
