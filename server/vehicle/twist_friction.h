// Friction against a wheel's rotation about the normal of rigid ground, as when it is steered.
//
// A cylinder touches along a line of half-length a. At a twist rate ω, the point y of that line
// slips at (u - ω·y, v), where u and v are the slip of its centre along and across the heading.
// Coulomb's law under an even load N then gives, with w = |ω|·a:
//
//   the torque, if u = v = 0    M = μ·N·a / 2
//   the force, if v = 0         Fx = μ·N·u / w,  up to u = w
//   the force, if u = 0         Fy = μ·N·(v / w)·asinh(w / |v|)
//
// Force and torque share the same friction. With f = F / (μ·N), the limit surface is taken as
//
//   M = (μ·N·a / 2)·(1 - fx² - fy²) / sqrt(1 - fy²)
//
// which is exact for fy = 0. N, f, ω and v are those of the last substep. The torque's bound is
// then a constant of the solve, so it needs no extra iteration.
#pragma once

#include "multibody/contact_constraints.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Adds the row of the torque, and softens the manifold's friction rows, which are the last two.
void AddTwistFriction(const Rover& rover, ConstraintBuilder& builder,
                      const ContactManifold& manifold);

}  // namespace rodasolo
