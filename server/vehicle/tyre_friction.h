// How a wheel's friction on rigid ground differs from plain Coulomb friction.
#pragma once

#include "multibody/contact_constraints.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Adds the rover's rigid contacts. Wheels get slip curves or rolling creepage, rollers, twist
// friction and rolling resistance. Compliant wheels get their springs, and grousers catch on edges.
void AddRoverContacts(const Rover& rover, ConstraintBuilder& builder);

}  // namespace rodasolo
