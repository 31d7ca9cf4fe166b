// A wheel's motion over the soil, as the ratios that the soil's laws depend on.
#pragma once

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"

namespace rodasolo {

// A wheel whose hub makes less than this share of its rim's speed spins on the spot. One whose rim
// makes less than this share of its hub's speed is locked.
inline constexpr double kStalled = 0.05;

inline constexpr double kRestSpeed = 1e-12;  // m/s.

// A stalled wheel that slides back against its spin changes to the arc behind its hub. This is how
// far that change has gone, from 0 to 1, for speeds along the new arc. It is gradual, or the wheel
// would chatter between the arcs.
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

  // m/s; what the hub's velocity is divided by to give its direction. That fades out in a wheel
  // that spins on the spot, where it would flip with every small motion.
  double TravelScale() const { return std::max(travel, kStalled * speed); }

  // 0 to √2; how far the wheel ploughs, as it skids or moves sideways.
  double Ploughing() const { return std::sqrt(Square(Square(skid)) + Square(Square(drift))); }

  double travel;  // m/s, of the hub along the ground.
  double speed;   // m/s, of the rim or the hub, whichever is the faster.
  double slip;    // 0 to 1; how far the rim outruns the hub.
  double skid;    // 0 to 1; how far it lags.
  double drift;   // 0 to 1; the sine of the slip angle.
};

}  // namespace rodasolo
