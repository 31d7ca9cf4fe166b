#include <memory>

#include "base/error.h"
#include "net/remote_soil/solver.h"
#include "tools/cli/command.h"
#include "tools/cli/soils.h"

namespace rodasolo::cli {
namespace {

struct SoilOptions {
  std::string file;
  std::string listen;
  std::string connect;
  std::string name;
};

absl::StatusOr<int> ServeSoilFile(const SoilOptions& options, const SoilFactory& soils) {
  const bool dials = !options.connect.empty();
  if (dials && !options.listen.empty()) return Invalid("give --listen or --connect, not both");
  if (dials == options.name.empty()) {
    return Invalid("--connect and --name go together: --connect HOST:PORT --name NAME");
  }
  RODASOLO_ASSIGN_OR_RETURN(const v1::Soil soil, LoadSoilFile(options.file, soils));
  const SoilMaker make_soil = [&] { return soils(soil, ResourceLimits::Unlimited()); };
  if (dials) return AttachSoil(options.connect, options.name, make_soil, ProgramSecurity());
  return ServeSoil(options.listen.empty() ? "127.0.0.1:50061" : options.listen, make_soil,
                   ProgramSecurity());
}

}  // namespace

Command SoilCommand(const SoilFactory& soils) {
  const auto options = std::make_shared<SoilOptions>();
  return {
      .name = "soil",
      .summary = "Serve one soil as an external solver",
      .details =
          R"(It prints "listening on HOST:PORT" when ready, and serves until SIGINT or SIGTERM.
A run on it gives the same bits as a run with that soil built in.

Example:
  echo 'soil: {bekker: {preset: dry_sand}}' > sand.yaml
  rodasolo soil sand.yaml --listen 127.0.0.1:50061

A scenario then names it:
  soil: {remote: {address: "127.0.0.1:50061"}}

With --connect it dials in to a server, waits for one that is not there yet, and prints
"attached to HOST:PORT as NAME":
  rodasolo soil sand.yaml --connect 127.0.0.1:50051 --name sand
  soil: {remote: {name: sand}})",
      .options = {{"SOIL", "A YAML or JSON file with a `soil` key", &options->file, "", true},
                  {"--listen",
                   "Where to listen (default: 127.0.0.1:50061); port 0 takes a free one",
                   &options->listen, "HOST:PORT"},
                  {"--connect", "Dial in to this server, and do not listen", &options->connect,
                   "HOST:PORT"},
                  {"--name", "What that server's scenarios call it", &options->name, "NAME"}},
      .run = [options, soils] { return ServeSoilFile(*options, soils); },
      .has_links = true,
      .is_daemon = true,
  };
}

}  // namespace rodasolo::cli
