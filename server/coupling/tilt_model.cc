#include "coupling/tilt_model.h"

#include <algorithm>
#include <cmath>

#include "coupling/tuning.h"

namespace rodasolo {
namespace {

// m of sinking for each m from the middle of the bed, for a unit motion along a tilting axis.
Vec3 LeverOf(const ContactAxes& axes, int axis) {
  return axes.wrench[axis].torque.cross(axes.wrench[kNormal].force);
}

// <(lever · r)²>. Rounding could make it negative, and a negative stiffness would add energy.
double SquaredArm(const Vec3& lever, const Mat3& spread) {
  return std::max(0.0, lever.dot(spread * lever));
}

}  // namespace

// The work of the change of the wrench, over the springs' root mean square travel x, is k·x.
void TiltModel::Update(const ContactAxes& axes, const Mat3& spread, double secant, double dt) {
  using Slope = SlopeEstimator<1>::Vector;
  const Vec3 now(axes.force[kNormal], axes.force[kBodyPitch], axes.force[kTilt]);
  const Vec3 motion =
      -dt * Vec3(axes.velocity[kNormal], axes.velocity[kBodyPitch], axes.velocity[kTilt]);
  const Vec3 slope = motion[1] * LeverOf(axes, kBodyPitch) + motion[2] * LeverOf(axes, kTilt);
  const double travel = std::sqrt(Square(motion[0]) + SquaredArm(slope, spread));
  const double size = std::max(now[0], last[0]);
  if (travel > 0 && size > 0) {
    const double change = (now - last).dot(motion) / travel;
    estimator.Update({Slope(travel), change, size, kTuning.shear_noise_weight}, Slope(secant),
                     Slope(std::max(stiffness, secant)));
    estimator.slopes = estimator.slopes.min(kTuning.max_secants * secant);
    stiffness = std::max(estimator.slopes[0], kTuning.tilt_memory * stiffness);
    // Slow sinking hides a small rocking from that estimate, so the tilt is also judged alone.
    constexpr double kMinTravel = 1e-10;  // m; below it, the moments' change is rounding error.
    if (const double tilting = slope.dot(spread * slope); tilting > Square(kMinTravel)) {
      const double alone = (now - last).tail<2>().dot(motion.tail<2>()) / tilting;
      stiffness = std::max(stiffness, std::min(alone, kTuning.max_secants * secant));
    }
  }
  last = now;
}

void TiltModel::SetLaws(const Mat3& spread, double min_stiffness, const Substep& substep,
                        ContactLaw& law) const {
  const double bed = std::max(kTuning.tilt_margin * stiffness, min_stiffness);
  for (const int axis : {int{kBodyPitch}, int{kTilt}}) {
    const Vec3 lever = LeverOf(law.axes, axis);
    const double moment = law.axes.force[axis];
    const double velocity = law.axes.velocity[axis];
    const double squared_arm = SquaredArm(lever, spread);
    // A body that touches at a point or along the axis rolls. Its resistance then stops it at rest.
    const bool rolls = squared_arm < 1e-8 * lever.squaredNorm() && moment * velocity < 0;
    const double creep = kTuning.min_turning_speed * lever.norm();
    const double damping = rolls ? std::abs(moment) / std::max(std::abs(velocity), creep) : 0;
    ImpulseLaw& line = law.laws[axis] = {};
    line.SetLine(substep.dt, moment, velocity, bed * squared_arm, damping);
    line.LimitSlope(substep.max_slope, substep.dt * moment);
    law.branches[axis] = {};
  }
}

}  // namespace rodasolo
