// The laws of one contact of a body. They are declared to the body side as lines with limits, which
// it solves implicitly. Each is then advanced with the velocity that resulted.
//
// The normal force F is that of a spring k, in series with viscous yield at the force Y:
//   dF/dt = k (w − max(0, w_feed + (F − Y) / η))     for F ≥ Y, and k w below it
// w is the speed into the soil. w_feed is the part of it that is due to travel, which brings fresh
// soil, so steady motion meets exactly Y at any speed. A step is integrated by backward Euler.
//
// The tangential force is that of a stiff spring, fixed in the ground, which slides at Janosi and
// Hanamoto's limit for the shear displacement j:
//   τ = (c + p tan φ) (1 − exp(−j / K))
// Below the limit nothing creeps, and a body that is released springs back only by the elastic
// part.
#pragma once

#include "boundary/contact_result.h"
#include "boundary/wheel_geometry.h"
#include "soil/bekker/bodies/state.h"

namespace rodasolo::bekker {

// Updates the load, the gap and the force after a step of `dt` (s) at the speed `speed` (m/s).
void AdvanceNormal(double speed, double dt, BodyContact& contact);

struct YieldLaw {
  double hardening = 0;  // N/m by which Y rises.
  double viscosity = 0;  // N·s/m; η.
};

// These set the contact's line for the coming step. `speed` (m/s) is the w that is expected.
void SetYieldingLine(const YieldLaw& law, double speed, double dt, BodyContact& contact);
// For a soil that flows at Y, whatever the speed.
void SetPlasticLine(double dt, BodyContact& contact);

// Declares that line, and returns the force (N) to report at the present `speed`.
double DeclareNormal(const BodyContact& contact, double speed, double dt, ContactResult& result);

// `sliding` (m/s) is the velocity of the body's surface along the soil.
void AdvanceShear(const Vec3& sliding, double dt, BodyContact& contact);

// Declares the tangential laws, and returns their force (N) at the present velocity. `lag` (s) is
// the spring's damping over its stiffness.
Vec3 DeclareShear(const BodyContact& contact, const ContactFrame& frame, const Vec3& sliding,
                  double lag, double dt, ContactResponse& response);

}  // namespace rodasolo::bekker
