#include "io/scenario/size_limits.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/error.h"
#include "io/scenario/outline.h"
#include "io/scenario/presets.h"
#include "io/urdf/import.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// A rover's joints are solved together, at a cost that grows with the cube of their number.
constexpr size_t kMaxRoverParts = 512;

template <typename... Parts>
absl::Status TooLarge(const std::string& path, const Parts&... detail) {
  return FieldError{absl::StatusCode::kResourceExhausted, path, absl::StrCat(detail...)}.ToStatus();
}

absl::Status AtMost(uint64_t max, uint64_t count, const std::string& path, const char* what) {
  if (count <= max) return absl::OkStatus();
  return TooLarge(path, " has ", count, " ", what, "; it may have at most ", max);
}

uint64_t CountLooseBodies(const v1::Terrain& terrain) {
  uint64_t count = std::ranges::count_if(terrain.bodies(), &v1::Body::has_mass);
  if (terrain.generated().loose_rocks()) count += terrain.generated().rocks();
  v1::ScatteredRocks rocks = terrain.rocks();
  FillDefaults(rocks);
  return count + (rocks.loose() ? rocks.count() : 0);
}

// Bounds one step, because its state must fit in a message and it cannot be cancelled.
absl::Status CheckStepSize(const v1::Scenario& scenario, uint64_t wheels) {
  uint64_t scanned = 0;
  for (const v1::Rover& rover : scenario.rovers()) {
    scanned += uint64_t{rover.height_scan().columns()} * rover.height_scan().rows();
  }
  RODASOLO_RETURN_IF_ERROR(AtMost(8'000'000, scanned, "rovers", "points of height scans"));
  v1::SolverSettings solver = scenario.solver();
  FillDefaults(solver);
  return AtMost(1'000'000, wheels * solver.substeps() * solver.attempts(), "solver",
                "substeps × attempts × wheels, colliders and loose bodies");
}

// A lower bound. A listed wheel replaces the base's of that name, or else is added.
uint64_t CountWheels(const RoverOutline& rover) {
  const v1::Rover* base = nullptr;
  if (!rover.has_unknown_base && (!rover.preset.empty() || rover.wheels.empty())) {
    base = FindRoverPreset(rover.preset.empty() ? "cart" : rover.preset);
  }
  if (base == nullptr) return std::max<uint64_t>(rover.wheels.size(), 1);
  const auto is_new = [base](std::string_view name) {
    return std::ranges::none_of(base->wheels(), [&](auto& wheel) { return wheel.name() == name; });
  };
  const uint64_t colliders = rover.may_change_colliders ? 0 : CountColliders(*base);
  return std::max<uint64_t>(
      base->wheels_size() + std::ranges::count_if(rover.wheels, is_new) + colliders, 1);
}

// Reads each file once for each set of changes that could decide which links are wheels. A bad
// file counts as 0 here, and is reported when its rover is completed.
uint64_t CountUrdfWheels(const v1::Rover& rover, std::map<std::string, uint64_t>& known,
                         const ResourceLimits& limits) {
  v1::Rover changes;
  changes.set_urdf(rover.urdf());
  *changes.mutable_wheels() = rover.wheels();
  *changes.mutable_links() = rover.links();
  *changes.mutable_every_wheel() = rover.every_wheel();
  const auto [entry, is_new] = known.try_emplace(changes.SerializeAsString());
  if (std::vector<std::string> warnings; is_new) {
    HullReader unused;
    const absl::StatusOr<v1::Rover> base =
        ImportUrdf(rover.urdf(), rover, UrdfShapes::kNone, unused, warnings, limits);
    if (base.ok()) entry->second = base->wheels_size();
  }
  return entry->second;
}

// The check also measures the memory, so it is made only once for each few hundred rovers.
class WheelCounter {
 public:
  explicit WheelCounter(const ResourceLimits& limits) : limits_(limits) {}

  absl::Status Add(uint64_t wheels) {
    wheels_ += wheels;
    return ++rovers_ % 256 == 0 ? Check() : absl::OkStatus();
  }
  absl::Status Check() const { return CheckWheelTotal(wheels_, rovers_ - 1, limits_); }
  uint64_t wheels() const { return wheels_; }
  int rovers() const { return rovers_; }

 private:
  const ResourceLimits& limits_;
  uint64_t wheels_ = 0;
  int rovers_ = 0;
};

}  // namespace

uint64_t CountColliders(const v1::Rover& rover) {
  uint64_t count = rover.chassis().colliders_size();
  for (const v1::Link& link : rover.links()) count += link.colliders_size();
  return count;
}

uint64_t CountWheelsAndColliders(const v1::Rover& rover) {
  return std::max<uint64_t>(rover.wheels_size() + CountColliders(rover), 1);
}

absl::Status CheckLooseBodies(const v1::Terrain& terrain) {
  return AtMost(kMaxLooseBodies, CountLooseBodies(terrain), "terrain", "loose bodies and rocks");
}

uint64_t SizeOfSurface(const v1::Wheel& wheel) {
  const v1::Mesh& surface = wheel.mesh().surface();
  return std::max((surface.triangles_size() + 2) / 3, surface.vertices_size() / 9);
}

