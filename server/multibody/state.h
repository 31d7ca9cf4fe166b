// Everything about a multibody that one step leaves for the next.
#pragma once

#include <vector>

#include "base/math.h"
#include "solver/warm_start.h"

namespace rodasolo {

struct MultibodyState {
  Motion base;
  std::vector<double> positions;      // Of the joints.
  std::vector<double> rates;          // Of the joints.
  std::vector<double> servo_targets;  // Of the joints.
  ConstraintCache cache;
  bool frozen = false;  // It neither moves nor collides, as after it has fallen off the terrain.

  // A loose body that is at rest is not stepped until something disturbs it.
  bool asleep = false;
  double rest_time = 0;  // s for which it has been at rest.
};

struct MultibodyModel;

// At rest at the origin, with every joint as near to 0 as its limits and couplings allow.
MultibodyState StartOf(const MultibodyModel& model);

}  // namespace rodasolo
