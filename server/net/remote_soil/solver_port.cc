#include "net/remote_soil/solver_port.h"

#include "base/error.h"
#include "net/remote_soil/soil_service.h"

namespace rodasolo {

SolverPort::SolverPort()
    : host_([] { return absl::UnimplementedError("this port only takes solvers that dial in"); },
            {.solvers = solvers_}) {}

absl::StatusOr<std::unique_ptr<SolverPort>> SolverPort::Start(const std::string& address,
                                                              const Security& security) {
  std::unique_ptr<SolverPort> port(new SolverPort);
  RODASOLO_ASSIGN_OR_RETURN(port->listener_,
                            Listener::Start(address, {SoilService(port->host_)},
                                            {.security = security, .for_streams = true}));
  return port;
}

}  // namespace rodasolo
