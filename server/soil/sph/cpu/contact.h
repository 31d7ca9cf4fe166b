#pragma once

#include <span>
#include <vector>

#include "soil/sph/boundary/boundary.h"
#include "soil/sph/cpu/kernels.h"

namespace rodasolo::sph {

// The broad phase: lists the particles that the boundary could touch between two times (s), if none
// moves by more than `drift` (m).
void FindCandidates(const Boundary& boundary, const KernelData& data, double from, double to,
                    double drift, std::vector<int>& candidates);

// Corrects the substep that began at `time` (s), and adds to the boundary's reaction.
void SolveContacts(Boundary& boundary, std::span<const int> candidates, const KernelData& data,
                   double time);

}  // namespace rodasolo::sph
