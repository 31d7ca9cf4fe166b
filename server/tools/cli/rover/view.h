// Draws one orthographic view of a rover, and the legend of the views' symbols.
#pragma once

#include "tools/cli/rover/description.h"
#include "tools/cli/rover/svg.h"

namespace rodasolo::inspection {

struct View {
  // The pixel at which a point (m) of the rover's frame appears.
  Vec2 At(const Vec3& point) const {
    return origin + scale * Vec2(right.dot(point), -up.dot(point));
  }
  Vec3 toward_viewer() const { return right.cross(up); }

  Vec3 right;                  // Unit, in the rover's frame.
  Vec3 up;                     // Likewise.
  double scale = 1;            // Pixels for each metre.
  Vec2 origin = Vec2::Zero();  // The pixel of the frame's origin.
};

void DrawView(const RoverDescription& rover, const View& view, Svg& svg);

// Explains only the symbols that this rover has, in rows of `width` pixels that start at `corner`.
// Returns its height in pixels.
double DrawLegend(const RoverDescription& rover, const Vec2& corner, double width, Svg& svg);

}  // namespace rodasolo::inspection
