#pragma once

#include <memory>
#include <string>

#include "net/grpc/listener.h"
#include "net/remote_soil/attached_solvers.h"
#include "net/remote_soil/soil_host.h"

namespace rodasolo {

// A port where solvers dial in, and which offers nothing else.
class SolverPort {
 public:
  // Port 0 takes any free one.
  static absl::StatusOr<std::unique_ptr<SolverPort>> Start(const std::string& address,
                                                           const Security& security = {});

  // "host:port", with the real port.
  const std::string& address() const { return listener_->address(); }

  // For MakeRemoteSoil.
  const std::shared_ptr<AttachedSolvers>& solvers() const { return solvers_; }

 private:
  SolverPort();

  const std::shared_ptr<AttachedSolvers> solvers_ = std::make_shared<AttachedSolvers>();
  SoilHost host_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace rodasolo
