// A wheel as a moving boundary of the particles: a rigid cylinder, with plates for large grousers.
#pragma once

#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

// The shear stress on a surface is at most friction × pressure + adhesion.
struct InterfaceStrength {
  double friction = 0;           // Against undisturbed soil.
  double residual_friction = 0;  // Against soil that has been sheared.
  double adhesion = 0;           // Pa.

  // `damage` is a particle's, from 0 to 1.
  double FrictionAt(double damage) const {
    return friction + damage * (residual_friction - friction);
  }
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

// The particles' reaction on a wheel, integrated over time.
struct Reaction {
  Wrench impulse;              // N·s and N·m·s, about the hub.
  double area = 0;             // m²·s of contact.
  Mat3 fabric = Mat3::Zero();  // m²·s; the fabric tensor, Σ area × n nᵀ over contact normals n.
};

struct WheelBoundary {
  struct Pose {
    Mat3 exact_axes;           // From the wheel's axes to the world's.
    Eigen::Matrix3f axes;      // The same, rounded.
    Eigen::Vector3f hub;       // m from the domain's origin.
    Eigen::Vector3f velocity;  // m/s, in the wheel's axes.
    Eigen::Vector3f spin;      // rad/s, in the wheel's axes.
  };

  WheelBoundary(const WheelState& wheel, const Motion& motion, const Settings& settings);

  // The maximum speed at which any part of it moves into the soil, in m/s.
  double Speed() const;
  // `time` is in s from the start of the step.
  Pose PoseAt(double time) const;

  Motion path;       // The pose at time 0, from the domain's origin, and constant velocities.
  double spacing;    // m, of the particles.
  float radius;      // m.
  float half_width;  // m.
  float tip;         // m; the radius of the grousers' tips.
  WheelSurface surface;
  Reaction reaction;
};

}  // namespace rodasolo::sph
