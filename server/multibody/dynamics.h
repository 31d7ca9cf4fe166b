// The terms of the equation of motion  M(q)·dv/dt = g(q) - c(q, v) + Jᵀ·f.
#pragma once

#include <span>
#include <vector>

#include "multibody/workspace.h"

namespace rodasolo {

class RigidBodyDynamics {
 public:
  // Writes M into the zeroed block that starts at `offset`, and g into `force`.
  void ComputeMassMatrixAndGravity(const MultibodyView& multibody, double gravity, int offset,
                                   TreeLdlt& matrix, std::span<double> force);

  // Adds `scale` times -c: the Coriolis, centrifugal and gyroscopic forces at this velocity.
  void AddInertialForces(const MultibodyView& multibody, std::span<const double> velocity,
                         double scale, std::span<double> force);

 private:
  // The combined inertia of a link and its descendants, about the base's origin.
  struct CompositeBody {
    static CompositeBody Of(double mass, const Kinematics::Link& link);

    void operator+=(const CompositeBody& other) {
      inertia += other.inertia;
      low += other.low;
      high += other.high;
    }
    double Mass() const { return high[1]; }
    Vec3 Moment() const { return {low[0], low[1], high[0]}; }
    Vec3 Times(const Vec3& spin) const;

    Vec6 inertia;  // xx, yy, zz, xy, xz, yz.
    Double2 low;   // The first moment's x and y,
    Double2 high;  // and its z and the mass.
  };

  struct Acceleration {
    Vec6 wrench;  // What the link and its descendants need for this acceleration.
    Vec3 spin;    // The angular velocity.
    Vec3 angular;
    Vec3 linear;  // Of its origin; only if it carries mass.
  };

  // Both have the base first, then the joints.
  std::vector<CompositeBody> composites_;
  std::vector<Acceleration> accelerations_;
};

}  // namespace rodasolo
