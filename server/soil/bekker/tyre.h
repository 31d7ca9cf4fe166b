// A compliant wheel on soil: a radial spring between the hub and a tread, which sinks as a larger
// rigid wheel would. The hub drops by the tread's sinkage z plus the deflection f = load / k.
#pragma once

#include <algorithm>

#include "absl/functional/function_ref.h"
#include "soil/bekker/bearing.h"

namespace rodasolo {

// m; Bekker's substitute circle, which runs from the point where the tyre enters the soil to the
// rear of its flat patch:
//   √(r* / r) = √(1 + f / z) + √(f / z).
double SubstituteRadius(double radius, const Penetration& penetration);

// m; the deflection under `load` (N), which is 0 for a rigid wheel.
double DeflectionUnder(const WheelState& wheel, double load);

// m; the deflection at which the tyre bears what the soil does, load_at(deflection), in N.
double BalanceDeflection(const WheelState& wheel, absl::FunctionRef<double(double)> load_at);

// The tyre's spring and damper, in series with the soil's force over a step.
class TyreInSeries {
 public:
  // A rigid wheel.
  TyreInSeries() = default;
  // A tyre that has been flattened by `deflection` (m), and is at rest.
  TyreInSeries(const WheelState& wheel, double deflection);
  // The tyre at the end of a step of `dt` (s), in which the soil's force was `soil`. It began with
  // the deflection `before` (m), and its hub has since sunk by `sunk` (m).
  TyreInSeries(const WheelState& wheel, const BearingModel::Line& soil, double before, double sunk,
               double dt);

  double deflection() const { return deflection_; }  // m.
  double rate() const { return rate_; }              // m/s, of the deflection in that step.

  // Extends the tyre if the soil has fallen away under it, as a rut's floor does, so that the
  // soil's spring of stiffness `elastic` (N/m) keeps its `load` (N). `drop` (m) is the hub's, below
  // that floor.
  void FollowFloor(double drop, double elastic, double load);

  // N; the soil's `force` over that step, less any that comes only from following the floor.
  double Bound(double force) const { return std::min(force, max_force_); }

  // The force on the hub over the coming step, against the hub's sinking speed.
  BearingModel::Line OnHub(const BearingModel::Line& soil, double dt) const;

 private:
  double stiffness_ = 0;  // N/m; 0 if it is rigid, or has bottomed out.
  double damping_ = 0;    // N·s/m.
  double deflection_ = 0;
  double rate_ = 0;
  double max_force_ = kInfinity;  // N.
};

}  // namespace rodasolo
