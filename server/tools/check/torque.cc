// The torque must be the one about the hub, of forces that act on the rim.
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMinShear = 0.03;  // Of the normal force; a smaller force shows no lever.
constexpr double kMinLever = 0.25;  // Radii.

constexpr const char* kTorqueFix =
    "Give the torque on the wheel about its hub, in world axes: (point - hub) × force. Or leave "
    "`torque` out, and it is worked out from `point`, which is on the rim.";

struct Levers {
  // Radii below the hub at which each force seems to act. Absent where there is too little of it.
  std::optional<double> traction;
  std::optional<double> side;
};

Levers LeversOf(const GaitRun& run, const Inquiry& inquiry) {
  const double r = inquiry.options.radius;
  const double least = kMinShear + 4 * inquiry.Blur();
  // Between two wheels, so that resistance, which may act at the hub, drops out.
  const auto lever = [&](Gait a, Gait b, int along, int about,
                         double sign) -> std::optional<double> {
    if (!inquiry.Bears(run.Force(a)) || !inquiry.Bears(run.Force(b))) return std::nullopt;
    const double load_a = run.Force(a).z();
    const double load_b = run.Force(b).z();
    const double force = run.Force(a)[along] / load_a - run.Force(b)[along] / load_b;
    const double torque = run.Torque(a)[about] / load_a - run.Torque(b)[about] / load_b;
    if (std::abs(force) < least) return std::nullopt;
    return sign * torque / (force * r);
  };
  Levers levers;
  if (!inquiry.report.HasFault(Topic::kTraction))
    levers.traction = lever(kDriving, kSkidding, 0, 1, -1);
  if (!inquiry.report.HasFault(Topic::kSide)) levers.side = lever(kDrifting, kRolling, 1, 0, 1);
  return levers;
}

std::string TorqueExample(const GaitRun& run, int wheel, const Inquiry& inquiry) {
  const Mat3& axes = run.trace.back()[wheel].axes;
  const Vec3 force = run.Force(wheel);
  return absl::StrCat(" A wheel that ", GaitInWords(wheel), " gets ", InWords(axes * force),
                      " N and ", InWords(axes * run.Torque(wheel)),
                      " N·m; at the rim, that force gives ",
                      InWords(axes * Vec3(0, 0, -inquiry.options.radius).cross(force)), " N·m.");
}

// What is wrong with the torques of a run, or nothing.
std::string TorqueFault(const GaitRun& run, const Inquiry& inquiry) {
  const double reach = std::hypot(inquiry.options.radius, inquiry.options.width / 2);
  for (int wheel = 0; wheel < kWheels; ++wheel) {
    const double force = run.Force(wheel).norm() + inquiry.margin * inquiry.load;
    if (!inquiry.Bears(run.Force(wheel)) || run.Torque(wheel).norm() < 2 * reach * force) continue;
    const Vec3 shifted = run.Mean(wheel, Phase::kMoving, [](const Reading& each) -> Vec3 {
      return each.torque - each.wheel.position.cross(each.force);
    });
    return (shifted.norm() < reach * force ? "It is about the world's origin, not the hub."
                                           : "It is larger than any force on the rim could give.") +
           TorqueExample(run, wheel, inquiry);
  }
  const Levers levers = LeversOf(run, inquiry);
  if (levers.traction && *levers.traction < kMinLever) {
    return (*levers.traction < -kMinLever
                ? "It has the wrong sign: traction must hold back the wheel's spin."
                : "It is zero, or about the contact point, not the hub: traction costs the motor "
                  "nothing.") +
           TorqueExample(run, kDriving, inquiry);
  }
  if (levers.side && *levers.side < -kMinLever) {
    return "The side force's moment has the wrong sign." + TorqueExample(run, kDrifting, inquiry);
  }
  return "";
}

}  // namespace

void CheckTorque(Inquiry& inquiry) {
  Report& report = inquiry.report;
  if (const std::string fault = TorqueFault(inquiry.forward, inquiry); !fault.empty()) {
    return report.Fault(Topic::kTorque, fault, kTorqueFix);
  }
  if (inquiry.elsewhere && !TorqueFault(*inquiry.elsewhere, inquiry).empty()) {
    return report.Fault(
        Topic::kTorque,
        "It is not in world axes: it is right at a heading of +x, and wrong at another." +
            TorqueExample(*inquiry.elsewhere, kDriving, inquiry),
        kTorqueFix);
  }
  const Levers levers = LeversOf(inquiry.forward, inquiry);
  if (levers.side && *levers.side < kMinLever) {
    return report.Note(Topic::kTorque,
                       "The side force has no moment, as if it acted at the hub, so a rover would "
                       "tip too late.",
                       kTorqueFix);
  }
  report.Pass(Topic::kTorque, "It is about the hub.");
}

}  // namespace rodasolo::check
