#include "tools/cli/soils.h"

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "io/scenario/scenario.h"
#include "net/remote_soil/solver_port.h"
#include "net/soil_key.h"
#include "sim/fallback_soil.h"
#include "tools/cli/command.h"

namespace rodasolo::cli {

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

}  // namespace rodasolo::cli
