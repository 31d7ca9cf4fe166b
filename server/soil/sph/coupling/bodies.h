// The bodies of one query: which of them get particles, and which domains they bound.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "soil/sph/backend.h"
#include "soil/sph/coupling/body_coupling.h"
#include "soil/sph/layout.h"

namespace rodasolo::sph {

using BodyCouplings = std::map<uint32_t, BodyCoupling>;  // By id.

// How many loose bodies may have particles by their own speed, away from any rover's.
inline constexpr int kMaxLooseWindows = 8;

// Error messages follow "soil hybrid ".
absl::Status CheckBodies(std::span<const BodyState> bodies, const Colliders& colliders,
                         double spacing);

class Bodies {
 public:
  struct Context {
    const Colliders& colliders;
    const Settings& settings;
    double gravity;  // m/s².
    double dt;       // s, of this query.
    double step_dt;  // s, of a step that is not split.
    bool new_epoch;
  };

  // The bodies have passed CheckBodies.
  Bodies(const Context& context, std::span<const BodyState> bodies, BodyCouplings& couplings);

  // Whether a wheel runs inside a belt, which then bears for it.
  bool IsInsideBelt(const WheelState& wheel) const;

  // Appends the bodies' windows to those of the wheels, and sets their paths.
  void MoveWindows(const HeightMap& height_map, std::vector<WindowRequest>& requests);

  // Every body that is in the query or asleep.
  std::vector<Obstacle> Obstacles() const;

  // Appends the bodies that the domain's particles may touch, and raises its stiffness to that of
  // those that have their windows in it.
  void AddBoundaries(const Backend& backend, DomainStep& step);
  // Takes the reactions of those boundaries. `steps` are in the order of those calls.
  void CollectReactions(std::span<const DomainStep> steps);

  // For the bodies that are on particles.
  void AppendContacts(std::vector<ContactResult>& contacts) const;

  std::span<const BodyQuery> queries() const { return queries_; }

 private:
  struct Sleeper {
    const Collider* collider;
    Motion pose;
    const Window* window;
  };
  struct Source {
    BodyQuery* body;
    size_t step;
    size_t boundary;
  };

  void MoveLooseWindows(const HeightMap& height_map, std::vector<WindowRequest>& requests);
  void MoveWindow(BodyQuery& body, bool is_open, std::vector<WindowRequest>& requests) const;
  void FollowPaths();

  Context context_;
  std::vector<BodyQuery> queries_;
  std::vector<Sleeper> sleepers_;
  std::vector<Source> sources_;
  size_t steps_ = 0;  // Calls to AddBoundaries.
};

}  // namespace rodasolo::sph
