// Forward kinematics: the pose and the velocity of each link.
#pragma once

#include <utility>
#include <vector>

#include "multibody/model.h"
#include "multibody/state.h"

namespace rodasolo {

// Everything is in world axes. Positions are relative to the base's centre of mass, so that a
// multibody far from the origin loses no precision. One object serves one model.
class Kinematics {
 public:
  struct Link {
    // The joint's motion subspace: the link's twist about the base's origin, for a unit rate.
    Vec6 motion{};
    Quat orientation = Quat::Identity();
    Vec3 origin = Vec3::Zero();            // m.
    Vec3 axis = Vec3::Zero();              // Unit; its joint's.
    Vec3 linear_velocity = Vec3::Zero();   // m/s, of its origin.
    Vec3 angular_velocity = Vec3::Zero();  // rad/s.
    Vec3 center = Vec3::Zero();            // m; its centre of mass, if it has mass.
    Mat3 inertia = Mat3::Zero();           // kg·m², about `center`.
    Mat3 axes = Mat3::Identity();          // `orientation` as a matrix, if the joint needs_axes.

    Vec3 CenterVelocity() const {
      return linear_velocity + angular_velocity.cross(center - origin);
    }
  };

  // Call it after each change of the state.
  void Update(const MultibodyModel& model, const MultibodyState& state);

  // Of a joint, or of kBase.
  const Link& link(int joint) const { return links_[joint + 1]; }

  Motion MotionOf(int joint, const MultibodyState& state) const {
    const Link& own = link(joint);
    return {state.base.position + own.origin, own.orientation, own.linear_velocity,
            own.angular_velocity};
  }

  // The whole multibody's centre of mass, in m from the base's, and its velocity in m/s.
  std::pair<Vec3, Vec3> CenterOfMass(const MultibodyModel& model) const;

  // J; the kinetic, elastic and gravitational energy, the last measured from z = 0.
  double Energy(const MultibodyModel& model, const MultibodyState& state, double gravity) const;

 private:
  std::vector<Link> links_;  // The base, then the joints.
};

}  // namespace rodasolo
