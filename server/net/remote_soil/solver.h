// Serves a soil. An outside solver gets these through rodasolo/solver.h.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "boundary/soil.h"
#include "net/grpc/listener.h"
#include "net/remote_soil/dial_in.h"
#include "net/remote_soil/soil_host.h"

namespace rodasolo {

// What the ground does to one wheel over the next `dt` seconds; `force` is enough, and `wheel_id`
// is filled in. It is asked only about wheels that have `ground`, and from several threads at once.
using WheelLaw = std::function<ContactResult(const WheelState& wheel, double dt)>;

// A plain function as a stateless soil.
SoilMaker SoilFromLaw(std::string name, WheelLaw law);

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
  explicit SoilServer(SoilMaker make_soil) : host_(std::move(make_soil)) {}

  SoilHost host_;
  std::unique_ptr<Listener> listener_;
};

// A solver's whole main: prints "listening on HOST:PORT", and serves until SIGINT or SIGTERM.
// Returns the exit code; if that is not 0, it has said why on stderr.
int ServeSoil(const std::string& address, SoilMaker make_soil,
              const absl::StatusOr<Security>& security = Security::FromEnvironment());

// The same for a solver that dials in, as DialIn does. It prints "attached to HOST:PORT as NAME"
// each time that the server welcomes it, and says on stderr what it waits for.
int AttachSoil(const std::string& server, const std::string& name, const SoilMaker& make_soil,
               const absl::StatusOr<Security>& security = Security::FromEnvironment());

}  // namespace rodasolo
