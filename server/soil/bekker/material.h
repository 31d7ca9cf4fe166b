// A soil's parameters at one gravity, with derived constants.
#pragma once

#include "absl/status/status.h"
#include "soil/bekker/parameters.h"

namespace rodasolo {

struct Material : BekkerParameters {
  Material(const BekkerParameters& parameters, double local_gravity);

  // k = kc / b + kphi in Bekker's σ = k z^n, for a wheel of width b; N/m^(n+2).
  double Modulus(double width) const { return local_kc / width + local_kphi; }
  // Fails where that is not positive.
  absl::Status CheckWidth(double width) const;

  double gravity;       // m/s²; kept above 0, since it sets the time scale.
  double local_kc;      // N/m^(n+1).
  double local_kphi;    // N/m^(n+2).
  double tan_friction;  // Of the friction angle.
  double passive_root;  // The square root of Rankine's passive coefficient.
  double mean_depth;    // The share of a parabola's depth that gives its mean pressure.
};

}  // namespace rodasolo
