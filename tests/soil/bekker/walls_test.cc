// A wheel that meets the walls of a rut, on a map that is laid out by hand.
#include "soil/bekker/footprint.h"
#include "soil/bekker/presets.h"
#include "soil/wheels.h"

namespace rodasolo::test {
namespace {

constexpr double kStep = 1.0 / 60;
constexpr double kRutDepth = 0.05;  // m.

// Loose soil that has been dug out of a box.
RutMap DugOut(const Eigen::AlignedBox2d& box) {
  RutMap map(0.02);
  const RutMap::Index first = map.IndexOf(box.min());
  const RutMap::Index last = map.IndexOf(box.max());
  for (int y = first[1]; y <= last[1]; ++y) {
    for (int x = first[0]; x <= last[0]; ++x) map.Set({x, y}, {kRutDepth, 0});
  }
  return map;
}

// The impulse (N·s) on a wheel that carries 200 N for some steps, and sinks as it must.
Vec3 ImpulseOver(const RutMap& map, const WheelSpeeds& speeds, double floor, int steps) {
  const Material soil(FindBekkerPreset("dry_sand")->WithFittedConstants(), kEarthGravity);
  WheelState wheel = SunkWheel(floor + SinkageUnder(soil, SunkWheel(0, {}), 200, speeds), speeds);
  wheel.applied.force.z() = 200;
  Footprint footprint;
  Vec3 impulse = Vec3::Zero();
  for (int step = 0; step < steps; ++step) {
    ContactResult contact;
    AdvanceFootprint({soil, map, wheel, kStep}, footprint, contact);
    wheel.linear_velocity.z() = (footprint.line.force - 200) / footprint.line.per_speed;
    wheel.position += kStep * wheel.linear_velocity;
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    impulse += kStep * contact.force;
  }
  return impulse;
}

TEST(RutWalls, ClimbingOutCostsAtLeastTheWorkAgainstTheLoad) {
  const WheelSpeeds speeds{0.2, 0.25};
  const Vec3 level = ImpulseOver(RutMap(0.02), speeds, 0, 600);
  const Vec3 climbing = ImpulseOver(DugOut({Vec2(-1, -1), Vec2(0.5, 1)}), speeds, kRutDepth, 600);
  const double work = (level.x() - climbing.x()) * speeds.hub;
  EXPECT_GT(work, 200 * kRutDepth);
  EXPECT_LT(work, 2.5 * 200 * kRutDepth);
}

TEST(RutWalls, ASideWallResistsDrift) {
  const WheelSpeeds speeds{0.2, 0.25, 0.04};
  const Vec3 wide = ImpulseOver(DugOut({Vec2(-1, -1), Vec2(1, 1)}), speeds, kRutDepth, 12);
  const Vec3 narrow =
      ImpulseOver(DugOut({Vec2(-1, -0.099), Vec2(1, 0.099)}), speeds, kRutDepth, 12);
  EXPECT_LT(wide.y(), 0);
  EXPECT_LT(narrow.y(), 1.1 * wide.y());
}

}  // namespace
}  // namespace rodasolo::test
