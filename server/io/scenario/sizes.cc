#include "io/scenario/sizes.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/resource_limits.h"
#include "io/scenario/outline.h"
#include "io/scenario/presets.h"
#include "io/scenario/source_map.h"
#include "io/scenario/urdf/import.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// A rover's joints are solved together, at a cost that grows with the cube of their number.
constexpr size_t kMaxRoverParts = 512;

absl::Status AtMost(uint64_t most, uint64_t count, const std::string& path, const char* what) {
  if (count <= most) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat(path, " has ", count, " ", what, "; it may have at most ", most));
}

// A state must fit in a message, and a step cannot be cancelled.
absl::Status CheckStepSize(const v1::Scenario& scenario, uint64_t wheels) {
  uint64_t scanned = 0;
  for (const v1::Rover& rover : scenario.rovers()) {
    scanned += uint64_t{rover.height_scan().columns()} * rover.height_scan().rows();
  }
  RODASOLO_RETURN_IF_ERROR(AtMost(8'000'000, scanned, "rovers", "points of height scans"));
  v1::SolverSettings solver = scenario.solver();
  FillDefaults(solver);
  return AtMost(1'000'000, wheels * solver.substeps() * solver.attempts(), "solver",
                "substeps × attempts × wheels");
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
  return base->wheels_size() + std::ranges::count_if(rover.wheels, is_new);
}

// Reads each file once for each set of changes that could decide which links are wheels. A file
// that is at fault counts for nothing here, and is reported when its rover is completed.
uint64_t CountUrdfWheels(const v1::Rover& rover, std::map<std::string, uint64_t>& known,
                         const ResourceLimits& limits) {
  v1::Rover changes;
  changes.set_urdf(rover.urdf());
  *changes.mutable_wheels() = rover.wheels();
  *changes.mutable_links() = rover.links();
  *changes.mutable_every_wheel() = rover.every_wheel();
  const auto [entry, is_new] = known.try_emplace(changes.SerializeAsString());
  if (std::vector<std::string> warnings; is_new) {
    const absl::StatusOr<v1::Rover> base = ImportUrdf(rover.urdf(), rover, warnings, limits);
    if (base.ok()) entry->second = base->wheels_size();
  }
  return entry->second;
}

// Checks a running total of wheels. The check also measures the memory, so it is made only once
// for each few hundred rovers.
class WheelTally {
 public:
  explicit WheelTally(const ResourceLimits& limits) : limits_(limits) {}

  absl::Status Add(uint64_t wheels) {
    wheels_ += wheels;
    return ++rovers_ % 256 == 0 ? Check() : absl::OkStatus();
  }
  absl::Status Check() const {
    return Prefixed(limits_.CheckWheels(wheels_), "rovers, by ", IndexPath("rovers", rovers_ - 1),
                    ", ");
  }
  uint64_t wheels() const { return wheels_; }
  int rovers() const { return rovers_; }

 private:
  const ResourceLimits& limits_;
  uint64_t wheels_ = 0;
  int rovers_ = 0;
};

}  // namespace

absl::Status PrecheckFleetText(const std::string& text, const ResourceLimits& limits) {
  // Bytes. A shorter text is parsed quickly, and its errors then name their lines.
  constexpr size_t kMinTextSize = 16 << 10;
  if (text.size() < kMinTextSize) return absl::OkStatus();
  WheelTally tally(limits);
  RODASOLO_RETURN_IF_ERROR(OutlineRovers(text, kMaxRoverParts + 1, [&](const RoverOutline& rover) {
    if (rover.wheels.size() <= kMaxRoverParts) return tally.Add(CountWheels(rover));
    return absl::ResourceExhaustedError(absl::StrCat(IndexPath("rovers", tally.rovers()),
                                                     " has too many wheels; it may have at most ",
                                                     kMaxRoverParts));
  }));
  return tally.Check();
}

absl::Status PrecheckFleet(const v1::Scenario& scenario, const ResourceLimits& limits) {
  constexpr int kMinRovers = 100;  // Fewer are completed quickly.
  if (scenario.rovers_size() < kMinRovers) return absl::OkStatus();
  WheelTally tally(limits);
  std::map<std::string, uint64_t> urdf_wheels;
  for (const v1::Rover& rover : scenario.rovers()) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckCancelled(), "rovers "));
    RoverOutline outline{.preset = rover.preset()};
    for (const v1::Wheel& wheel : rover.wheels()) outline.wheels.emplace_back(wheel.name());
    RODASOLO_RETURN_IF_ERROR(tally.Add(
        rover.has_urdf() ? CountUrdfWheels(rover, urdf_wheels, limits) : CountWheels(outline)));
  }
  RODASOLO_RETURN_IF_ERROR(tally.Check());
  return CheckStepSize(scenario, tally.wheels());
}

absl::Status CheckRoverSize(const v1::Rover& rover, const std::string& path) {
  const int parts = rover.wheels_size() + rover.links_size() + rover.couplings_size() +
                    rover.differentials_size() + rover.anti_roll_bars_size();
  RODASOLO_RETURN_IF_ERROR(
      AtMost(kMaxRoverParts, parts, path, "wheels, links and ties between them"));
  // Each wheel gets a copy of these two.
  RODASOLO_RETURN_IF_ERROR(AtMost(1000, rover.name().size(), path + ".name", "bytes"));
  return AtMost(16'384, rover.every_wheel().ByteSizeLong(), path + ".every_wheel", "bytes");
}

absl::Status CheckScenarioSize(const v1::Scenario& scenario, const ResourceLimits& limits) {
  uint64_t wheels = 0;
  uint64_t targets = 0;
  for (const v1::Rover& rover : scenario.rovers()) {
    wheels += rover.wheels_size();
    targets += uint64_t{1} * rover.commands_size() * (rover.wheels_size() + rover.links_size());
  }
  RODASOLO_RETURN_IF_ERROR(CheckStepSize(scenario, wheels));
  constexpr uint64_t kBytesOfTarget = 64;
  constexpr uint64_t kBytesOfBody = 1024;
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(targets * kBytesOfTarget), "rovers, for its commands, "));
  return Prefixed(limits.CheckMemory(scenario.terrain().bodies_size() * kBytesOfBody),
                  "terrain.bodies ");
}

}  // namespace rodasolo
