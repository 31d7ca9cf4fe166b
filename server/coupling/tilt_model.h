// Models the soil under a body as a bed of springs of total stiffness k, which resists tilting:
//   ΔF = k Δz,   ΔM = k <r²> Δθ
// where r is the distance of a spring from the axis of the tilt θ. Without this implicit term, a
// plate would rock. The impulse residual of a moment is not repaid, since that would undo its
// damping.

#pragma once

#include "coupling/contact_law.h"
#include "coupling/slope_estimator.h"

namespace rodasolo {

struct TiltModel {
  // Updates k from a body's whole wrench, `dt` (s) after the last one. `spread` (m²) is the mean of
  // r·rᵀ over the springs, and `secant` (N/m) is the normal force over the sinkage.
  void Update(const ContactAxes& axes, const Mat3& spread, double secant, double dt);

  // Sets the laws of the two tilting moments, with a k of at least `min_stiffness` (N/m).
  void SetLaws(const Mat3& spread, double min_stiffness, const Substep& substep,
               ContactLaw& law) const;

  double stiffness = 0;  // k; N/m.
  SlopeEstimator<1> estimator;
  Vec3 last = Vec3::Zero();  // The normal force and the two moments, in the last answer.
};

}  // namespace rodasolo
