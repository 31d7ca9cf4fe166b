// The cost of a step in which many bodies touch: a jam of carts, a field of rocks and a heap.
#include "bench/contact_bench.h"

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <variant>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "base/machine.h"
#include "bench/meters.h"
#include "bench/scenes.h"
#include "sim/world.h"

namespace rodasolo {
namespace {

constexpr int kStepsInTenSeconds = 600;

// They start 0.8 m apart on a ring, facing its centre. Their distances from it differ, so that they
// do not form a perfect arch.
std::string CartsOnARing(int count, double speed) {
  std::string carts;
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * kPi * i / count;
    const double radius = 0.5 + 0.8 * count / (2 * kPi) + 0.1 * (i % 3);
    absl::StrAppendFormat(
        &carts, "{preset: cart, start: {x: %f, y: %f, heading_deg: %f}, commands: [{speed: %f}]}, ",
        radius * std::cos(angle), radius * std::sin(angle), 180 + 360.0 * i / count, speed);
  }
  return carts;
}

// Eight layers of 5 × 5 boxes and spheres, the highest of which falls about 2 m.
std::string FallingBodies() {
  std::string bodies;
  for (int i = 0; i < 200; ++i) {
    const int row = i / 5 % 5;
    const int layer = i / 25;
    absl::StrAppendFormat(&bodies,
                          "{%s, mass: 2, position: [%f, %f, %f], rotation_deg: [%d, %d, %d]}, ",
                          i % 2 == 0 ? "box: [0.18, 0.14, 0.1]" : "sphere: 0.1",
                          0.3 * (i % 5) + 0.02 * std::sin(i), 0.3 * row + 0.02 * std::cos(3 * i),
                          0.15 + 0.3 * layer, 17 * i % 90, 29 * i % 90, 43 * i % 90);
  }
  return absl::StrCat("{plane: {}, bodies: [", bodies, "]}");
}

// The loose bodies in JSON, from which report.py builds the same scene in MuJoCo.
std::string DescribeLooseBodies(const World& world) {
  const auto describe = [](std::string* out, const Rover& body) {
    const Geometry& geometry = body.model->colliders.front().solid->geometry();
    const auto* box = std::get_if<BoxGeometry>(&geometry);
    const Vec3 size =
        box != nullptr ? box->half_size : Vec3(std::get<SphereGeometry>(geometry).radius, 0, 0);
    const Vec3& at = body.state.body.base.position;
    const Quat& turn = body.state.body.base.orientation;
    absl::StrAppendFormat(out,
                          R"({"type": "%s", "size": "%f %f %f", "mass": %f, "pos": "%f %f %f", )"
                          R"("quat": "%f %f %f %f"})",
                          box != nullptr ? "box" : "sphere", size.x(), size.y(), size.z(),
                          body.model->mass, at.x(), at.y(), at.z(), turn.w(), turn.x(), turn.y(),
                          turn.z());
  };
  return absl::StrCat("[", absl::StrJoin(world.loose_bodies(), ", ", describe), "]");
}

uint64_t CountMisses(const World& world) {
  uint64_t misses = 0;
  for (const Rover& member : world.members()) misses += member.state.stats.solver_misses;
  return misses;
}

absl::Status TimeEachStep(benchmark::State& timer, Simulation& simulation) {
  const World& world = simulation.world();
  timer.SetLabel(DescribeLooseBodies(world));
  std::vector<Vec3> starts;
  for (const Rover& body : world.loose_bodies()) starts.push_back(body.state.body.base.position);
  std::vector<double> steps;
  double missed_steps = 0;
  for ([[maybe_unused]] const auto tick : timer) {
    const uint64_t misses = CountMisses(world);
    const double before = ThreadMicros();
    RODASOLO_RETURN_IF_ERROR(simulation.Step());
    steps.push_back(ThreadMicros() - before);
    if (CountMisses(world) > misses) ++missed_steps;
  }
  double moved = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    if ((world.loose_bodies()[i].state.body.base.position - starts[i]).norm() > 0.05) ++moved;
  }
  const double total = std::accumulate(steps.begin(), steps.end(), 0.0);
  timer.counters = {{"mean_us", total / static_cast<double>(steps.size())},
                    {"p99_us", Quantile(steps, 0.99)},
                    {"worst_us", std::ranges::max(steps)},
                    {"misses", missed_steps},
                    {"moved", moved},
                    {"x", world.rovers().front().state.body.base.position.x()}};
  return absl::OkStatus();
}

// On one thread, so that this thread's time is all of it.
absl::Status TimeScene(benchmark::State& timer, const std::string& terrain,
                       const std::string& rovers) {
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scene, LoadScene(terrain, rovers, kRigidSoil));
  RODASOLO_ASSIGN_OR_RETURN(
      const auto simulation,
      Simulation::Create(std::move(scene), MakeBuiltinSoil, "bench", ResourceLimits::Unlimited()));
  const int previous = ComputeThreads();
  SetComputeThreads(1);
  const absl::Status status = TimeEachStep(timer, *simulation);
  SetComputeThreads(previous);
  return status;
}

}  // namespace

void AddContactBenchmarks(bool& failed) {
  const auto add = [&](const std::string& name, const std::string& terrain,
                       const std::string& rovers, int steps) {
    AddRow(name.c_str(), failed, [=](benchmark::State& timer) {
      return TimeScene(timer, terrain, rovers);
    })->Iterations(steps);
  };
  for (const int count : {1, 10, 30, 100}) {
    for (const double speed : {0.5, 1.0, 3.0}) {
      add(absl::StrCat("contacts/carts/", count, "/", speed), "{plane: {}}",
          CartsOnARing(count, speed), kStepsInTenSeconds);
    }
  }
  add("contacts/heap", FallingBodies(), "{start: {y: 100}, commands: [{brake: 1}]}",
      kStepsInTenSeconds / 2);
  // A rover in JSON. report.py passes the baseline's rocker-bogie, with or without a blade.
  const char* given = std::getenv("RODASOLO_BENCH_ROVER");
  for (int seed = 0; given != nullptr && seed < 5; ++seed) {
    add(absl::StrCat("contacts/rocks/", seed),
        absl::StrCat("{plane: {}, rocks: {loose: true, count: 200, diameter: 0.3, size: [10, 2], "
                     "center: [6.5, 0], clear_radius: 0, seed: ",
                     seed, "}}"),
        given, kStepsInTenSeconds);
  }
}

}  // namespace rodasolo
