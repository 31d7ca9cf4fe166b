#include "sim/out_of_bounds.h"

#include <algorithm>

namespace rodasolo {
namespace {

// m by which the whole rover must be below the lowest ground. No rut is that deep.
constexpr double kClearance = 1;
// A solver that owns the geometry may have ground anywhere below the terrain, so the rover must
// also have the speed of a free fall from this height h (m): v² ≥ 2·g·h.
constexpr double kMinFallHeight = 200;

bool IsAirborne(const RoverState& state) {
  return !state.stats.chassis_contact &&
         std::ranges::none_of(state.wheels,
                              [](const WheelData& wheel) { return wheel.impulses.normal > 0; });
}

bool HasFallenOff(const World& world, const Rover& rover, double time) {
  const Motion& chassis = rover.state.body.base;
  const double falling = -chassis.linear_velocity.z();
  const double gravity = world.settings().gravity;
  if (falling <= 0 || gravity <= 0 || !IsAirborne(rover.state)) return false;
  if (world.traits().owns_geometry && Square(falling) < 2 * gravity * kMinFallHeight) return false;
  const std::optional<double> bottom = world.terrain().BottomAt(chassis.position.head<2>(), time);
  return bottom && chassis.position.z() + rover.model->radius + kClearance < *bottom;
}

}  // namespace

void StopFallenRovers(World& world, double time) {
  for (Rover& rover : world.rovers()) {
    if (!HasFallenOff(world, rover, time)) continue;
    RoverState& state = rover.state;
    state.body.frozen = true;
    state.body.base.linear_velocity = state.body.base.angular_velocity = Vec3::Zero();
    std::ranges::fill(state.body.rates, 0);
    rover.ClearContactHistory();
    rover.UpdateKinematics();
  }
}

}  // namespace rodasolo
