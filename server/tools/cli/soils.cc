#include "tools/cli/soils.h"

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "io/scenario/scenario.h"
#include "net/remote_soil/solver.h"
#include "sim/fallback_soil.h"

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

SoilFactory AllSoils(const std::stop_token& stop, const std::shared_ptr<AttachedSolvers>& solvers,
                     std::function<void(const std::string&)> log, int max_message_bytes) {
  if (!log) log = [](const std::string& line) { PrintWarnings({line}); };
  const auto one_soil = [stop, solvers, max_message_bytes](const v1::Soil& soil,
                                                           const ResourceLimits& limits) {
    return soil.has_remote() ? MakeRemoteSoil(soil.remote(), limits, stop, solvers,
                                              ProgramSecurity(), max_message_bytes)
                             : MakeBuiltinSoil(soil, limits);
  };
  return WithFallbacks(one_soil, std::move(log));
}

absl::StatusOr<SoilFactory> SoilsListeningOn(const std::string& address,
                                             const std::stop_token& stop, std::FILE* out) {
  if (address.empty()) return AllSoils(stop);
  RODASOLO_ASSIGN_OR_RETURN(const std::shared_ptr<SolverPort> port,
                            SolverPort::Start(address, ProgramSecurity()));
  std::fprintf(out, "listening on %s\n", port->address().c_str());
  std::fflush(out);
  return SoilFactory(
      [port, soils = AllSoils(stop, port->solvers())](
          const v1::Soil& soil, const ResourceLimits& limits) { return soils(soil, limits); });
}

absl::StatusOr<v1::Soil> LoadSoilFile(const std::string& path, const SoilFactory& soils) {
  const absl::StatusOr<LoadedScenario> loaded = LoadScenarioFile(path, ResourceLimits::Unlimited());
  RODASOLO_ASSIGN_OR_RETURN(v1::Soil soil, SoilOf(loaded));
  PrintWarnings(loaded->warnings);
  const absl::Status made = soils(soil, ResourceLimits::Unlimited()).status();
  if (!made.ok()) return loaded->source.Locate(made);
  return soil;
}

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
      .is_networked = true,
      .is_daemon = true,
  };
}

}  // namespace rodasolo::cli
