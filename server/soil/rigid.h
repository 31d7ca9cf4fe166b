// Ground that does not yield.
#pragma once

#include <memory>

#include "boundary/soil.h"

namespace rodasolo {

// One contact for each ground plane. `friction` is for the planes that have none.
void AppendRigidContacts(const WheelState& wheel, double friction,
                         std::vector<ContactResult>& contacts);
void AppendRigidContacts(const BodyState& body, double friction,
                         std::vector<ContactResult>& contacts);

std::unique_ptr<Soil> MakeRigidSoil(double friction);

}  // namespace rodasolo
