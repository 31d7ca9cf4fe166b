// The torque must be the one about the hub, of forces that act on the rim.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMinShear = 0.03;  // Fraction of the normal force; a smaller force shows no lever.
constexpr double kMinLever = 0.25;  // Radii.

constexpr const char* kTorqueFix =
    "Give the torque on the wheel about its hub, in world axes: (point - hub) × force. Or leave "
    "`torque` out, and it is worked out from `point`, which is on the rim.";

struct Levers {
  // Radii below the hub at which each force seems to act. Absent where there is too little of it.
  std::optional<double> traction;
  std::optional<double> side;
};

Levers LeversOf(const SlipRun& run, const CheckContext& context) {
  const double r = context.options.radius;
  const double threshold = kMinShear + 4 * context.Uncertainty();
  // Between two wheels, so that resistance, which may act at the hub, drops out.
  const auto lever = [&](SlipCase a, SlipCase b, int along, int about,
                         double sign) -> std::optional<double> {
    if (!context.IsLoaded(run.Force(a)) || !context.IsLoaded(run.Force(b))) return std::nullopt;
    const double load_a = run.Force(a).z();
    const double load_b = run.Force(b).z();
    const double force = run.Force(a)[along] / load_a - run.Force(b)[along] / load_b;
    const double torque = run.Torque(a)[about] / load_a - run.Torque(b)[about] / load_b;
    if (std::abs(force) < threshold) return std::nullopt;
    return sign * torque / (force * r);
  };
  Levers levers;
  if (!context.report.HasFault(Topic::kTraction))
    levers.traction = lever(kDriving, kSkidding, 0, 1, -1);
  if (!context.report.HasFault(Topic::kSide)) levers.side = lever(kDrifting, kRolling, 1, 0, 1);
  return levers;
}

std::string TorqueExample(const SlipRun& run, int wheel, const CheckContext& context) {
  const Mat3& axes = run.trace.back()[wheel].axes;
  const Vec3 force = run.Force(wheel);
  return absl::StrCat(
      " A wheel that ", DescribeSlip(wheel), " gets ", FormatVector(axes * force), " N and ",
      FormatVector(axes * run.Torque(wheel)), " N·m; at the rim, that force gives ",
      FormatVector(axes * Vec3(0, 0, -context.options.radius).cross(force)), " N·m.");
}

// Describes the fault in a run's torques; empty if there is none.
std::string TorqueFault(const SlipRun& run, const CheckContext& context) {
  const double max_arm = std::hypot(context.options.radius, context.options.width / 2);
  for (int wheel = 0; wheel < kWheels; ++wheel) {
    const double force = run.Force(wheel).norm() + context.margin * context.load;
    if (!context.IsLoaded(run.Force(wheel)) || run.Torque(wheel).norm() < 2 * max_arm * force)
      continue;
    const Vec3 shifted = run.Mean(wheel, Phase::kMoving, [](const WheelResult& each) -> Vec3 {
      return each.torque - each.wheel.position.cross(each.force);
    });
    return (shifted.norm() < max_arm * force
                ? "It is about the world's origin, not the hub."
                : "It is larger than any force on the rim could give.") +
           TorqueExample(run, wheel, context);
  }
  const Levers levers = LeversOf(run, context);
  if (levers.traction && *levers.traction < kMinLever) {
    return (*levers.traction < -kMinLever
                ? "It has the wrong sign: traction must hold back the wheel's spin."
                : "It is zero, or about the contact point, not the hub: traction costs the motor "
                  "nothing.") +
           TorqueExample(run, kDriving, context);
  }
  if (levers.side && *levers.side < -kMinLever) {
    return "The side force's moment has the wrong sign." + TorqueExample(run, kDrifting, context);
  }
  return "";
}

}  // namespace

void CheckTorque(CheckContext& context) {
  Report& report = context.report;
  if (const std::string fault = TorqueFault(context.forward, context); !fault.empty()) {
    return report.Fault(Topic::kTorque, fault, kTorqueFix);
  }
  if (context.transformed && !TorqueFault(*context.transformed, context).empty()) {
    return report.Fault(
        Topic::kTorque,
        "It is not in world axes: it is right at a heading of +x, and wrong at another." +
            TorqueExample(*context.transformed, kDriving, context),
        kTorqueFix);
  }
  const Levers levers = LeversOf(context.forward, context);
  if (levers.side && *levers.side < kMinLever) {
    return report.Note(Topic::kTorque,
                       "The side force has no moment, as if it acted at the hub, so a rover would "
                       "tip too late.",
                       kTorqueFix);
  }
  report.Pass(Topic::kTorque, "It is about the hub.");
}

}  // namespace rodasolo::check
