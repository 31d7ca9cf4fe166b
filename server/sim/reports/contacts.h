// Reports of contacts and of loose bodies.

#pragma once

#include <string>
#include <vector>

#include "collision/convex/solid.h"
#include "rodasolo/v1/state.pb.h"
#include "sim/world.h"

namespace rodasolo {

// Adds the loose bodies, and the contacts of the message's rovers.
void ReportContacts(const World& world, v1::SimulationState* out);

// Replaces `out` with the loose bodies, if any rover has a height scan that could see them.
void FindScannedBodies(const World& world, std::vector<PosedSolid>& out);

// These two are for a soil that answers only for wheels. The first warns of the parts that are
// meant to touch it. A chassis's box is not, so the second warns only once that has happened.
void WarnOfRigidGround(const World& world, const std::string& soil,
                       std::vector<std::string>& warnings);
void WarnOfRigidBellies(const std::string& soil, v1::SimulationState* out);

// Warns if a wheel is compliant, and the soil does not flatten it.
void WarnOfRigidTyres(const World& world, const std::string& soil,
                      std::vector<std::string>& warnings);

}  // namespace rodasolo
