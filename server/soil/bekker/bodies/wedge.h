// The force on steep faces, by Reece's fundamental earthmoving equation. For a face of width w that
// cuts to a depth d, in soil of unit weight γ and cohesion c under a surcharge q:
//   P = (γ d² Nγ + c d Nc + q d Nq) w
// P is inclined to the face's normal by the soil-tool friction angle δ. McKyes's plane wedge gives
// the factors, where ρ is the rake angle, φ the friction angle and β the slope of the failure
// plane:
//   D = cos(ρ + δ) + sin(ρ + δ) cot(β + φ)
//   Nq = 2 Nγ = (cot ρ + cot β) / D        Nc = (1 + cot β cot(β + φ)) / D
// β = (π − ρ − δ − φ) / 2 minimises Nc. For a smooth vertical face, this is Rankine's passive
// thrust.
#pragma once

#include <array>

#include "soil/bekker/bodies/placed_body.h"
#include "soil/bekker/material.h"

namespace rodasolo::bekker {

// Cells ahead of a face at which the soil's height is read. Nearer cells may have been cut already.
inline constexpr double kProbeCells = 1.5;

// The integrals over one wall's buried part.
struct WallLoads {
  double area = 0;             // m².
  Vec3 facing = Vec3::Zero();  // m²; ∫ n dA, for the outward normal n.
  double overburden = 0;       // N; ∫ (γ h + q) dA, at a depth h.
  double cohesion = 0;         // N; ∫ c dA.
  double thrust = 0;           // N; Rankine's, which locates the centre of pressure.
  Vec3 moment = Vec3::Zero();  // N·m; of that thrust, from the body's origin.
  double depth = 0;            // m; the greatest, including any heap.
};

// Only the walls that are loaded, or will meet the soil within `dt` (s), get any area.
std::array<WallLoads, kWalls> IntegrateWalls(const Material& soil, const PlacedBody& body,
                                             const std::array<BodyContact, kWalls>& walls,
                                             double dt);

// N on the body when the wedge fails. `friction_angle` is δ, in radians.
Vec3 WedgeForce(const Material& soil, const WallLoads& wall, const Vec3& up, double friction_angle);

}  // namespace rodasolo::bekker
