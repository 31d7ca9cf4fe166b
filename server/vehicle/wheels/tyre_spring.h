// A compliant wheel: a radial spring and damper on rigid things, and the rolling resistance of its
// hysteresis on any ground. A soil that flattens tyres holds the spring itself.
#pragma once

#include <span>

#include "multibody/constraint_builder.h"
#include "vehicle/rover.h"

namespace rodasolo {

// N/m of a belted radial tyre, from its inflation pressure (Pa), its radius and its width (m).
double StiffnessAtPressure(double pressure, double radius, double width);

// `hysteresis` is the share of the energy of flattening that is lost, and `carried_mass` is in kg.
RadialSpring MakeRadialSpring(double stiffness, double hysteresis, double carried_mass);

// Whether a contact is between two colliders of which either is a compliant wheel.
inline bool HasTyre(const Contact& contact) {
  return contact.collider->spring || (contact.other && contact.other->collider->spring);
}

// Adds a rigid contact with the rim behind each contact of a tyre that may bottom out. Call it
// before the contacts' rows are built.
void AddRimContacts(const ConstraintBuilder& builder);

// Turns the tyres' normal rows into springs, and adds their rolling resistance. The rover's contact
// rows are those from `first` on.
void SoftenTyreContacts(const Rover& rover, size_t first, ConstraintBuilder& builder);

// Adds the rolling resistance of the tyres that soft soil flattens.
void AddHysteresisOnSoil(const Rover& rover, ConstraintBuilder& builder);

// m by which a wheel was flattened over the last step; 0 for a rigid one.
double DeflectionOf(const Rover& rover, int wheel);

// s; the longest substep that resolves the impacts on the rover's tyres, or infinity. Call it once
// all of its contacts are known. `part` (s) is the longest possible substep.
double ResolveTyreImpacts(const Rover& rover, std::span<const MultibodyView> all_bodies,
                          double part, double gravity);

}  // namespace rodasolo
