// Collision detection between the parts of one multibody.

#pragma once

#include <utility>
#include <vector>

#include "multibody/workspace.h"

namespace rodasolo {

// The pairs of colliders that may meet, by index. Parts that adjoin never do: those on one link, on
// a link and its parent, or already in contact at the start. A wheel or a belt adjoins the links
// that carry it, and the others of its kind on them.
std::vector<std::pair<int, int>> FindSelfPairs(const MultibodyModel& model);

// Adds their contacts, for a step of `dt` (s).
void CollideWithSelf(const MultibodyView& body, const DynamicsSettings& settings, double dt);

}  // namespace rodasolo