absl::Status CheckWheelTriangleTotal(uint64_t triangles, const std::string& path,
                                     const ResourceLimits& limits) {
  // A snapshot's scenario and a solver's set-up are each one message, of about 40 MB at this limit.
  constexpr uint64_t kMaxTriangles = 2'000'000;
  constexpr uint64_t kBytesPerWheelTriangle = 150;  // In the scenario, the model and their copies.
  if (triangles == 0) return absl::OkStatus();
  if (triangles > kMaxTriangles) {
    return TooLarge(path, " brings the wheels' meshes to ", triangles, " triangles; all wheels ",
                    "together may have at most ", kMaxTriangles, ", so decimate the meshes");
  }
  return AtField(limits.CheckMemory(triangles * kBytesPerWheelTriangle), path, " ");
}

absl::Status CheckEveryWheelSurface(const v1::Rover& rover, const v1::Rover& base,
                                    const std::string& path, const ResourceLimits& limits) {
  if (!rover.every_wheel().mesh().has_surface()) return absl::OkStatus();
  std::set<std::string> names;
  for (const v1::Wheel& wheel : rover.wheels()) names.insert(wheel.name());
  for (const v1::Wheel& wheel : base.wheels()) names.insert(wheel.name());
  return CheckWheelTriangleTotal(names.size() * SizeOfSurface(rover.every_wheel()),
                                 path + ".every_wheel.mesh", limits);
}

absl::Status CheckWheelTotal(uint64_t wheels, int last_rover, const ResourceLimits& limits) {
  return AtField(limits.CheckWheels(wheels), "rovers", ", by rovers[", last_rover,
                 "] and counting colliders as wheels, ");
}

absl::Status PrecheckFleetText(const std::string& text, const ResourceLimits& limits) {
  // Bytes. A shorter text is parsed quickly, and its errors then name their lines.
  constexpr size_t kMinTextSize = 16 << 10;
  if (text.size() < kMinTextSize) return absl::OkStatus();
  WheelCounter counter(limits);
  RODASOLO_RETURN_IF_ERROR(OutlineRovers(text, kMaxRoverParts + 1, [&](const RoverOutline& rover) {
    if (rover.wheels.size() <= kMaxRoverParts) return counter.Add(CountWheels(rover));
    return TooLarge(IndexPath("rovers", counter.rovers()),
                    " has too many wheels; it may have at most ", kMaxRoverParts);
  }));
  return counter.Check();
}

absl::Status PrecheckFleet(const v1::Scenario& scenario, const ResourceLimits& limits) {
  constexpr int kMinRovers = 100;  // Fewer are completed quickly.
  if (scenario.rovers_size() < kMinRovers) return absl::OkStatus();
  WheelCounter counter(limits);
  std::map<std::string, uint64_t> urdf_wheels;
  for (const v1::Rover& rover : scenario.rovers()) {
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), "rovers", " "));
    RoverOutline outline{.preset = rover.preset(), .may_change_colliders = !rover.links().empty()};
    for (const v1::Wheel& wheel : rover.wheels()) outline.wheels.emplace_back(wheel.name());
    RODASOLO_RETURN_IF_ERROR(counter.Add(
        rover.has_urdf() ? CountUrdfWheels(rover, urdf_wheels, limits) : CountWheels(outline)));
  }
  RODASOLO_RETURN_IF_ERROR(counter.Check());
  return CheckStepSize(scenario, counter.wheels());
}

absl::Status CheckRoverSize(const v1::Rover& rover, const std::string& path) {
  const int parts = rover.wheels_size() + rover.links_size() + rover.couplings_size() +
                    rover.differentials_size() + rover.anti_roll_bars_size();
  RODASOLO_RETURN_IF_ERROR(
      AtMost(kMaxRoverParts, parts, path, "wheels, links and ties between them"));
  RODASOLO_RETURN_IF_ERROR(AtMost(kMaxRoverColliders, CountColliders(rover), path, "colliders"));
  // Each wheel gets a copy of these two. A mesh's surface has a limit of its own.
  RODASOLO_RETURN_IF_ERROR(AtMost(1000, rover.name().size(), path + ".name", "bytes"));
  const v1::Wheel& every = rover.every_wheel();
  return AtMost(16'384, every.ByteSizeLong() - every.mesh().surface().ByteSizeLong(),
                path + ".every_wheel", "bytes");
}

absl::Status CheckScenarioSize(const v1::Scenario& scenario, const ResourceLimits& limits) {
  uint64_t wheels = 0;
  uint64_t targets = 0;
  for (const v1::Rover& rover : scenario.rovers()) {
    wheels += CountWheelsAndColliders(rover);
    targets += uint64_t{1} * rover.commands_size() * (rover.wheels_size() + rover.links_size());
  }
  const v1::Terrain& terrain = scenario.terrain();
  if (const uint64_t loose = CountLooseBodies(terrain); loose > 0) {
    wheels += loose;
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckWheels(wheels), "terrain",
                                     ", counting loose bodies and the rovers' parts as wheels, "));
  }
  RODASOLO_RETURN_IF_ERROR(CheckStepSize(scenario, wheels));
  constexpr uint64_t kBytesPerTarget = 64;
  constexpr uint64_t kBytesPerBody = 1024;
  RODASOLO_RETURN_IF_ERROR(
      AtField(limits.CheckMemory(targets * kBytesPerTarget), "rovers", ", for its commands, "));
  const uint64_t bodies = terrain.bodies_size() + terrain.rocks().count();
  return AtField(limits.CheckMemory(bodies * kBytesPerBody), "terrain.bodies", " ");
}

}  // namespace rodasolo
