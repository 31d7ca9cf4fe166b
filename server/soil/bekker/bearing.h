// The normal force F: an elastic spring k, in series with two kinds of plastic flow. With u the
// sinking speed, v the rate at which new soil arrives, s the maximum path slope and η a viscosity:
//   dF/dt = k (u − s v (F − rolling) / max(F, rolling) − max(0, F − standing) / η)
// `rolling` is the leading arc's load, so the steady state is Wong and Reece's at any speed and
// step. `standing` is the load on both arcs. A step is integrated by backward Euler.
#pragma once

#include "soil/bekker/arc.h"

namespace rodasolo {

class BearingModel {
 public:
  // `penetration` is that of the deeper side. `rolling` is in N, and `feed_speed` is v, in m/s.
  // `step_sinkage` (m) is how far the wheel may sink in the coming step.
  BearingModel(const Material& soil, const WheelState& wheel, const Penetration& penetration,
               double rolling, double feed_speed, double step_sinkage);

  double elastic() const { return elastic_; }         // N/m.
  double standing() const { return standing_.load; }  // N.
  double rolling() const { return rolling_; }         // N.
  // The maximum slope of the footprint's bottom along the path.
  double slope() const { return slope_; }

  // The gradient at which the bottom rises under `load` (N); 0 if it does not.
  double Climb(double load) const { return load < rolling_ ? slope_ * (1 - load / rolling_) : 0; }

  // The force over a step, linear in the sinking speed u: force + per_speed × u.
  struct Line {
    double force = 0;      // N, at u = 0.
    double per_speed = 0;  // N·s/m.
  };

  // `load` (N) is the spring's at the start of the step.
  Line StepLine(double load, double dt, bool yields) const;
  // The spring's load at the end of a step whose total force was `force`, in N.
  double SpringLoad(double load, double force, double dt) const;

  // The share of its sinking speed that a free wheel keeps through a step.
  double KeptSpeed(const Line& line, double dt) const {
    return mass_ / (mass_ + dt * line.per_speed);
  }

  // Whether stopping a wheel that sinks at `speed` would exceed the standing load.
  bool WillYield(double load, double speed, double dt) const;

 private:
  // The backward-Euler weights of the two kinds of flow, relative to the spring's.
  double RollWeight(double load, double dt) const;
  double YieldWeight(double dt) const;

  StandingLoad standing_;
  double rolling_;
  double feed_speed_;
  double slope_;
  double elastic_;
  double mass_;       // kg.
  double viscosity_;  // N·s/m, of yield.
  double lag_;        // s; the spring's damping over its stiffness.
};

}  // namespace rodasolo
