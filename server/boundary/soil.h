// The soil interface. Built-in soils, the remote soil and external C++ solvers all implement it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "boundary/body_state.h"
#include "boundary/contact_result.h"
#include "boundary/deformation.h"
#include "boundary/surface.h"
#include "boundary/wheel_state.h"

namespace rodasolo {

struct WheelShape {
  uint32_t id = 0;
  std::string name;   // "rover/wheel".
  double radius = 0;  // m, of the rim.
  double width = 0;   // m.
  Grousers grousers;
  std::shared_ptr<const IndexedMesh> mesh;  // Its real surface, if known; the axle is Y.
};

struct SoilSetup {
  std::string simulation;  // Unique among all the servers that may share a solver.
  uint64_t epoch = 0;
  double gravity = kEarthGravity;  // m/s², along -Z.
  double dt = 0;                   // s; a whole step.
  Surface surface;
  std::vector<WheelShape> wheels;
  std::vector<ColliderShape> bodies;  // Every other collider, and every loose body.
};

enum class SoilMemory : uint8_t {
  kStateless,    // An answer depends on its query alone.
  kRollback,     // An answer's effects stay pending, and a new attempt replaces them.
  kForwardOnly,  // Every answer changes it permanently.
};

struct SoilTraits {
  SoilMemory memory = SoilMemory::kForwardOnly;
  std::optional<double> max_dt;   // s; the body side splits longer steps.
  bool owns_geometry = false;     // It finds the ground itself, and gets no `ground`.
  bool holds_suspension = false;  // It is a raycast vehicle's law, with spring and drive.
  bool ignores_grousers = false;  // It treats every wheel as smooth.
  bool partial_queries = false;   // It accepts a query with the wheels of only some rovers.
  bool takes_bodies = false;      // It answers for `bodies`. Otherwise they meet rigid ground.
  bool flattens_tyres = false;    // It uses a wheel's `radial_stiffness`.

  bool AcceptsPartialQueries() const { return partial_queries || memory == SoilMemory::kStateless; }
  bool operator==(const SoilTraits&) const = default;
};

// The minimum number of substeps in `dt` (s) for a soil. It may not fit in an int.
inline double MinSubsteps(const SoilTraits& traits, double dt) {
  return traits.max_dt ? std::max(1.0, std::ceil(dt / *traits.max_dt - 1e-9)) : 1;
}

// Identifies a query. A later step or substep commits the last attempt at the one before; a new
// attempt replaces the pending one; an identical query gets an identical answer.
struct QueryId {
  uint64_t epoch = 0;  // Rises when the wheels may have jumped, or time was rewound.
  uint64_t step = 0;   // The step that the query starts from.
  uint32_t substep = 0;
  uint32_t attempt = 0;

  auto operator<=>(const QueryId&) const = default;
};

struct ContactQuery {
  QueryId id;
  double dt = 0;  // s that the answer will act for.
  std::span<const WheelState> wheels;
  std::stop_token stop;  // A soil that computes for long should return CANCELLED once this is set.
  std::span<const BodyState> bodies;  // Only for a soil that has been set up, and takes bodies.
};

// How long a soil's calls may take. The server chooses a thread accordingly.
enum class SoilLatency : uint8_t {
  kFast,         // It never blocks, and takes about as long for every query.
  kBlocking,     // It may wait for another program.
  kLongRunning,  // It may compute for long, and checks the query's `stop`.
};

// One object serves one simulation, from one thread at a time; destroying it is the tear-down.
// Until SetUp it has no memory, and gives the steady-state answer on fresh soil.
class Soil {
 public:
  virtual ~Soil() = default;

  // As messages show it after the word "soil": "bekker", or "at 127.0.0.1:50061".
  virtual std::string Name() const = 0;

  // Whether it runs in another process.
  virtual bool IsRemote() const { return false; }

  virtual SoilLatency Latency() const { return SoilLatency::kBlocking; }

  // About how many bytes it would allocate after this set-up. The server checks its limits first.
  virtual uint64_t EstimateMemory(const SoilSetup& /*setup*/) const { return 0; }

  // Starts from fresh soil. A reset calls it again.
  virtual absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) { return SoilTraits{}; }

  // Appends none, one or several contacts for each wheel and each body.
  virtual absl::Status QueryWheelContact(const ContactQuery& query,
                                         std::vector<ContactResult>& contacts) = 0;

  // Serialises its whole state, including the pending attempt.
  virtual absl::StatusOr<std::string> Save() {
    return absl::UnimplementedError("this soil cannot save its state");
  }

  // Restores what Save returned, after the same set-up. The next queries are in `epoch`.
  virtual absl::Status Restore(const std::string& /*saved*/, uint64_t /*epoch*/) {
    return absl::UnimplementedError("this soil cannot restore its state");
  }

  // The ruts and berms that have changed since an earlier answer's version; 0 asks for all.
  virtual absl::StatusOr<Deformation> ReadDeformation(uint64_t /*since*/) {
    return absl::UnimplementedError("this soil does not show its surface");
  }

  // Makes a blocked call, and all later ones, fail promptly. Thread-safe.
  virtual void Cancel() {}
};

}  // namespace rodasolo
