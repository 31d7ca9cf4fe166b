// The region around a wheel or a body that is simulated with particles.
#pragma once

#include "boundary/surface.h"
#include "boundary/wheel_state.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

inline constexpr double kMinWindowSpacings = 3;  // Of depth, and of margin.

// A rectangle in the XY plane, including its walls.
struct Window {
  Vec3 hub = Vec3::Zero();       // m; its centre, at the height of the wheel or body.
  Vec2 heading = Vec2::UnitX();  // Unit.
  Vec2 half = Vec2::Zero();      // m along the heading and across it, from the hub.
  double layers = 0;  // Spacings below the undisturbed surface, with its floor; 0 if closed.
  GroundPlane plane;  // Used where the set-up has no terrain.

  bool IsOpen() const { return layers > 0; }
  // With its sides moved out by `margin` (m).
  bool Contains(const Vec2& point, double margin = 0) const;
  Eigen::AlignedBox2d Bounds() const;
};

// The window that a wheel needs for the next `dt` (s). The wheel must have a `ground`.
Window WindowFor(const WheelState& wheel, double dt, const Settings& settings);

// Whether a window is within a spacing of the needed one. This tolerance keeps a vibrating wheel
// from seeding and depositing the same soil repeatedly.
bool IsCloseEnough(const Window& window, const Window& needed, double spacing);

}  // namespace rodasolo::sph
