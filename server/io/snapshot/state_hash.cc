#include "io/snapshot/state_hash.h"

#include <bit>
#include <optional>

namespace rodasolo {

uint64_t HashRovers(std::span<const Rover> rovers) {
  uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&hash](double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    for (int shift = 0; shift < 64; shift += 8) {
      hash = (hash ^ ((bits >> shift) & 0xff)) * 0x100000001b3;
    }
  };
  const auto add_vector = [&add](const Vec3& vector) {
    for (const double value : vector) add(value);
  };
  for (const Rover& rover : rovers) {
    const RoverState& state = rover.state;
    const auto add_joint = [&](std::optional<int> joint) {
      if (!joint) return;
      add(state.body.positions[*joint]);
      add(state.body.rates[*joint]);
    };
    add_vector(state.body.base.position);
    add(state.body.base.orientation.w());
    add_vector(state.body.base.orientation.vec());
    add_vector(state.body.base.linear_velocity);
    add_vector(state.body.base.angular_velocity);
    for (int j = 0; j < rover.model->link_count; ++j) add_joint(j);
    for (size_t w = 0; w < state.wheels.size(); ++w) {
      const WheelModel& wheel = rover.model->wheels[w];
      add_joint(wheel.spin);
      add_joint(wheel.strut);
      add_joint(wheel.steer);
      add_vector(state.wheels[w].impulses.applied.force);
    }
  }
  return hash;
}

}  // namespace rodasolo
