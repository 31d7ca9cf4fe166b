// How each part of a wheel grips the particles.
#pragma once

#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::hybrid {

// The shear stress on a surface is at most friction × pressure + adhesion.
struct InterfaceStrength {
  double friction = 0;           // Against undisturbed soil.
  double residual_friction = 0;  // Against soil that has been sheared.
  double adhesion = 0;           // Pa.

  // `wear` is a particle's, from 0 to 1.
  double FrictionAt(double wear) const { return friction + wear * (residual_friction - friction); }
};

struct WheelSurface {
  InterfaceStrength smooth;  // Of the side faces, and of grousers that are plates.
  InterfaceStrength rim;     // With the effect of any grousers that are not plates.
  // Of the rim as it slides along the axle. Its edge then cuts the soil, at depths too small for
  // the side face to meet a particle, so the soil shears against soil.
  InterfaceStrength sideways;
  // The fraction of the rim's velocity at which those grousers carry the particles against it.
  double entrainment = 0;
  int plates = 0;  // Grousers that are large enough for the particles to flow around.
};

WheelSurface SurfaceOf(const WheelState& wheel, const Settings& settings);

}  // namespace rodasolo::hybrid
