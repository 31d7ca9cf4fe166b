// Every shader starts with this file, which declares the buffers and their layout.
#define constexpr const
#define uint32_t uint
#define int32_t int
#define Float4 vec4
#define Int4 ivec4
#include "soil/sph/law.h"
#include "soil/sph/vulkan/interface.h"

layout(local_size_x = kGroupSize) in;

#define BUFFER(index) layout(std430, binding = index) restrict buffer

BUFFER(kParticlesBinding) Particles { vec4 particles[]; };
// The particles of the last layout, or during a step those that have just been sorted.
BUFFER(kSourceBinding) Source { vec4 source[]; };
readonly BUFFER(kColumnsBinding) Columns { ColumnHeights columns[]; };
writeonly BUFFER(kMigrantsBinding) Migrants { Migrant migrants[]; };
// The number of migrants while they are extracted, and afterwards their indices in rising order.
BUFFER(kMigrantIndicesBinding) MigrantIndices { uint migrant_indices[]; };
BUFFER(kBoundsBinding) AllBounds { OrderedBox bounds[]; };
readonly BUFFER(kDomainsBinding) Domains { DomainParams domains[]; };
readonly BUFFER(kGroupDomainsBinding) GroupDomains { uint group_domains[]; };
// For each domain, the substep at whose start it is sorted.
BUFFER(kNextSortsBinding) NextSorts { uint next_sorts[]; };
BUFFER(kLaunchesBinding) Launches { Launch launches[]; };
// The particles in each cell, and then in each tile of cells. They are all 0 between sorts.
BUFFER(kCellCountsBinding) CellCounts { uint cell_counts[]; };
BUFFER(kCellStartsBinding) CellStarts { uint cell_starts[]; };
BUFFER(kSortKeysBinding) SortKeys { SortKey sort_keys[]; };
BUFFER(kNeighboursBinding) Neighbours { uint neighbours[]; };
BUFFER(kDerivedBinding) Derived { vec4 derived[]; };
readonly BUFFER(kBoundariesBinding) Boundaries { BoundaryParams boundaries[]; };
// The `data` of one Shape after another.
readonly BUFFER(kShapeDataBinding) ShapeData { float shape_data[]; };
// Every boundary's, for one substep after another.
readonly BUFFER(kPosesBinding) Poses { BoundaryPose poses[]; };
// Each patch's whole reaction, and then the partial ones.
BUFFER(kReactionsBinding) Reactions { float reactions[]; };

const uint kGradientSumRow = 0U;   // 1/m; Σ volume × gradient. w is the expansion rate, in 1/s.
const uint kDragRow = 1U;          // m/s², of the viscosity.
const uint kDampedStressRow = 2U;  // Pa; xx, yy, zz and xy, times the volume.
const uint kDampedShearRow = 3U;   // Its xz and yz.
const uint kCountRow = kNeighbourRows - 1U;

uint Address(uint particle, uint row, uint rows) {
  return (particle / kGroupSize * rows + row) * kGroupSize + particle % kGroupSize;
}

#define PARTICLE(i, row) particles[Address(i, row, kRows)]
#define SOURCE(i, row) source[Address(i, row, kRows)]
#define DERIVED(i, row) derived[Address(i, row, kDerivedRows)]
#define NEIGHBOUR(i, k) neighbours[Address(i, k, kNeighbourRows)]
