// Size limits, so that a short scenario cannot demand hours of work or gigabytes of memory.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "base/resource_limits.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

inline constexpr uint64_t kMaxLooseBodies = 10'000;

// Those of its chassis and links, without the chassis's box.
uint64_t CountColliders(const v1::Rover& rover);

// What it counts toward the limit on wheels; at least 1.
uint64_t CountWheelsAndColliders(const v1::Rover& rover);

absl::Status CheckRoverSize(const v1::Rover& rover, const std::string& path);
absl::Status CheckLooseBodies(const v1::Terrain& terrain);

// The triangles of its `mesh.surface`, or as many as would take the memory of its vertices.
uint64_t SizeOfSurface(const v1::Wheel& wheel);

// Each wheel has its own copy of a mesh. `triangles` is the total of the wheels up to `path`.
absl::Status CheckWheelTriangleTotal(uint64_t triangles, const std::string& path,
                                     const ResourceLimits& limits);

// The same check, before `every_wheel` is copied to the wheels of the rover and of its base.
absl::Status CheckEveryWheelSurface(const v1::Rover& rover, const v1::Rover& base,
                                    const std::string& path, const ResourceLimits& limits);

// `wheels` is the total, with colliders, of the rovers up to and including `last_rover`.
absl::Status CheckWheelTotal(uint64_t wheels, int last_rover, const ResourceLimits& limits);

// The scenario's rovers must be complete, and its defaults filled in.
absl::Status CheckScenarioSize(const v1::Scenario& scenario, const ResourceLimits& limits);

// These reject an oversized fleet early, because parsing and completing it would take seconds. They
// use lower bounds, so the checks above must still run.
absl::Status PrecheckFleetText(const std::string& text, const ResourceLimits& limits);
absl::Status PrecheckFleet(const v1::Scenario& scenario, const ResourceLimits& limits);

}  // namespace rodasolo
