// A collision shape on a link of a multibody.
#pragma once

#include <optional>

#include "collision/probe.h"

namespace rodasolo {

inline constexpr int kBase = -1;  // The link index of a multibody's floating base.

struct Collider {
  // Unique within its multibody. Contacts are sorted and cached by it. A wheel's id is its index,
  // and all others are negative.
  int id = -1;
  int link = kBase;
  double friction = kInfinity;  // A contact takes the lower coefficient of its two surfaces.
  double margin = 0;            // m; the speculative margin when it is at rest.

  std::optional<OrientedBox> box;  // In the link's frame. If absent, the shape is round.

  // A round shape is centred on the link's origin, and its axle is the axis of the link's joint.
  ProbeKind round = ProbeKind::kCylinder;
  double radius = 0;          // m.
  double width = 0;           // m.
  double min_cos_slope = -1;  // See WheelProbe.
  int mount = kBase;          // The link whose -Z is the direction of a ray.
  std::optional<int> strut;   // A prismatic joint that can extend it in that direction.

  bool is_wheel() const { return id >= 0; }
};

}  // namespace rodasolo
