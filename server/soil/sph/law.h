// The constants of the particles' equations. The C++ kernels and the GLSL shaders both include this
// file, so it keeps to what the two languages share. docs/hybrid.md has the equations.
#ifdef __cplusplus
#pragma once

namespace rodasolo::hybrid {
#endif

// Spacings. The kernel reaches to 2, but its gradient beyond this is under 1% of a neighbour's.
constexpr float kNeighbourhood = 1.85F;
constexpr int kMaxNeighbours = 64;  // Over twice as many as packed soil has.
// Spacings that a particle moves before its site follows. Soil at rest thus keeps its pairs
// exactly, and has none of the instability that shuffles a lattice under pressure.
constexpr float kSitePlay = 0.04F;
constexpr float kMaxDrift = 0.3F;  // Spacings from its site, at which the pairs are found anew.

// Wendland's C2 kernel has the gradient 4.178 q (1 - q)³, where q is the distance over two
// spacings. This is 1.8% more, which makes it exact for a linear field on a cubic lattice.
constexpr float kGradientScale = 4.2524F;
// The kernel itself is this times (1 - q)⁴ (1 + 4q), and sums to 1 on that lattice.
constexpr float kKernelScale = 0.40411F;
// Gradients that are reused miss a little of each approach, so stirred soil would pack ever closer.
// Packing beyond what the pressure explains, and beyond this share, turns into pressure
constexpr float kPackingPlay = 0.02F;
constexpr float kSwellRate = 0.065F;  // at this rate, times the speed of sound over the spacing.
constexpr float kCrowded = 0.8F;      // Spacings; particles that are closer are eased apart,
constexpr float kEasing = 0.2F;       // each by this share of the overlap.
// Times the speed of sound and the spacing. It damps waves too short for the gradient to see,
// which pressure would otherwise make grow until the soil boiled.
constexpr float kViscosity = 3.0F;
// Substeps by which stress leads strain. It damps long waves, and adds nothing in steady flow.
constexpr float kLead = 0.4F;
constexpr float kMaxSlack = 0.2F;
// Of plastic shear, over which friction and cohesion fall to their residual values.
constexpr float kWearStrain = 0.1F;
constexpr float kBrokenSlack = 0.02F;  // Cohesion is gone at this.
constexpr float kFastest = 0.5F;       // Spacings in a substep.

// A wheel bears the particles whose centres are within its width. Its edges are rounded by only
// this share of their reach, or the lattice would push it sideways.
constexpr float kEdgeRounding = 0.1F;
constexpr float kPlateReach = 0.5F;  // Of a particle's reach; so a plate is half a spacing thick.
constexpr float kAgainst = 0.02F;    // Spacings; a particle this near counts in the contact's area.
constexpr float kExpelShare = 0.2F;  // Of an overlap, undone in one substep,
constexpr float kExpelSpeed = 0.01F;  // at no more than this times the speed of sound.
// The most shear over pressure with which grousers drag a particle. It is well above any soil's
// friction, so the soil's own strength sets the force.
constexpr float kMaxEntrainingFriction = 2.0F;

// What is the same for every particle of a body of soil, throughout a step.
struct FlowConstants {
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
}  // namespace rodasolo::hybrid
#endif
