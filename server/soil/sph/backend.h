// The interface to the device that stores and advances the particles: the CPU, or a GPU.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "soil/sph/boundary/boundary.h"
#include "soil/sph/domain.h"

namespace rodasolo::sph {

// A domain of the previous layout, and its successor in the next.
struct Succession {
  Domain* from;
  Domain* to;  // Null if there is none, and `from` itself if its windows have not moved.
};

struct Relocation {
  std::span<const Succession> successions;  // One for each domain of the previous layout.
  std::span<Domain> domains;                // The next layout.
  double spacing = 0;                       // m.
  double gravity = 0;                       // m/s².
};

struct DomainStep {
  Domain* domain;
  Continuum continuum;
  std::vector<Boundary> boundaries;  // Each accumulates its reaction.
  Eigen::AlignedBox3f lifted;  // m from the domain's origin. The particles in it become kPoured.
};

struct SoilStep {
  std::span<DomainStep> domains;  // All those of a layout.
  Vec3 gravity;                   // m/s².
  double dt;                      // s.
  // Once it is true, the step is left unfinished.
  const std::atomic<bool>* cancelled = nullptr;
};

// A backend may keep particles in Domain::resident, where the host cannot read them. It is not
// thread-safe. Error messages follow "soil hybrid ". An error leaves the domains unusable, but
// copies made before the last Relocate stay valid.
class Backend {
 public:
  virtual ~Backend() = default;

  // Moves the particles from one layout to the next, in three stages:
  // 1. Each particle that is not above the floor of its `to` is copied to `from->particles`.
  // 2. `place` moves the host's particles, and fixes those on the boundary.
  // 3. The backend does the same for its resident particles, and takes over the host's.
  virtual absl::Status Relocate(const Relocation& relocation, absl::FunctionRef<void()> place) = 0;

  // Advances the particles in place, and may reorder them.
  virtual absl::Status Advance(const SoilStep& step) = 0;

  // The box around a domain's particles, in m from its origin.
  virtual Eigen::AlignedBox3f BoundsOf(const Domain& domain) const = 0;

  // Moves every particle into Domain::particles, in order. Copies of the domains are unaffected.
  virtual absl::Status Download(std::span<Domain> domains) = 0;

  // The reverse.
  absl::Status Upload(std::span<Domain> domains) {
    return Relocate({.domains = domains}, [] {});
  }

 protected:
  // m from a domain's origin. Beyond it, a particle's cell cannot be computed.
  static constexpr float kMaxCoordinate = 1e5F;

  static absl::Status Diverged() {
    return absl::InvalidArgumentError(
        "diverged under these wheels and bodies (a particle's position is out of range); its "
        "state was rolled back");
  }
};

// Its results do not depend on the number of threads.
std::unique_ptr<Backend> MakeCpuBackend(int threads);

}  // namespace rodasolo::sph
