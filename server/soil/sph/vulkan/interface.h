// The data that the host and the shaders exchange. Both include this file, so it uses only syntax
// common to C++ and GLSL, and its structs have the same layout in C++ as under std430.
#ifdef __cplusplus
#pragma once

#include <cstdint>

#include "soil/sph/law.h"

namespace rodasolo::sph::vulkan {

struct alignas(16) Float4 {
  float x, y, z, w;
};
struct alignas(16) Int4 {
  int32_t x, y, z, w;
};
#endif

// Invocations in a workgroup; every Vulkan device allows this many. A domain's particles start at a
// multiple of it, so that a workgroup has those of only one domain.
constexpr uint32_t kGroupSize = 128U;
constexpr uint32_t kCellsPerInvocation = 8U;  // In the prefix sum.
constexpr uint32_t kTileCells = kGroupSize * kCellsPerInvocation;

// A particle is five Float4s. A buffer has one workgroup's particles after another, and within them
// one row after another, so that neighbouring invocations read neighbouring addresses.
constexpr uint32_t kPositionRow = 0U;  // x, y, z, contact radius.
constexpr uint32_t kRefRow = 1U;       // x, y, z, volume.
constexpr uint32_t kVelocityRow = 2U;  // x, y, z, free.
constexpr uint32_t kStressRow = 3U;    // xx, yy, zz, xy.
constexpr uint32_t kHistoryRow = 4U;   // xz, yz, opening, damage.
constexpr uint32_t kRows = 5U;
constexpr uint32_t kDerivedRows = 4U;                     // Of intermediate results.
constexpr uint32_t kNeighbourRows = kMaxNeighbours + 1U;  // The last has the count.

// The storage buffers' bindings. shaders/buffers.glsl says what each holds.
constexpr uint32_t kParticlesBinding = 0U;
constexpr uint32_t kSourceBinding = 1U;
constexpr uint32_t kColumnsBinding = 2U;
constexpr uint32_t kMigrantsBinding = 3U;
constexpr uint32_t kMigrantIndicesBinding = 4U;
constexpr uint32_t kBoundsBinding = 5U;
constexpr uint32_t kDomainsBinding = 6U;
constexpr uint32_t kGroupDomainsBinding = 7U;
constexpr uint32_t kNextSortsBinding = 8U;
constexpr uint32_t kLaunchesBinding = 9U;
constexpr uint32_t kCellCountsBinding = 10U;
constexpr uint32_t kCellStartsBinding = 11U;
constexpr uint32_t kSortKeysBinding = 12U;
constexpr uint32_t kNeighboursBinding = 13U;
constexpr uint32_t kDerivedBinding = 14U;
constexpr uint32_t kBoundariesBinding = 15U;
constexpr uint32_t kPosesBinding = 16U;
constexpr uint32_t kReactionsBinding = 17U;
constexpr uint32_t kShapeDataBinding = 18U;
constexpr uint32_t kBindings = 19U;

// A column of a domain. Heights are in m from the domain's origin.
struct ColumnHeights {
  float bottom;  // A particle that is not above it leaves. kNoHeight if the column is not in use.
  float floor_top;  // A particle below it is fixed. kNoHeight in a wall.
};
constexpr float kNoHeight = 3e38F;

// A particle that has left its domain.
struct Migrant {
  Float4 rows[kRows];
  uint32_t index;
};

// The push constants of extract.comp and carry.comp, for one domain and its successor.
struct Transfer {
  Float4 shift;  // m; added to positions.
  uint32_t first;
  uint32_t count;
  uint32_t first_column;  // The successor's, if there is one.
  uint32_t columns_x;
  uint32_t columns_y;
  float spacing;               // m.
  float squared_flying_speed;  // m²/s².
  uint32_t fixes_boundary;     // 1 if the successor is a new domain.
  uint32_t first_migrant;      // These three are known once the migrants have been extracted.
  uint32_t migrants;
  uint32_t destination;
};

// The push constants of bounds.comp.
struct Range {
  uint32_t first;
  uint32_t count;
  uint32_t domain;
};

// A domain's bounding box, as integers that sort in the same order as the floats.
struct OrderedBox {
  int32_t low[3];
  int32_t high[3];
};

struct SortKey {
  uint32_t cell;         // Of the particle that is here before the sort.
  uint32_t arrival;      // The particle that took this place in its cell, in no fixed order.
  uint32_t sorted_cell;  // Of the particle that is here after the sort.
};

// A domain's parameters during a step.
struct DomainParams {
  Float4 grid_corner;  // m; w is the cells in a metre.
  Int4 last_place;     // As in CellGrid.
  Float4 lifted_low;   // As in DomainStep.
  Float4 lifted_high;
  SolverConstants constants;
  uint32_t first_cell;
  uint32_t z_stride;
  uint32_t y_stride;
  uint32_t first;  // Particle.
  uint32_t count;
  uint32_t substeps;
  uint32_t first_boundary;
  uint32_t boundaries;
};

struct BoundaryParams {
  // The friction, residual friction and adhesion (Pa) of each part of its BoundarySurface.
  Float4 smooth_grip;
  Float4 rim_grip;
  Float4 sideways_grip;
  // As in Shape. The w of `low` is the cell (m).
  Float4 low;
  Float4 high;
  Int4 nodes;
  uint32_t kind;
  uint32_t first_datum;
  uint32_t data;
  float belt_speed;  // m/s.
  float flat_rate;   // m/s.
  float entrainment;
  float radius;      // m.
  float half_width;  // m.
  float tip;         // m.
  uint32_t plates;
  uint32_t patches;
  uint32_t first_total;    // It has a reaction for each patch,
  uint32_t first_partial;  // and as many partial ones for each workgroup of its domain.
  uint32_t groups;
};

// As Boundary::Pose.
struct BoundaryPose {
  Float4 axes[3];
  Float4 hub;
  Float4 velocity;
  Float4 spin;
  Float4 patch_plane;  // `down`, and the flat distance.
};

// A reaction has this many sums, in world axes: the impulse and its moment about the origin, in
// units of a whole particle's mass; xx, yy, zz, xy, xz and yz of the fabric tensor; the contact
// normals; and their arms.
constexpr uint32_t kReactionSums = 18U;

// The workgroups of a substep's sort, as two indirect dispatches. Their x is 0 if none is due.
struct Launch {
  Int4 over_particles;
  Int4 over_tiles;
};

// The push constants of a substep's kernels.
struct SubstepParams {
  uint32_t index;     // In the step.
  uint32_t in_batch;  // In this submission.
  uint32_t groups;
  uint32_t tiles;
  uint32_t boundaries;
};

#ifdef __cplusplus
}  // namespace rodasolo::sph::vulkan
#endif
