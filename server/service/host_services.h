#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "io/scenario/soil_factory.h"
#include "service/call/limits.h"
#include "service/call/log.h"
#include "service/saving/recording_queue.h"

namespace rodasolo {

class ClientAccess;
class StateSaver;

struct ServerCounts {
  std::atomic<uint64_t> steps = 0;
  std::atomic<uint64_t> expired = 0;
};

// The server-wide objects that the handlers and simulations use. It outlives them.
struct HostServices {
  SoilFactory soils;
  Log log;
  Limits& limits;
  ClientAccess& access;
  ServerCounts& counts;
  RecordingLimits& recordings;
  StateSaver* saver = nullptr;  // Null: simulations end with the server.
  // Names the simulations and bodies to delete when there is no room for another.
  std::function<std::string()> unused_simulations = [] { return std::string(); };
};

}  // namespace rodasolo
