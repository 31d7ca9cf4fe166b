// Ground that does not yield.
#pragma once

#include <memory>

#include "boundary/soil.h"

namespace rodasolo {

// Appends a rigid contact for each of the wheel's ground planes. `friction` is the Coulomb
// coefficient for planes that have none.
void AppendRigidContacts(const WheelState& wheel, double friction,
                         std::vector<ContactResult>& contacts);

std::unique_ptr<Soil> MakeRigidSoil(double friction);

}  // namespace rodasolo
