#include "sensors/height_scan.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <vector>

namespace rodasolo {

void ScanHeights(const ScanModel& scan, const Motion& chassis, const ScannedWorld& world,
                 absl::FunctionRef<void(float)> add) {
  const auto& [columns, rows, spacing] = scan;
  const double heading = HeadingOf(chassis.orientation);
  const Vec2 ahead = spacing * Vec2(std::cos(heading), std::sin(heading));
  const Vec2 left(-ahead.y(), ahead.x());
  const double range = spacing * std::hypot(columns, rows) / 2;
  std::vector<PosedSolid> near;
  std::ranges::copy_if(world.loose_bodies, std::back_inserter(near), [&](const PosedSolid& body) {
    return (body.center - chassis.position).head<2>().norm() < range + body.solid->radius();
  });
  for (int row = 0; row < rows; ++row) {
    const Vec2 middle = chassis.position.head<2>() + (row - (rows - 1) / 2.0) * left;
    for (int column = 0; column < columns; ++column) {
      const Vec2 point = middle + (column - (columns - 1) / 2.0) * ahead;
      std::optional<double> top = world.terrain.TopAt(point, world.time);
      for (const PosedSolid& body : near) {
        const double radius = body.solid->radius();
        if ((body.center.head<2>() - point).squaredNorm() > Square(radius)) continue;
        Ray ray{.origin = {point.x(), point.y(), body.center.z() + 2 * radius},
                .direction = -Vec3::UnitZ(),
                .end = 4 * radius};
        if (CastOnSolid(body, ray))
          top = std::max(top.value_or(-kInfinity), ray.origin.z() - ray.end);
      }
      add(top ? static_cast<float>(*top - chassis.position.z())
              : std::numeric_limits<float>::quiet_NaN());
    }
  }
}

double HeadingOf(const Quat& orientation) {
  const Vec3 ahead = orientation * Vec3::UnitX();
  return std::atan2(ahead.y(), ahead.x());
}

}  // namespace rodasolo
