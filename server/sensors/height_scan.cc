#include "sensors/height_scan.h"

#include <cmath>
#include <limits>

namespace rodasolo {

void ScanHeights(const ScanModel& scan, const Motion& chassis, const Terrain& terrain, double time,
                 absl::FunctionRef<void(float)> add) {
  const auto& [columns, rows, spacing] = scan;
  const double heading = HeadingOf(chassis.orientation);
  const Vec2 ahead = spacing * Vec2(std::cos(heading), std::sin(heading));
  const Vec2 left(-ahead.y(), ahead.x());
  for (int row = 0; row < rows; ++row) {
    const Vec2 middle = chassis.position.head<2>() + (row - (rows - 1) / 2.0) * left;
    for (int column = 0; column < columns; ++column) {
      const std::optional<double> top =
          terrain.TopAt(middle + (column - (columns - 1) / 2.0) * ahead, time);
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
