// A collision shape on a link of a multibody.

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/math.h"
#include "collision/convex/solid.h"
#include "collision/probe.h"

namespace rodasolo {

inline constexpr int kBase = -1;  // The link index of a multibody's floating base.

// The part of a track's belt that runs between two wheels. Its frame has its origin half-way
// between their hubs, its X toward the front one, and its Y along their axles.
struct BeltSpan {
  int front = 0;  // The ids of the wheels' colliders.
  int rear = 0;
  double half_length = 0;  // m, with every joint at 0.
};

// How a compliant wheel flattens.
struct RadialSpring {
  double stiffness = 0;   // N/m.
  double damping = 0;     // N·s/m.
  double hysteresis = 0;  // The share of the energy of flattening that is lost.
};

struct Collider {
  bool is_wheel() const { return id >= 0; }

  // Wheels count up from 0, and all other colliders down from -1. Contacts are sorted and cached by
  // it.
  int id = -1;
  int link = kBase;
  double friction = kInfinity;  // A contact takes the lower coefficient of its two surfaces.
  double margin = 0;            // m; the speculative margin when it is at rest.

  std::shared_ptr<const ConvexSolid> solid;  // A wheel's is its cylinder.
  Vec3 position = Vec3::Zero();              // m, in the link's frame or the span's.
  std::optional<Mat3> rotation;              // Likewise.
  std::optional<BeltSpan> span;

  // It only outlines the base, so the multibody's own wheels may pass through it.
  bool is_envelope = false;

  // A wheel is centred on the link's origin, and its axle is the axis of the link's joint.
  ProbeKind probe = ProbeKind::kCylinder;
  double radius = 0;                   // m.
  double width = 0;                    // m.
  double min_cos_slope = -1;           // See WheelProbe.
  int mount = kBase;                   // The link whose -Z is the direction of a ray.
  std::optional<int> strut;            // A prismatic joint that can extend it in that direction.
  std::optional<RadialSpring> spring;  // Absent if it is rigid.
  // Unit, along its heading and to its left; the direction of its first friction row, if that is
  // not the heading.
  std::optional<Vec2> grip;

  std::string name;
};

}  // namespace rodasolo
