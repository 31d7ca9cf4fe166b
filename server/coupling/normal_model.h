// Models the normal force of a soil that declares no slopes as an elasto-plastic spring-damper:
//   ΔF = k_load Δz_plastic + k_unload Δz_elastic + c Δv
// where z is the sinkage and v the sinking speed. Motion is plastic beyond the yield depth (the
// deepest so far at this place) and elastic above it. Soil unloads about 100 times more stiffly
// than it loads; with one stiffness, a wheel would hop and dig in, or hang on a fictitious force.
#pragma once

#include "coupling/contact_law.h"
#include "coupling/slope_estimator.h"

namespace rodasolo {

struct NormalModel {
  enum Slope : uint8_t { kLoading, kUnloading, kDamping };  // N/m, N/m and N·s/m.

  // Updates the model from the wheel's total normal force `load` (N) and its deepest contact.
  // `applied` (N) is the previous substep's normal force.
  void Update(const WheelState& wheel, const ContactResult& contact, const ContactAxes& axes,
              double load, double applied, const Substep& substep);

  // Sets the normal law of a contact that bears `share` of that force.
  void SetLaw(const WheelState& wheel, const ContactResult& contact, double share,
              const Substep& substep, ContactLaw& law) const;

  // Whether the force varies by more than the wheel's motion explains.
  bool Ripples() const { return ripple_time > kTuning.ripple_time; }

  SlopeEstimator<3> estimator;
  double force = 0;        // N, in the last answer.
  double sinkage = 0;      // m, in the last answer; 0 in the air.
  double speed = 0;        // m/s of sinking, in the last query.
  double yield_depth = 0;  // m, for the coming substep.
  double rut_depth = 0;    // m; the sinkage at which the force last vanished.
  double ripple_time = 0;  // s; it rises while the force is noisy, and falls while it is not.
  double agreements = 0;   // Consecutive answers in which the force followed the motion.
  bool landing = true;     // The wheel came down from the air, and is still sinking fast.

 private:
  void Estimate(const WheelState& wheel, double load, double new_sinkage, double new_speed,
                double dt);
};

}  // namespace rodasolo
