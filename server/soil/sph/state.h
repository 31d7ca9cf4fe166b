// The state of a hybrid soil. Only particles in the host's memory are saved and displayed, so the
// backend must download its own first.
#pragma once

#include <map>
#include <vector>

#include "soil/bekker/memory.h"
#include "soil/sph/coupling/bodies.h"
#include "soil/sph/coupling/wheel_coupling.h"
#include "soil/sph/domain.h"

namespace rodasolo::sph {

// What a query changes.
struct State {
  std::map<uint32_t, ParticleCoupling> couplings;  // By wheel.
  std::map<uint32_t, Tyre> tyres;  // By wheel, for those with a radial stiffness and a window.
  BodyCouplings bodies;            // Each that has been in a query.
  std::vector<Domain> domains;
  Deposits deposits;
};

struct Memory {
  BekkerMemory bekker;  // Also holds the shared rut map and the query order.
  State committed;
  State pending;
};

void Bind(Archive& io, Memory& memory);

// Returns the patches that changed since a version of the map, the patches under the domains as if
// their particles were deposited now, and the visible particles.
Deformation DeformationOf(const State& state, const RutMap& map, uint64_t since, double gravity);

}  // namespace rodasolo::sph
