#include "net/server.h"

#include <functional>
#include <utility>

#include "base/error.h"
#include "service/metrics.h"
#include "service/simulation/body_sessions.h"

namespace rodasolo {
namespace {

constexpr std::chrono::milliseconds kMemoryPollPeriod{250};

ServerHooks HooksOf(const ServerSettings& settings, const HostServices& services,
                    ServerHandlers* handlers) {
  const auto make_soil = [&services, soil = settings.soil](const Call& call) {
    ResourceLimits limits = ResourceLimits::Unlimited();
    limits.token_recipients = call.token_recipients;
    return services.soils(soil, limits);
  };
  return {make_soil,
          BodyOpenerFor(services),
          std::bind_front(&SimulationHandlers::GetDeformation, &handlers->simulations),
          settings.solvers,
          services.limits,
          services.unused_simulations};
}

}  // namespace

Server::Server(const ServerSettings& settings, std::unique_ptr<StateFolder> state)
    : saver_(state ? std::make_unique<StateSaver>(std::move(state), settings.log) : nullptr),
      recordings_{.stall_timeout = settings.record_timeout},
      limits_(settings.limits),
      access_(settings.access, limits_),
      services_{settings.soils,
                settings.log,
                limits_,
                access_,
                counts_,
                recordings_,
                saver_.get(),
                [this] { return simulations_.LongestUnused() + handlers_.soils.LongestUnused(); }},
      simulations_(services_),
      handlers_{SimulationHandlers(simulations_), SnapshotHandlers(simulations_),
                BatchHandlers(simulations_),
                SoilHost(nullptr, HooksOf(settings, services_, &handlers_))} {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerSettings& settings) {
  std::unique_ptr<StateFolder> state;
  if (!settings.state_folder.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(state, StateFolder::Open(settings.state_folder));
  }
  std::unique_ptr<Server> server(new Server(settings, std::move(state)));
  // The ports come first, since a simulation's solver may have to dial in.
  RODASOLO_RETURN_IF_ERROR(server->Listen(settings));
  RODASOLO_RETURN_IF_ERROR(server->startup_.emplace(server->simulations_).Run(settings.startup));
  if (server->saver_ != nullptr) server->saver_->Start(settings.saving);
  server->memory_watch_.emplace(kMemoryPollPeriod,
                                std::bind_front(&Limits::MeasureMemory, &server->limits_));
  server->expiry_ = StartExpiry(settings.expiry, server->simulations_, server->handlers_.soils);
  server->simulations_.Open();
  server->SetReady(true);
  return server;
}

absl::Status Server::Listen(const ServerSettings& settings) {
  const ListenerSettings port{.security = settings.security, .limits = limits_, .ready = false};
  RODASOLO_ASSIGN_OR_RETURN(listener_,
                            Listener::Start(settings.address, GrpcRoutes(handlers_), port));
  if (settings.http_address.empty()) return absl::OkStatus();
  CallMonitor& monitor = listener_->monitor();
  const auto metrics = [this, &monitor, solvers = settings.solvers] {
    return Metrics(services_, monitor, solvers ? solvers->Names().size() : 0);
  };
  const GatewaySettings gateway{.address = settings.http_address,
                                .origins = settings.origins,
                                .security = settings.security,
                                .limits = limits_.settings(),
                                .inline_handler = InlineRoutes(handlers_, monitor),
                                .ready = [this] { return ready_.load(); },
                                .metrics = metrics};
  RODASOLO_ASSIGN_OR_RETURN(gateway_, Gateway::Start(gateway, listener_->InProcessChannel()));
  return absl::OkStatus();
}

void Server::SetReady(bool ready) {
  ready_ = ready;
  if (listener_ != nullptr) listener_->SetReady(ready);
}

absl::Status Server::Stop() {
  SetReady(false);
  access_.ShutDown();
  // Save before joining the expiry and startup threads, since either may be waiting on a solver.
  return simulations_.StopAndSave();
}

Server::~Server() {
  Stop().IgnoreError();
  expiry_.reset();
  startup_.reset();
  simulations_.ShutDown().IgnoreError();
  handlers_.soils.ShutDown();
}

}  // namespace rodasolo
