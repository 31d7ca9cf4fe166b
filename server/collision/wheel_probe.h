// What the three kinds of wheel probe come to, whatever the ground.
#pragma once

#include <vector>

#include "collision/manifold.h"
#include "collision/ray.h"
#include "collision/search.h"

namespace rodasolo {

Ray RayOf(const WheelProbe& probe);

// Adds the foot's gap to the plane that the ray hit, if it is within reach, and says whether it is.
bool AddHit(const WheelProbe& probe, const Ray& ray, GroundList& out);

// Calls offer(search) with the cylinder or the sphere, and keeps the contacts that matter.
template <typename Offer>
void SearchWithWheel(const WheelProbe& probe, GroundList& out, const Offer& offer) {
  const CylinderShape cylinder(probe.axle, probe.down, probe.radius, probe.width);
  const SphereShape sphere(probe.radius);
  const bool round = probe.kind == ProbeKind::kSphere;
  Search search(round ? static_cast<const Shape&>(sphere) : cylinder, probe.hub, probe.reach, out);
  const auto first = std::ssize(out);
  offer(search);
  if (round) {
    const auto is_steep = [&](const Ground& at) { return at.normal.z() < probe.min_cos_slope; };
    out.erase(std::remove_if(out.begin() + first, out.end(), is_steep), out.end());
  }
  SelectContacts(first, search);
}

}  // namespace rodasolo
