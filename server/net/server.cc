#include "net/server.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.h"
#include "net/batch_service.h"
#include "net/body_sessions.h"
#include "net/metrics.h"
#include "net/remote_soil/soil_service.h"
#include "net/simulation_service.h"
#include "net/ticks.h"

namespace rodasolo {
namespace {

constexpr std::chrono::milliseconds kMeasureMemoryEvery{250};

}  // namespace

Server::Server(const ServerSettings& settings, std::unique_ptr<StateFolder> state)
    : saver_(state ? std::make_unique<StateSaver>(std::move(state), settings.log) : nullptr),
      recordings_{.stall_timeout = settings.record_timeout},
      limits_(settings.limits),
      access_(settings.access, limits_),
      services_{settings.soils, settings.log, limits_,      access_,
                counts_,        recordings_,  saver_.get(), [this] { return LongestUnused(); }},
      simulations_(services_),
      soils_([soils = settings.soils,
              soil = settings.soil] { return soils(soil, ResourceLimits::Unlimited()); },
             {BodiesOn(services_), std::bind_front(&SimulationHost::GetDeformation, &simulations_),
              settings.solvers, limits_, services_.unused_simulations}) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerSettings& settings) {
  std::unique_ptr<StateFolder> state;
  if (!settings.state_folder.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(state, StateFolder::Open(settings.state_folder));
  }
  std::unique_ptr<Server> server(new Server(settings, std::move(state)));
  // The ports come first, since a simulation's solver may have to dial in.
  RODASOLO_RETURN_IF_ERROR(server->Listen(settings));
  RODASOLO_RETURN_IF_ERROR(server->boot_.emplace(server->simulations_).Run(settings.boot));
  if (server->saver_ != nullptr) server->saver_->Start(settings.saving);
  server->memory_watch_.emplace(kMeasureMemoryEvery,
                                std::bind_front(&Limits::MeasureMemory, &server->limits_));
  server->expiry_.emplace(settings.expiry, server->simulations_, server->soils_);
  server->simulations_.Open();
  server->SetReady(true);
  return server;
}

absl::Status Server::Listen(const ServerSettings& settings) {
  const ListenerSettings port{.security = settings.security, .limits = limits_, .ready = false};
  RODASOLO_ASSIGN_OR_RETURN(
      listener_, Listener::Start(settings.address,
                                 {SimulationService(simulations_), BatchService(simulations_),
                                  SoilService(soils_)},
                                 port));
  if (settings.http_address.empty()) return absl::OkStatus();
  Gate& gate = listener_->gate();
  const GatewaySettings gateway{.address = settings.http_address,
                                .origins = settings.origins,
                                .security = settings.security,
                                .limits = limits_.settings(),
                                .shortcut = TickShortcut(simulations_, soils_, gate),
                                .ready = [this] { return ready_.load(); },
                                .metrics =
                                    [this, &gate, solvers = settings.solvers] {
                                      return Metrics(services_, gate,
                                                     solvers ? solvers->Names().size() : 0);
                                    }};
  RODASOLO_ASSIGN_OR_RETURN(gateway_, Gateway::Start(gateway, listener_->InProcessChannel()));
  return absl::OkStatus();
}

void Server::SetReady(bool ready) {
  ready_ = ready;
  if (listener_ != nullptr) listener_->SetReady(ready);
}

std::string Server::LongestUnused() const {
  return simulations_.LongestUnused() + soils_.LongestUnused();
}

absl::Status Server::Stop() {
  SetReady(false);
  access_.ShutDown();
  // Before the expiry and the boot are waited for, since either may be waiting on a solver.
  return simulations_.StopAndSave();
}

Server::~Server() {
  Stop().IgnoreError();
  expiry_.reset();
  boot_.reset();
  simulations_.ShutDown().IgnoreError();
  soils_.ShutDown();
}

}  // namespace rodasolo
