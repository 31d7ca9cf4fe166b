// The parameters of a Bekker soil. docs/soil.md gives the source of each.
#pragma once

#include <array>

#include "base/math.h"

namespace rodasolo {

// The defaults here are the textbook's. presets.h gives those that were fitted to measurements.
struct BekkerParameters {
  // The six classic parameters, which alone give Wong and Reece's smooth wheel.
  double n = 1;                   // Pressure = (kc / width + kphi) × sinkage^n.
  double kc = 0;                  // N/m^(n+1).
  double kphi = 0;                // N/m^(n+2).
  double cohesion = 0;            // Pa.
  double friction_angle_deg = 0;  // Degrees.
  double shear_modulus = 0.02;    // m; Janosi's K.

  double density = 1600;  // kg/m³.

  // The laws that scale with the wheel; scaling.h has their equations.
  double shear_modulus_share = 0;  // K over the contact arc's length; 0 to use `shear_modulus`.
  double rim_grip = 1;             // The share of the shear strength that a turning rim mobilises.
  double grouser_grip = 0;         // What dense grousers add to that at full slip.
  double excavation = 0;           // How deep a smooth wheel digs at full slip.
  double grouser_excavation = 0;   // What dense grousers add to that.
  double ploughing = 0;            // How deep a locked or sideways wheel digs.
  double slope_flow = 0;           // How fast soil slides downhill under a rolling wheel.
  bool curved_envelope = false;    // Cohesion fades out under a low pressure.
  bool track_grousers = true;      // Grousers add strength by Bekker's terms for a track.

  // The pressure peaks at (c1 + c2 × slip + c3 × skid) of the entry angle.
  double peak_stress_c1 = 0.4;
  double peak_stress_c2 = 0.15;
  double peak_stress_c3 = 0;

  double slip_sinkage = 0;    // At full slip, a pressure takes 1 + this times the depth.
  double skid_sinkage = 0;    // The same, for a wheel that is locked or moves sideways.
  double forward_flow = 0;    // Soil runs ahead at this × √(sinkage / radius) of the hub's speed.
  double slip_hardening = 0;  // At full slip, the shear strength is 1 + this times as great.
  double side_modulus_ratio = 1;  // The shear modulus across the wheel, over that along it.
  double bulldozing = 1;          // Times Rankine's passive thrust on the wheel's side.

  // kphi is multiplied by (gravity / reference_gravity)^gravity_exponent.
  double gravity_exponent = 0;
  double reference_gravity = kEarthGravity;  // m/s².

  // Memory.
  double unloading_ratio = 50;  // Total sinkage over elastic sinkage.
  double rut_firming = 0.1;     // A rut's floor rebounds by this × its compaction.
  double damping_ratio = 2;     // Of yield under a standing wheel, with the mass that it carries.
  double digging = 0.1;  // The layer that a stalled wheel drags out, over K + grouser height.
  double berm = 0.3;     // The share of a rut's volume that is heaped beside it.
};

// A parameter's key in a scenario.
struct BekkerField {
  const char* name;
  double BekkerParameters::* value;
};

#define FIELD(name) {#name, &BekkerParameters::name}
inline constexpr auto kBekkerFields = std::to_array<BekkerField>({
    FIELD(n),
    FIELD(kc),
    FIELD(kphi),
    FIELD(cohesion),
    FIELD(friction_angle_deg),
    FIELD(shear_modulus),
    FIELD(density),
    FIELD(shear_modulus_share),
    FIELD(rim_grip),
    FIELD(grouser_grip),
    FIELD(excavation),
    FIELD(grouser_excavation),
    FIELD(ploughing),
    FIELD(slope_flow),
    FIELD(peak_stress_c1),
    FIELD(peak_stress_c2),
    FIELD(peak_stress_c3),
    FIELD(slip_sinkage),
    FIELD(skid_sinkage),
    FIELD(forward_flow),
    FIELD(slip_hardening),
    FIELD(side_modulus_ratio),
    FIELD(bulldozing),
    FIELD(gravity_exponent),
    FIELD(unloading_ratio),
    FIELD(rut_firming),
    FIELD(damping_ratio),
    FIELD(digging),
    FIELD(berm),
});
#undef FIELD

}  // namespace rodasolo
