// The SPH constants. Both the C++ kernels and the GLSL shaders include this file, so it uses only
// their common syntax. The equations are in cpu/kernels.cc.
#ifdef __cplusplus
#pragma once

#include <cstdint>

namespace rodasolo::sph {
#endif

// The search radius, in spacings. The kernel's support is 2, but its gradient beyond this is under
// 1% of a nearest neighbour's.
constexpr float kSearchRadius = 1.85F;
constexpr int kMaxNeighbours = 64;  // Over twice as many as packed soil has.
// Spacings that a particle moves before its reference position is refreshed. Soil at rest thus
// keeps its pairs exactly, which prevents a compressed lattice from rearranging.
constexpr float kRefTolerance = 0.04F;
constexpr float kMaxDrift = 0.3F;  // Spacings of drift that trigger a new neighbour search.

// The gradient of Wendland's C2 kernel is 4.178 q (1 - q)³, with q the distance over two spacings.
// This is 1.8% more, which makes it exact for a linear field on a cubic lattice.
constexpr float kGradientScale = 4.2524F;
constexpr float kKernelScale = 0.40411F;  // Makes (1 - q)⁴ (1 + 4q) sum to 1 on that lattice.
// Density correction. Reused gradients miss part of each approach, so stirred soil would keep
// compacting. Density beyond what the pressure explains, plus the tolerance, becomes pressure.
constexpr float kDensityTolerance = 0.02F;
constexpr float kExpansionRate = 0.065F;  // Times the speed of sound over the spacing.
constexpr float kShiftDistance = 0.8F;    // Spacings; closer particles are shifted apart.
constexpr float kShiftShare = 0.2F;       // The share of the overlap by which each is shifted.
// Artificial viscosity, over sound speed × spacing. It damps waves that are too short for the
// gradient to resolve, which would otherwise grow under pressure.
constexpr float kViscosity = 3.0F;
// Kelvin-Voigt damping time, in substeps. It damps long waves, and vanishes in steady flow.
constexpr float kDampingTime = 0.4F;
constexpr float kMaxOpening = 0.2F;
constexpr float kSofteningStrain = 0.1F;  // The plastic shear that gives the residual strength.
// The damage of soil that a tool has lifted. It has the residual cohesion, but keeps the soil's
// whole friction, so that it is poured into a heap at the friction angle.
constexpr float kPoured = -1.0F;
constexpr float kCrackOpening = 0.02F;  // The opening strain at which cohesion is lost.
constexpr float kMaxStepLength = 0.5F;  // Spacings per substep.

// A wheel touches the particles whose centres are within its width. Its edges are rounded by only
// this share of their contact radius, or the lattice would push it sideways.
constexpr float kEdgeRounding = 0.1F;
constexpr float kPlateThickness = 0.5F;  // Of the contact radius; a plate is half a spacing thick.
constexpr float kContactGap = 0.02F;     // Spacings; a closer particle counts in the contact area.
constexpr float kPushOutShare = 0.2F;    // The share of a penetration removed per substep.
constexpr float kMaxPushOutSpeed = 0.01F;  // Over the speed of sound.
// Caps the shear over pressure with which grousers drag a particle. It is well above any soil's
// friction, so the soil's own strength sets the force.
constexpr float kMaxEntrainingFriction = 2.0F;

// The kinds of boundary. A wheel is a cylinder with grousers, unless it has a mesh.
constexpr uint32_t kWheelShape = 0U;
constexpr uint32_t kPolyhedronShape = 1U;
constexpr uint32_t kSphereShape = 2U;
constexpr uint32_t kCylinderShape = 3U;
constexpr uint32_t kGridShape = 4U;
// Around an edge of under 30°, the distance to the nearer face is within 4% of the true one.
constexpr float kMinEdgeSquaredSine = 0.25F;
// A body's reaction is summed over each octant of its own axes, so that its contacts are spread.
constexpr uint32_t kPatches = 8U;

// The constants of one domain during one step.
struct SolverConstants {
  float spacing;  // m.
  float dt;       // s; a substep.
  float density;  // kg/m³.
  float bulk;     // Pa.
  float shear;    // Pa.
  float friction;
  float residual_friction;
  float cohesion;           // Pa.
  float residual_cohesion;  // Pa.
  float lode_weight;
  float sound_speed;  // m/s.
  float gravity[3];   // m/s².
};

#ifdef __cplusplus
}  // namespace rodasolo::sph
#endif
