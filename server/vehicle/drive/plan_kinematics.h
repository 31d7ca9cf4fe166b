// The steady motion of a rover's wheels and swivels on level ground, as seen from above.
#pragma once

#include <optional>

#include "absl/container/fixed_array.h"
#include "sensors/odometry.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

inline Vec2 LeftOf(const Vec2& direction) { return {-direction.y(), direction.x()}; }

// A planar rigid motion. Points are given by their places with every joint at 0.
struct PlanMotion {
  Vec2 VelocityAt(const Vec2& point) const {
    return twist.velocity + twist.yaw_rate * LeftOf(point - origin);
  }

  PlanarTwist twist;           // In the moving part's own axes.
  Vec2 origin = Vec2::Zero();  // m; the point whose velocity that is.
};

// rad to the left; the angle about its pivot at which a part rolls with no side slip. It is absent
// if the pivot stands still. There are two, about half a turn apart, and `far` asks for the larger.
std::optional<double> RollingAngle(const PlanView& part, const PlanMotion& parent,
                                   bool far = false);

// The motion of a part that is held at that angle.
PlanMotion Turned(const PlanView& part, const PlanMotion& parent, double angle);

// rad; the joint's position for that angle to the left, within its limits. And the inverse.
double JointPositionFor(const JointModel& joint, const PlanView& part, double angle);
double AngleAt(const JointModel& joint, const PlanView& part, double position);

// The motion of the chassis, and of its swivels once they have settled.
class SteadyMotion {
 public:
  SteadyMotion(const RoverModel& model, const PlanarTwist& twist);

  const PlanarTwist& twist() const { return chassis_.twist; }
  // That of a swivel, or the chassis's if there is none.
  const PlanMotion& Of(std::optional<int> swivel) const {
    return swivel ? swivels_[*swivel].motion : chassis_;
  }
  double PositionOf(size_t swivel) const { return swivels_[swivel].position; }

 private:
  struct Settled {
    PlanMotion motion;
    double position = 0;  // rad, of its joint.
  };

  PlanMotion chassis_;
  absl::FixedArray<Settled, 64> swivels_;
};

// m/s; the rim's speed at which a wheel does not slip, if its contact point has that velocity.
double RimSpeedFor(const WheelModel& wheel, const Vec2& velocity);

// Unit; the direction along which a wheel's rim grips the ground.
Vec2 GripDirection(const WheelModel& wheel);

}  // namespace rodasolo
