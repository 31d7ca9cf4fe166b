// The dimensionless laws that carry a soil's properties over to a wheel of any size. Plate and
// shear-box parameters do not transfer by themselves, since those tools are far larger than a small
// wheel's contact, and do not dig.
//
// With r the radius, θ the entry angle, d the slip and q the skid:
//   looseness        f = θ² / (θ² + 0.2²)
//   grouser density  G = 1 − exp(−count × height / 1.5 r)
// Every law fades out with f, so a wheel on firm ground is left with Coulomb friction at the soil's
// own strength.
#pragma once

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"
#include "soil/bekker/material.h"

namespace rodasolo {

// A wheel spins in place if its hub is slower than this share of its rim, and is locked if its rim
// is slower than this share of its hub.
inline constexpr double kStalled = 0.05;

inline constexpr double kRestSpeed = 1e-12;  // m/s.

// The blend, from 0 to 1, by which a stalled wheel that slides back against its spin moves onto the
// arc behind its hub. Speeds are along the new arc. A sudden switch would chatter.
inline double ArcChange(double travel, double rim) {
  return rim < 0 ? std::clamp((travel / (-kStalled * rim) - 1) / 4, 0.0, 1.0) : 1;
}

struct SlipRatios {
  // `min_speed` (m/s) is the speed below which the ratios fade to 0.
  SlipRatios(const WheelSpeeds& speeds, double min_speed)
      : travel(std::sqrt(Square(speeds.hub) + Square(speeds.side))),
        speed(std::max({travel, std::abs(speeds.rim), min_speed})),
        slip(std::max(0.0, std::abs(speeds.rim) - travel) / speed),
        skid(std::max(0.0, travel - std::max(0.0, speeds.rim)) / speed),
        drift(std::abs(speeds.side) / TravelScale()) {}

  // The divisor (m/s) that turns the hub's velocity into a direction. That direction fades out for
  // a wheel that spins in place, where any small motion would flip it.
  double TravelScale() const { return std::max(travel, kStalled * speed); }

  // 0 to √2; how far the wheel ploughs, as it skids or moves sideways.
  double Ploughing() const { return std::sqrt(Square(Square(skid)) + Square(Square(drift))); }

  double travel;  // m/s, of the hub along the ground.
  double speed;   // m/s, of the rim or the hub, whichever is the faster.
  double slip;    // 0 to 1; how far the rim outruns the hub.
  double skid;    // 0 to 1; how far it lags.
  double drift;   // 0 to 1; the sine of the slip angle.
};

// f; 0 on hard ground, and 1 in loose soil.
double Looseness(double entry_angle);

// G, from 0 for a smooth wheel to 1.
double GrouserDensity(const WheelState& wheel);

// m; K = shear_modulus_share × f × r θ, unless the soil has a fixed one.
double ShearModulus(const Material& soil, double radius, double entry_angle, double looseness);

// Shares of a wheel's depth. The remainder is ploughed aside.
struct DepthShares {
  double pressed = 1;   // Compresses the soil.
  double backfill = 0;  // Dug out, and redeposited behind the wheel.
};

// The depth z (m) is the pressed depth p and what the wheel has dug out, at a slip angle β:
//   z = p + f (A + B) √(r p)
//   A = (excavation + grouser_excavation × f G) d² (1 + Fr / (1 + Fr))
//   B = ploughing × √(q⁴ + sin⁴β)
// Fr is rim speed² / (g r). A fast rim throws soil clear, and digs up to twice as deep; Agarwal et
// al. (Science Advances 7, eabe0631) found that this Froude number governs the loss of traction.
DepthShares SplitDepth(const Material& soil, double radius, double depth, double looseness,
                       double grouser_density, const SlipRatios& ratios);

// Pa; the cohesion under a mean pressure σ (Pa), which is c σ / (σ + 4 c) on a curved envelope. A
// published c is the intercept of a line through tests at tens of kilopascals. Under a very light
// wheel it would otherwise give several times the friction, in sand that has none.
double CohesionUnder(const Material& soil, double pressure);

// What the soil's shear strength is multiplied by:
//   1 + f ((1 − (1 − rim_grip) (1 − G / 2) (1 − q)) (1 + grouser_grip × G d⁴) − 1)
// Soil slides more easily on a smooth rim than on itself. Grousers recover up to half of that loss,
// and a locked wheel all of it, since it pushes a wedge. Spinning grousers also act as paddles.
double GripFactor(const Material& soil, double looseness, double grouser_density, double slip,
                  double skid);

// m/s at which the soil under a wheel slides downhill:
//   slope_flow × f × min(1, tan α / strength) × rolling speed
// `downhill` has the length tan α, and `strength` is the soil's shear strength over the pressure. A
// wheel that does not roll leaves the slope at rest.
Vec2 SlopeFlow(const Material& soil, double looseness, const Vec2& downhill, double strength,
               double rolling_speed);

}  // namespace rodasolo
