// Answers for one body: a contact for each quadrant of its bearing patch, and one for each wall
// that pushes the soil. Their state is continuous, so the answer does not depend on the map's
// cells.
#pragma once

#include <vector>

#include "boundary/contact_result.h"
#include "soil/bekker/bodies/belt.h"
#include "soil/bekker/bodies/patch.h"

namespace rodasolo::bekker {

struct BodyQuery {
  const Material& soil;
  const BodyState& body;  // Its velocity is relative to the ground.
  const PlacedBody& placed;
  const BeltSlip* upstream = nullptr;  // For a belt, as in BeltStep.
};

// Turns the footprint's heading to follow the body. It turns by the least angle that aligns the
// quadrants with the body's axes, or with a sphere's path, so each keeps its own soil.
void TurnHeading(const ColliderShape& shape, const BodyState& body, BodyFootprint& state);

// `state` must already have the body's motion, the steps and the axes of this query.
void AdvanceBodyFootprint(const BodyQuery& query, PatchIntegrator& integrator, BodyFootprint& state,
                          std::vector<ContactResult>& contacts);

}  // namespace rodasolo::bekker
