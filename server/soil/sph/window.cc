#include "soil/sph/window.h"

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"

namespace rodasolo::sph {
namespace {

// In radii of the grousers' tips.
constexpr double kDefaultDepth = 0.5;
constexpr double kDefaultMargin = 0.6;
constexpr double kDefaultSinkage = 0.2;  // A window grows once the wheel is deeper than this.

}  // namespace

bool Window::Contains(const Vec2& point, double margin) const {
  const Vec2 offset = point - hub.head<2>();
  return std::abs(offset.dot(heading)) <= half.x() + margin &&
         std::abs(offset.y() * heading.x() - offset.x() * heading.y()) <= half.y() + margin;
}

Eigen::AlignedBox2d Window::Bounds() const {
  const Vec2 extent = half.x() * heading.cwiseAbs() + half.y() * heading.reverse().cwiseAbs();
  return {hub.head<2>() - extent, hub.head<2>() + extent};
}

Window WindowFor(const WheelState& wheel, double dt, const Settings& settings) {
  const double spacing = settings.continuum.spacing;
  const double tip = wheel.TipRadius();
  const double minimum = kMinWindowSpacings * spacing;
  const double depth = std::max(minimum, settings.depth.value_or(kDefaultDepth * tip));
  const double margin = std::max(minimum, settings.margin.value_or(kDefaultMargin * tip));
  const Ground& ground = *wheel.ground;
  const double sunk = std::clamp(tip - wheel.radius - ground.gap, kDefaultSinkage * tip, 2 * tip);
  const double half_chord = std::sqrt(Square(tip) - Square(std::max(0.0, tip - sunk)));

  // It is centred over the rim's deepest point, halfway through the step.
  const Vec3 axle = wheel.Axle();
  Vec3 travel = wheel.linear_velocity * (dt / 2);
  if (travel.norm() > tip) travel *= tip / travel.norm();
  Window window{.hub = wheel.position + travel, .plane = {ground.point, ground.normal}};
  window.hub.head<2>() += HubToRim(axle, ground.normal, wheel.radius).head<2>();
  window.heading = FrameOf(axle, Vec3::UnitZ()).heading.head<2>();
  window.half = Vec2(half_chord, wheel.width / 2).array() + margin + spacing + travel.norm();
  window.layers = 1 + std::ceil((depth + sunk - kDefaultSinkage * tip) / spacing - 1e-6);
  return window;
}

bool IsCloseEnough(const Window& window, const Window& needed, double spacing) {
  const double moved = (needed.hub - window.hub).head<2>().norm() +
                       (needed.heading - window.heading).norm() * window.half.maxCoeff() +
                       (needed.half - window.half).cwiseAbs().maxCoeff();
  return window.layers >= needed.layers && moved < spacing;
}

}  // namespace rodasolo::sph
