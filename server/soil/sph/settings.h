// What describes a hybrid soil. docs/hybrid.md says how to choose each.
#pragma once

#include <optional>

#include "soil/bekker/parameters.h"
#include "soil/sph/medium.h"

namespace rodasolo::hybrid {

// A wheel runs on particles only above one of these.
struct Thresholds {
  double slip = 0;
  double sinkage = 0;  // Wheel radii.
};

struct Settings {
  Medium medium;
  bool scales_spacing = false;    // Whether the wheels' sizes replace the medium's spacing.
  bool scales_stiffness = false;  // Whether their loads replace its stiffness.
  // Coulomb coefficient of a smooth wheel on the soil. Absent: from `interface_ratio`.
  std::optional<double> wheel_friction;
  // A smooth surface's friction and adhesion, over the soil's friction and its residual cohesion.
  // It is fitted to measured wheels, in tests/soil/sph/measured_test.cc.
  double interface_ratio = 0.7;
  std::optional<double> depth;   // m of soil above a window's floor. Absent: from the wheel's size.
  std::optional<double> margin;  // m of soil around the wheel. Absent: from the wheel's size.
  std::optional<Thresholds> adaptive;
  BekkerParameters bekker;  // Under those thresholds, and for a query with no memory.
  int threads = 1;
};

}  // namespace rodasolo::hybrid
