#pragma once

#include <span>
#include <vector>

#include "soil/sph/cpu/kernels.h"
#include "soil/sph/wheel_boundary.h"

namespace rodasolo::sph {

// The broad phase: lists the particles that the wheel could touch between two times (s), if none
// moves by more than `drift` (m).
void FindCandidates(const WheelBoundary& wheel, const KernelData& data, double from, double to,
                    double drift, std::vector<int>& candidates);

// Corrects the substep that began at `time` (s), and adds to the wheel's reaction.
void SolveContacts(WheelBoundary& wheel, std::span<const int> candidates, const KernelData& data,
                   double time);

}  // namespace rodasolo::sph
