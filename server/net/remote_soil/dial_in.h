#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "net/grpc/security.h"
#include "service/soil/soil_host.h"

namespace rodasolo {

struct DialInSettings {
  std::string server;  // "host:port" of `rodasolo serve`, or of a command with --listen.
  std::string name;    // What scenarios call it: `soil: {remote: {name: NAME}}`.
  // Called each time that the server accepts it.
  std::function<void()> on_attached = [] {};
  // Called each time that it starts waiting, or the reason changes.
  std::function<void(const std::string& why)> on_waiting = [](const std::string& /*why*/) {};
  Security security;
};

// Dials in to a server, and answers its calls until `stop`. Each simulation gets its own Soil. It
// waits for an absent server or a taken name, and reconnects after a break, keeping its soils. It
// fails only where waiting would not help.
absl::Status DialIn(const DialInSettings& settings, SoilMaker make_soil,
                    const std::stop_token& stop);

}  // namespace rodasolo
