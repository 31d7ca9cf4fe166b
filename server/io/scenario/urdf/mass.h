// Mass, centre and inertia of parts that are bolted together.
#pragma once

#include "base/math.h"

namespace rodasolo {

struct LumpedMass {
  double mass = 0;              // kg.
  Vec3 center = Vec3::Zero();   // m.
  Mat3 inertia = Mat3::Zero();  // kg·m², about `center`.

  // The parallel-axis theorem, for two bodies about their common centre.
  void Add(const LumpedMass& other) {
    inertia += other.inertia;
    if (other.mass == 0) return;
    const double share = other.mass / (mass + other.mass);
    const Vec3 arm = other.center - center;
    inertia += mass * share * (arm.squaredNorm() * Mat3::Identity() - arm * arm.transpose());
    center = mass == 0 ? other.center : Vec3(center + share * arm);
    mass += other.mass;
  }
};

}  // namespace rodasolo
