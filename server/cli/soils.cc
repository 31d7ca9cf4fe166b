#include "cli/soils.h"

#include "builtin/soils.h"
#include "cli/command.h"
#include "contact/status.h"
#include "net/soil_key.h"
#include "net/solver/solver_port.h"
#include "scenario/scenario.h"
#include "sim/fallback_soil.h"

namespace rodasolo::cli {

SoilFactory AllSoils(const std::stop_token& stop, const std::shared_ptr<AttachedSolvers>& solvers,
                     std::function<void(const std::string&)> log, int max_message_bytes) {
  if (!log) log = [](const std::string& line) { PrintWarnings({line}); };
  const auto one_soil = [stop, solvers, max_message_bytes](const v1::Soil& soil) {
    return soil.has_remote()
               ? MakeRemoteSoil(soil.remote(), stop, solvers, ProgramSecurity(), max_message_bytes)
               : MakeBuiltinSoil(soil);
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
  return SoilFactory([port, soils = AllSoils(stop, port->solvers())](const v1::Soil& soil) {
    return soils(soil);
  });
}

absl::StatusOr<v1::Soil> LoadSoilFile(const std::string& path, const SoilFactory& soils) {
  const absl::StatusOr<LoadedScenario> loaded = LoadScenarioFile(path);
  RODASOLO_ASSIGN_OR_RETURN(v1::Soil soil, SoilOf(loaded));
  PrintWarnings(loaded->warnings);
  const absl::Status made = soils(soil).status();
  if (!made.ok()) return loaded->source.Locate(made);
  return soil;
}

}  // namespace rodasolo::cli
