#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "io/scenario/soil_factory.h"
#include "net/remote_soil/remote_soil.h"
#include "tools/cli/command.h"

namespace rodasolo::cli {

// Makes any built-in soil, or a remote one, which `stop` cancels. Solvers that dial in are found in
// `solvers`. A switch to a fallback is reported to `log`, or else on stderr.
SoilFactory AllSoils(const std::stop_token& stop = {},
                     const std::shared_ptr<AttachedSolvers>& solvers = nullptr,
                     std::function<void(const std::string& line)> log = {},
                     int max_message_bytes = kMaxMessageBytes);

// The same, with a port where solvers dial in, unless `address` is empty. It prints "listening on
// HOST:PORT" to `out`. The port is open while a copy of the factory lives, so keep one until its
// soils are destroyed.
absl::StatusOr<SoilFactory> SoilsListeningOn(const std::string& address,
                                             const std::stop_token& stop, std::FILE* out = stdout);

// Reads a file with a `soil` key, prints its warnings, and checks that the soil can be made.
absl::StatusOr<v1::Soil> LoadSoilFile(const std::string& path,
                                      const SoilFactory& soils = AllSoils());

Command SoilCommand(const SoilFactory& soils);

}  // namespace rodasolo::cli
