// The speculative margin: how far from a shape collision detection looks for ground, so that a
// contact is known before the step in which it closes.
#pragma once

namespace rodasolo {

// m that a part moving at `speed` (m/s) can travel in `time` (s) under `gravity` (m/s²), with an
// allowance for a jolt.
constexpr double TravelBound(double speed, double time, double gravity) {
  return time * (1.5 * speed + 2 * gravity * time);
}

// m from a wheel's rim. `travel` (m) is how far it may move before the next detection.
constexpr double SpeculativeMargin(double radius, double grouser_height, double travel) {
  return 0.1 * radius + grouser_height + travel;
}

}  // namespace rodasolo
