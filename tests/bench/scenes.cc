#include "bench/scenes.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <map>

#include "base/error.h"
#include "service/call/call.h"

namespace rodasolo {
namespace {

struct HillsFile {
  explicit HillsFile(int nodes) {
    const auto at = [=](int node) { return 0.25 * (node - (nodes - 1) / 2.0); };
    std::ofstream file(path);
    file << std::setprecision(17) << "ncols " << nodes << "\nnrows " << nodes
         << "\nxllcorner 0\nyllcorner 0\ncellsize 0.25";
    for (int i = 0; i < nodes * nodes; ++i) {
      file << (i % nodes == 0 ? '\n' : ' ')
           << 0.1 * std::sin(0.5 * at(i % nodes)) * std::cos(0.4 * at(i / nodes));
    }
    file << '\n';
  }
  ~HillsFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / (RandomId("hills-") + ".asc");
};

}  // namespace

std::string FourWheels(const char* probe, const std::string& more) {
  return absl::StrCat(R"({chassis: {mass: 100, size: [1.2, 0.8, 0.3]},
    every_wheel: {radius: 0.25, width: 0.2, spin_inertia: 0.6, max_torque: 40, probe: )",
                      probe, R"(,
                  suspension: {frequency: 1.5, damping_ratio: 0.5}},
    wheels: [{position: [0.6, 0.6, -0.4], steering: {}}, {position: [0.6, -0.6, -0.4], steering: {}},
             {position: [-0.6, 0.6, -0.4]}, {position: [-0.6, -0.6, -0.4]}],
    drive: ackermann, commands: [{speed: 1, yaw_rate: 0.25}], )",
                      more, "}");
}

std::string Hills(int nodes) {
  static std::map<int, HillsFile> files;
  const HillsFile& file = files.try_emplace(nodes, nodes).first->second;
  return absl::StrCat("{heightfield: {file: '", file.path.string(), "'}}");
}

absl::StatusOr<LoadedScenario> LoadScene(const std::string& terrain, const std::string& rovers,
                                         const std::string& soil) {
  v1::ScenarioSource source;
  source.set_text(
      absl::StrCat("{terrain: ", terrain, ", soil: ", soil, ", rovers: [", rovers, "]}"));
  return LoadScenario(source, ResourceLimits::Unlimited());
}

absl::StatusOr<std::unique_ptr<Simulation>> Start(absl::StatusOr<LoadedScenario> scene,
                                                  const SoilFactory& soils) {
  RODASOLO_RETURN_IF_ERROR(scene.status());
  RODASOLO_ASSIGN_OR_RETURN(auto simulation, Simulation::Create(*std::move(scene), soils, "bench",
                                                                ResourceLimits::Unlimited()));
  for (int step = 0; step < 120; ++step) RODASOLO_RETURN_IF_ERROR(simulation->Step());
  return simulation;
}

absl::StatusOr<std::unique_ptr<Simulation>> OnTheHills(const std::string& rover,
                                                       const std::string& soil,
                                                       const SoilFactory& soils) {
  return Start(LoadScene(Hills(), rover, soil), soils);
}

absl::Status CheckStillDriving(const Simulation& simulation) {
  v1::SimulationState state;
  simulation.ReadSummary(&state);
  return state.event_count() == 0 ? absl::OkStatus()
                                  : absl::InternalError(state.events(0).ShortDebugString());
}

benchmark::internal::Benchmark* AddRow(const char* name, bool& failed,
                                       const std::function<absl::Status(benchmark::State&)>& time) {
  const auto run = [time, &failed](benchmark::State& timer) {
    const absl::Status status = time(timer);
    if (status.ok()) return;
    failed = true;
    timer.SkipWithError(status.ToString().c_str());
  };
  return benchmark::RegisterBenchmark(name, run)->Unit(benchmark::kMicrosecond);
}

}  // namespace rodasolo
