// Serves a soil. An outside solver gets these through rodasolo/solver.h.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/grpc/listener.h"
#include "net/remote_soil/dial_in.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

// Returns the ground's effect on one wheel over the next `dt` seconds. Only `force` is required,
// and `wheel_id` is filled in. It is called concurrently, and only for wheels that have `ground`.
using WheelLaw = std::function<ContactResult(const WheelState& wheel, double dt)>;

// The same for a body that has `ground`, such as a belly, a blade or a rock. It returns any number
// of contacts, and their `body_id` is filled in.
using BodyLaw = std::function<std::vector<ContactResult>(const BodyState& body,
                                                         const ColliderShape& shape, double dt)>;

// Plain functions as a stateless soil. With no `body_law`, bodies meet rigid ground.
SoilMaker SoilFromLaw(std::string name, WheelLaw law, BodyLaw body_law = nullptr);

// WheelContactService, answered by `host`, which must outlive it.
NamedService SoilService(SoilHost& host);

// Serves a soil from its own threads, until it is destroyed. Each simulation gets its own Soil.
class SoilServer {
 public:
  // Port 0 takes any free one.
  static absl::StatusOr<std::unique_ptr<SoilServer>> Start(const std::string& address,
                                                           SoilMaker make_soil,
                                                           const Security& security = {});
  ~SoilServer() { host_.ShutDown(); }

  // "host:port", with the real port.
  const std::string& address() const { return listener_->address(); }

 private:
  friend class SolverPort;
  SoilServer(SoilMaker make_soil, ServerHooks hooks)
      : host_(std::move(make_soil), std::move(hooks)) {}
  absl::Status Listen(const std::string& address, const Security& security);

  SoilHost host_;
  std::unique_ptr<Listener> listener_;
};

// A port that only accepts solvers that dial in.
class SolverPort {
 public:
  static absl::StatusOr<std::unique_ptr<SolverPort>> Start(const std::string& address,
                                                           const Security& security = {});

  const std::string& address() const { return server_.address(); }
  const std::shared_ptr<AttachedSolvers>& solvers() const { return solvers_; }

 private:
  const std::shared_ptr<AttachedSolvers> solvers_ = std::make_shared<AttachedSolvers>();
  SoilServer server_{
      [] { return absl::UnimplementedError("this port only takes solvers that dial in"); },
      {.solvers = solvers_}};
};

// A solver's whole main function: prints "listening on HOST:PORT", and serves until SIGINT or
// SIGTERM. Returns the exit code, after printing any error to stderr.
int ServeSoil(const std::string& address, SoilMaker make_soil,
              const absl::StatusOr<Security>& security = Security::FromEnvironment());

// The same for a solver that dials in, as DialIn does. It prints "attached to HOST:PORT as NAME"
// each time that the server accepts it, and reports on stderr what it is waiting for.
int AttachSoil(const std::string& server, const std::string& name, const SoilMaker& make_soil,
               const absl::StatusOr<Security>& security = Security::FromEnvironment());

}  // namespace rodasolo
