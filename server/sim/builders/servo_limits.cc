#include "sim/builders/servo_limits.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace rodasolo {
namespace {

constexpr double kWeightFraction = 0.5;

// A link and its descendants. Distances are measured along the links, so they are upper bounds
// in any pose.
struct Subtree {
  double mass = 0;                       // kg.
  double moment = 0;                     // kg·m; each mass times its distance from the joint.
  std::optional<double> wheel_distance;  // m to its furthest hub, if it has a wheel.
};

std::vector<Subtree> SumSubtrees(const RoverModel& model) {
  std::vector<Subtree> subtrees(model.joints.size());
  for (const WheelModel& wheel : model.wheels) subtrees[wheel.spin].wheel_distance = 0;
  for (size_t j = model.joints.size(); j-- > 0;) {
    const JointModel& joint = model.joints[j];
    Subtree& own = subtrees[j];
    own.mass += joint.mass;
    // The torque that spins the link up counts as a force at the rover's furthest wheel.
    own.moment += joint.mass * joint.center_of_mass.norm() + joint.about_axis / model.length;
    if (joint.parent == kBase) continue;
    Subtree& parent = subtrees[joint.parent];
    const double offset = joint.origin.norm();
    parent.mass += own.mass;
    parent.moment += own.moment + own.mass * offset;
    if (own.wheel_distance) {
      parent.wheel_distance =
          std::max(parent.wheel_distance.value_or(0), *own.wheel_distance + offset);
    }
  }
  return subtrees;
}

// N per unit acceleration of the joint: Σ m if it slides, and Σ m·r if it turns. A joint that
// carries a wheel may move the whole rover instead.
double InertialForce(const RoverModel& model, const JointModel& joint, const Subtree& subtree) {
  if (joint.prismatic) return subtree.wheel_distance ? model.mass : subtree.mass;
  return std::max(subtree.moment, model.mass * subtree.wheel_distance.value_or(0));
}

}  // namespace

std::vector<double> DefaultServoAccelerations(const RoverModel& model, double gravity) {
  const std::vector<Subtree> subtrees = SumSubtrees(model);
  std::vector<double> own(model.joints.size());
  for (size_t j = 0; j < own.size(); ++j) {
    own[j] = InertialForce(model, model.joints[j], subtrees[j]);
  }
  std::vector<double> geared = own;
  for (const CouplingModel& coupling : model.couplings) {
    const double ratio = std::abs(coupling.ratio);
    if (ratio == 0) continue;
    geared[coupling.follows] = std::max(geared[coupling.follows], own[coupling.joint] * ratio);
    geared[coupling.joint] = std::max(geared[coupling.joint], own[coupling.follows] / ratio);
  }
  const double allowed = kWeightFraction * model.mass * gravity;
  std::vector<double> accelerations(geared.size());
  std::ranges::transform(geared, accelerations.begin(),
                         [&](double force) { return force > 0 ? allowed / force : kInfinity; });
  return accelerations;
}

}  // namespace rodasolo
