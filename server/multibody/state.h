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
};

}  // namespace rodasolo
