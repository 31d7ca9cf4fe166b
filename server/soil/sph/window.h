// The piece of ground around a wheel that is made of particles.
#pragma once

#include "boundary/surface.h"
#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::hybrid {

// A rectangle seen from above, with its walls.
struct Window {
  using Pair = Eigen::Matrix<double, 2, 1, Eigen::DontAlign>;  // So that it has no padding to save.

  Vec3 hub = Vec3::Zero();       // m; where the wheel was when the window was last moved.
  Pair heading = Vec2::UnitX();  // Unit.
  Pair half = Vec2::Zero();      // m along the heading and across it, from the hub.
  double layers = 0;  // Spacings below the undisturbed surface, with its floor; 0 if shut.
  GroundPlane plane;  // It stands for the terrain where the set-up has none.

  bool IsOpen() const { return layers > 0; }
  bool Holds(const Vec2& point) const;
  Eigen::AlignedBox2d Bounds() const;
};

// The window that a wheel needs for the next `dt` (s). The wheel must have a `ground`.
Window WindowFor(const WheelState& wheel, double dt, const Settings& settings);

// Whether a window is near enough to the one that is needed. It moves by whole spacings, so that a
// wheel that trembles does not seed and fold the same soil again and again.
bool Serves(const Window& window, const Window& needed, double spacing);

// About how many it holds.
double ParticlesIn(const Window& window, double spacing);

}  // namespace rodasolo::hybrid
