// Ground that does not yield.
#pragma once

#include <memory>

#include "boundary/soil.h"

namespace rodasolo {

// Adds one rigid contact for each piece of ground that a wheel is given. `friction` is the
// Coulomb coefficient of those that bring none of their own.
void AnswerRigidly(const WheelState& wheel, double friction, std::vector<ContactResult>& contacts);

// Answers every wheel in that way.
std::unique_ptr<Soil> MakeRigidSoil(double friction);

}  // namespace rodasolo
