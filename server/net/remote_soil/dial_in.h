#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "net/grpc/security.h"
#include "net/remote_soil/soil_host.h"

namespace rodasolo {

struct DialInSettings {
  std::string server;  // "host:port" of `rodasolo serve`, or of a command with --listen.
  std::string name;    // What scenarios call it: `soil: {remote: {name: NAME}}`.
  // Each time that the server welcomes it.
  std::function<void()> on_attached = [] {};
  // Each time that it begins to wait, or waits for a new reason.
  std::function<void(const std::string& why)> on_waiting = [](const std::string& /*why*/) {};
  Security security;
};

// Dials in to a server, and answers its calls until `stop`. Each simulation gets its own Soil. It
// waits for a server that is absent and for a name that is taken, and dials again when the
// connection breaks, with its soils as they were. It fails only where waiting would not help.
absl::Status DialIn(const DialInSettings& settings, SoilMaker make_soil,
                    const std::stop_token& stop);

}  // namespace rodasolo
