// The granular continuum that the particles stand for. docs/hybrid.md has its equations.
#pragma once

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {

struct Medium {
  static constexpr double kPoissonRatio = 0.3;
  // Shear over pressure in sand that flows at constant volume: the sine of 33°, the critical state
  // angle of quartz sand (Bolton, Géotechnique 36(1), 1986; from the abstract).
  static constexpr double kCriticalFriction = 0.545;
  // Pa. Up to this much of a soil's cohesion is taken as the interlocking of its grains, which
  // shear undoes. The measured sands have no more, so any beyond it is kept, as a clay's is.
  static constexpr double kMaxApparentCohesion = 1000;

  double spacing = 0.04;   // m between particles.
  double density = 1600;   // kg/m³.
  double friction = 0.6;   // The tangent of the angle of internal friction.
  double cohesion = 0;     // Pa.
  double stiffness = 1e5;  // Pa; Young's modulus.

  // Those of soil that has been sheared. A soil looser than the critical state keeps its friction.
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

}  // namespace rodasolo::hybrid
