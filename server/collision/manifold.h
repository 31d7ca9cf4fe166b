// Manifold reduction: from the narrow phase's contact points to the few that the solver needs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "collision/narrow_phase.h"

namespace rodasolo {

inline constexpr size_t kMaxContacts = 8;
// A solid that is wedged in rough ground may have a few more, which all touch it.
inline constexpr size_t kMaxSolidContacts = 12;

// Ties are broken, so that every standard library sorts alike.
inline bool IsNearer(const Ground& a, const Ground& b) {
  return std::tie(a.gap, a.surface_id, a.feature_id) < std::tie(b.gap, b.surface_id, b.feature_id);
}

// Reduces the contacts from index `first` on, and leaves them nearest first, in the world frame.
void ReduceManifold(size_t first, NarrowPhase& narrow);

// Calls collide(narrow_phase) for the wheel's cylinder or sphere, and reduces the result.
template <typename Collide>
void WheelManifold(const WheelProbe& probe, GroundList& out, const Collide& collide) {
  const CylinderShape cylinder(probe.axle, probe.down, probe.radius, probe.width);
  const SphereShape sphere(probe.radius);
  const bool is_sphere = probe.kind == ProbeKind::kSphere;
  NarrowPhase narrow(is_sphere ? static_cast<const Shape&>(sphere) : cylinder, probe.hub,
                     probe.margin, out);
  const auto first = std::ssize(out);
  collide(narrow);
  if (is_sphere) {
    const auto is_steep = [&](const Ground& at) { return at.normal.z() < probe.min_cos_slope; };
    out.erase(std::remove_if(out.begin() + first, out.end(), is_steep), out.end());
  }
  ReduceManifold(first, narrow);
}

template <typename Collide>
void BoxManifold(const OrientedBox& box, double margin, GroundList& out, const Collide& collide) {
  const BoxShape shape(box.axes, box.half_size);
  NarrowPhase narrow(shape, box.center, margin, out);
  narrow.set_solid();
  const size_t first = out.size();
  collide(narrow);
  ReduceManifold(first, narrow);
}

}  // namespace rodasolo
