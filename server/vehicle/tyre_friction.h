// How a wheel's friction on rigid ground differs from plain Coulomb friction.
#pragma once

#include "multibody/contact_constraints.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Adds the rover's rigid contacts. Wheels get slip curves or rolling creepage, and twist friction.
// Compliant wheels get their springs and rolling resistance, and grousers catch on edges.
void AddRoverContacts(const Rover& rover, ConstraintBuilder& builder);

}  // namespace rodasolo
