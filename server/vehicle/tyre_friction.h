// How a wheel's friction on rigid ground differs from plain Coulomb friction.
#pragma once

#include "multibody/contact_constraints.h"
#include "vehicle/rover.h"

namespace rodasolo {

// A FrictionModifier. It applies the tyre's slip curves, or else rolling creepage, and twist
// friction.
void ApplyTyreFriction(const Rover& rover, ConstraintBuilder& builder,
                       const ContactManifold& manifold);

}  // namespace rodasolo
