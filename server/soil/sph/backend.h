// What holds the particles and computes their motion: the processor, or a GPU.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "soil/sph/plot.h"
#include "soil/sph/tread.h"

namespace rodasolo::hybrid {

// A plot of the last layout, and the one of the next that takes over its soil.
struct Handover {
  Plot* from;
  Plot* to;  // Null if there is none, and `from` itself if its windows have not moved.
};

struct Relocation {
  std::span<const Handover> handovers;  // One for each plot of the last layout.
  std::span<Plot> plots;                // The next layout.
  double spacing = 0;                   // m.
  double gravity = 0;                   // m/s².
};

struct PlotStep {
  Plot* plot;
  Medium medium;
  std::vector<Tread> treads;  // Each gains what it feels.
};

struct SoilStep {
  std::span<PlotStep> plots;  // All those of a layout.
  Vec3 gravity;               // m/s².
  double dt;                  // s.
  // Once it is true, the step is left unfinished.
  const std::atomic<bool>* cancelled = nullptr;
};

// A back end may keep a plot's particles in Plot::resident, where the host cannot read them. One
// thread at a time uses it. An error continues "soil hybrid ", and leaves the plots unusable; any
// copy that was made of them before the last Relocate is still whole.
class Backend {
 public:
  virtual ~Backend() = default;

  // Takes the particles from one layout to the next, in three stages:
  // 1. Each particle that is not over the floor of its `to` is brought into `from->particles`.
  // 2. `place` moves the particles that the host has, and holds those of them at the edges.
  // 3. The back end does the same for those that it kept, and takes over the host's.
  virtual absl::Status Relocate(const Relocation& relocation, absl::FunctionRef<void()> place) = 0;

  // Moves the particles through a step, in place, and may reorder them.
  virtual absl::Status Advance(const SoilStep& step) = 0;

  // Brings every particle into Plot::particles, in its order. Copies of the plots keep theirs.
  virtual absl::Status Download(std::span<Plot> plots) = 0;

  // The reverse.
  absl::Status Upload(std::span<Plot> plots) {
    return Relocate({.plots = plots}, [] {});
  }

 protected:
  // m from a plot's origin. No later query could find the cell of a particle that is further.
  static constexpr float kMaxCoordinate = 1e5F;

  static absl::Status Diverged() {
    return absl::InvalidArgumentError(
        "diverged under these wheels (a particle's position is out of range); its state was "
        "rolled back");
  }
};

// Its results do not depend on the number of threads.
std::unique_ptr<Backend> MakeCpuBackend(int threads);

}  // namespace rodasolo::hybrid
