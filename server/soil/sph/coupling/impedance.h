// The slopes that the soil declares with a contact.
#pragma once

#include <algorithm>
#include <cmath>

#include "boundary/contact_result.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

// m² of contact, held through brief dips. `now` is that of a step of `dt` (s).
inline double HeldArea(double held, double now, double dt) {
  constexpr double kDecayTime = 0.2;  // s.
  return std::max(now, held * kDecayTime / (kDecayTime + dt));
}

// How the force on a contact changes with its velocity, within a step.
struct Impedance {
  // The area is in m², and `dt` in s. `layer` (m) is the soil between the contact and the window's
  // floor; it is absent for soil that lies loose on a body, and so has no spring.
  Impedance(const Continuum& continuum, double area, std::optional<double> layer, double dt) {
    // The springs of a rigid disc of radius a on an elastic layer of thickness H:
    //   normal: 4 G a / (1 - ν) × (1 + 1.28 a / H)      shear: 8 G a / (2 - ν) × (1 + 0.5 a / H)
    // The window's floor is near enough to double them, and a slope that is too low makes a light
    // rover shake.
    double shear_spring = 0;
    if (layer) {
      const double disc = std::sqrt(area / kPi);
      const double thickness = std::max(2 * continuum.spacing, *layer);
      const double half_space = 4 * continuum.ShearModulus() * disc;
      spring = half_space / (1 - Continuum::kPoissonRatio) * (1 + 1.28 * disc / thickness);
      shear_spring = 2 * half_space / (2 - Continuum::kPoissonRatio) * (1 + 0.5 * disc / thickness);
    }
    // A change of speed meets the particles' mass, the wave impedance, and that spring:
    //   slope = ρ A (2 spacing / dt + wave speed) + spring × dt
    // The force already includes all three at the query's speed, so they are reported as damping,
    // which leaves every steady state unchanged.
    const auto slope = [&](double wave_speed, double stiffness) {
      return continuum.density * area * (2 * continuum.spacing / dt + wave_speed) + stiffness * dt;
    };
    pressing = slope(continuum.SoundSpeed(), spring);
    shearing = slope(continuum.ShearSpeed(), shear_spring);
  }

  // For a share of the area. A part of the spring is also reported as a stiffness. The body side
  // integrates it implicitly, which damps a bounce.
  AxisResponse Normal(double share = 1) const {
    constexpr double kImplicitSpringShare = 0.15;
    return {.stiffness = kImplicitSpringShare * spring * share,
            .damping = pressing * share,
            .min_force = 0};
  }

  double spring = 0;    // N/m, along the normal.
  double pressing = 0;  // N·s/m, along the normal.
  double shearing = 0;  // N·s/m, across it.
};

// A tangential force (N) is bounded by the Mohr-Coulomb strength (N), μ × load + c × area.
inline AxisResponse TangentialResponse(double force, double damping, double strength) {
  return {0, damping, std::min(force, 0.0) - strength, std::max(force, 0.0) + strength};
}

}  // namespace rodasolo::sph
