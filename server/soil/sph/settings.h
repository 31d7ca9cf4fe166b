// The settings of a hybrid soil. docs/hybrid.md says how to choose each.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "soil/bekker/parameters.h"

namespace rodasolo::sph {

// The elastoplastic granular material that the particles discretise.
struct Continuum {
  static constexpr double kPoissonRatio = 0.3;
  // Shear over pressure in sand that flows at constant volume: the sine of 33°, the critical state
  // angle of quartz sand (Bolton, Géotechnique 36(1), 1986; from the abstract).
  static constexpr double kCriticalFriction = 0.545;
  // Pa. Up to this much cohesion is attributed to interlocking, which shear destroys. The measured
  // sands have no more, so any excess is kept, as in a clay.
  static constexpr double kMaxApparentCohesion = 1000;

  double spacing = 0.04;   // m between particles.
  double density = 1600;   // kg/m³.
  double friction = 0.6;   // The tangent of the angle of internal friction.
  double cohesion = 0;     // Pa.
  double stiffness = 1e5;  // Pa; Young's modulus.

  // The strength of sheared soil. A soil looser than the critical state keeps its friction.
  double ResidualFriction() const { return std::min(friction, kCriticalFriction); }
  double ResidualCohesion() const { return std::max(0.0, cohesion - kMaxApparentCohesion); }

  // Friction is divided by 1 - this × sin 3θ, where θ is the Lode angle. That gives Mohr and
  // Coulomb's ratio of strength in triaxial compression to extension, (3 + sin φ) / (3 - sin φ).
  double LodeWeight() const {
    const double tangent = ResidualFriction();
    return tangent / std::sqrt(1 + tangent * tangent) / 3;
  }

  // Pa.
  double BulkModulus() const { return stiffness / (3 - 6 * kPoissonRatio); }
  double ShearModulus() const { return stiffness / (2 + 2 * kPoissonRatio); }

  // m/s.
  double SoundSpeed() const {
    return std::sqrt((BulkModulus() + ShearModulus() * 4 / 3) / density);
  }
  double ShearSpeed() const { return std::sqrt(ShearModulus() / density); }
};

// A wheel runs on particles only above one of these.
struct Thresholds {
  double slip = 0;
  double sinkage = 0;  // Wheel radii.
};

struct Settings {
  Continuum continuum;
  bool scales_spacing = false;    // Whether the wheels' sizes replace the continuum's spacing.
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

}  // namespace rodasolo::sph
