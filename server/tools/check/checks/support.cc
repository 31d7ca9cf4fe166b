// One wheel comes down through the air, and is pressed in until the soil supports the load.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kFirstSinkage = 1e-7;  // Radii; 10 nm for the cart, at which 1e9 N/m gives 10 N.
constexpr double kMaxSinkage = 0.3;     // Radii.

struct AirForce {
  Vec3 force = Vec3::Zero();  // N, world axes.
  double size = 0;            // N, with the torque taken at the rim.
  std::string where;          // Completes "a wheel ...".
};

// Returns the first force in the air, if any. Later ones may be its consequences.
absl::StatusOr<AirForce> DescendInAir(CheckContext& context) {
  const double r = context.options.radius;
  const double v = ProbeSpeed(context.options);
  const double threshold = context.Negligible() * context.options.load;
  const double fall = v * context.prober.dt() * context.prober.stride();
  const double plunge = std::max(0.3 * r, 0.03);
  const std::array<std::pair<ProbeStep, const char*>, 9> path = {{
      {{.sinkage = -2 * r}, "at rest"},
      {{.sinkage = -2 * r, .has_ground = false}, "whose query has no `ground`"},
      {{.sinkage = -2 * r, .hub = v / 2, .rim = v, .side = v / 2}, "that spins and moves"},
      {{.sinkage = -2.1 * plunge}, nullptr},
      {{.sinkage = -1.1 * plunge}, "that is falling fast"},
      {{.sinkage = -0.55 * plunge - 0.05 * r}, nullptr},
      {{.sinkage = -0.1 * r - fall}, nullptr},  // It could land within the step, at this speed.
      {{.sinkage = -0.1 * r}, "that is falling"},
      {{.sinkage = -0.1 * r}, "at rest"},
  }};
  AirForce first;
  for (const auto& [motion, doing] : path) {
    RODASOLO_RETURN_IF_ERROR(context.prober.Step({&motion, 1}));
    const WheelResult& result = context.prober.trace().back()[0];
    const double size = std::max(result.force.norm(), result.torque.norm() / r);
    if (doing == nullptr || first.size > 0 || size <= threshold) continue;
    first = {result.force, size,
             absl::StrCat(doing, ", ", Metres(-motion.sinkage), " above the ground,")};
  }
  return first;
}

struct Indentation {
  WheelResult result;            // At rest, at the deepest point.
  bool resists_sinking = false;  // While the wheel was on its way down.
};

// Holds the wheel for longer, and replaces the result's force with its mean.
absl::Status AverageForce(Prober& prober, const ProbeStep& motion, WheelResult& result) {
  constexpr int kAveragedSteps = 12;
  for (int i = 1; i < kAveragedSteps; ++i) {
    RODASOLO_RETURN_IF_ERROR(prober.Step({&motion, 1}));
    result.force += prober.trace().back()[0].force;
  }
  result.force /= kAveragedSteps;
  return absl::OkStatus();
}

// Each depth is held before it is read, so that damping does not count.
absl::StatusOr<Indentation> PressIn(CheckContext& context) {
  const double r = context.options.radius;
  const double wanted = context.options.load;
  Indentation indent;
  ProbeStep motion;
  RODASOLO_RETURN_IF_ERROR(context.prober.Step({&motion, 1}));
  double last_sinkage = 0;
  double last_force = 0;
  for (motion.sinkage = kFirstSinkage * r;;) {
    Vec3 before = Vec3::Zero();
    for (int i = 0; i < 3; ++i) {
      before = indent.result.force;
      RODASOLO_RETURN_IF_ERROR(context.prober.Step({&motion, 1}));
      indent.result = context.prober.trace().back()[0];
      indent.resists_sinking |= indent.result.LocalForce().z() > 0.01 * wanted;
    }
    // Near the load, one answer of a noisy soil is not enough.
    if (indent.result.force.norm() > 0.3 * wanted &&
        (indent.result.force - before).norm() > 0.01 * wanted) {
      RODASOLO_RETURN_IF_ERROR(AverageForce(context.prober, motion, indent.result));
    }
    const double force = indent.result.force.norm();
    context.sinkage = context.deepest = motion.sinkage;
    context.load = force;
    if (force > wanted && last_force > 0) {
      // Interpolate between the last two depths as a power law.
      const double share = std::log(wanted / last_force) / std::log(force / last_force);
      context.sinkage = last_sinkage * std::pow(motion.sinkage / last_sinkage, share);
      context.load = wanted;
    }
    if (force >= wanted || motion.sinkage >= kMaxSinkage * r) return indent;
    last_sinkage = motion.sinkage;
    last_force = force;
    const double max_growth = motion.sinkage < 1e-3 * r ? 16 : 3;
    const double growth =
        force > 0 ? std::clamp(std::pow(wanted / force, 0.7), 1.5, max_growth) : max_growth;
    motion.sinkage = std::min(motion.sinkage * growth, kMaxSinkage * r);
  }
}

bool IsAlongY(const Vec3& force) { return std::abs(force.y()) > 0.9 * force.norm(); }

void ReportSupport(const AirForce& air, const Indentation& indent, CheckContext& context) {
  const WheelResult& result = indent.result;
  const bool acts = context.load > context.Negligible() * context.options.load;
  const double upward = acts ? result.LocalForce().z() / result.force.norm() : 0;
  const std::string sunk =
      absl::StrCat("A wheel at rest, ", Metres(context.deepest), " deep, gets ");
  const std::string pressed = absl::StrCat(sunk, FormatVector(result.force), " N");
  const std::string in_air =
      absl::StrCat("A wheel ", air.where, " gets ",
                   air.force.isZero(0) ? "a torque." : FormatVector(air.force) + " N.");

  if (acts ? IsAlongY(result.force) : air.size > 0 && IsAlongY(air.force)) {
    context.Halt(
        Topic::kFrames, absl::StrCat("It takes Y to be up. ", acts ? pressed + "." : in_air),
        "The protocol has Z up, X forward and Y left. Convert what comes in, and what goes out.");
  } else if (!acts && air.size > 0) {
    context.Halt(Topic::kNormal,
                 absl::StrCat("The gap has the wrong sign. ", in_air, " ", sunk, "nothing."),
                 "`ground.gap` is negative below the surface: the sinkage is -gap.");
  } else if (!acts && indent.resists_sinking) {
    context.report.Note(Topic::kNormal,
                        "It resists a wheel that sinks, but bears none at rest, so a rover would "
                        "sink to the floor.");
    context.halted = true;
  } else if (!acts) {
    context.Halt(Topic::kNormal, absl::StrCat("It bears nothing. ", sunk, "no force."),
                 "Return `force` along `ground.normal` wherever `ground.gap` is negative. Z is up. "
                 "If the soil lies only in one place, name a point of it with --at.");
  } else if (upward < -0.5) {
    context.Halt(Topic::kNormal,
                 absl::StrCat("It has the wrong sign, and pulls the wheel down. ", pressed, "."),
                 context.rigid ? "A rigid contact's `normal` points out of the ground."
                               : "Return the force on the wheel, not on the soil. It points along "
                                 "`ground.normal`, and the sinkage is -`ground.gap`.");
  } else if (upward < 0.5) {
    context.Halt(Topic::kFrames,
                 absl::StrCat("It pushes along the ground, not out of it. ", pressed, "."),
                 "Give the force in world axes: X forward, Y left and Z up.");
  } else if (air.size > 0) {
    context.Halt(Topic::kAir, in_air,
                 "Return no force, spring, damping and friction alike, unless the wheel has a "
                 "`ground` with a negative `gap`. Leave out the wheel's weight.");
  } else if (context.rigid) {
    context.report.Pass(Topic::kNormal, "It answers with rigid surfaces, which face up.");
  } else if (context.load < context.options.load && !context.prober.traits().holds_suspension) {
    context.report.Note(
        Topic::kNormal,
        absl::StrCat("It is soft for this load: it bears only ", Newtons(context.load), " at ",
                     Metres(context.sinkage), " deep, where it was checked."),
        "Check its units, which are SI; or give --radius, --width and --load.");
  } else {
    context.report.Pass(Topic::kNormal, absl::StrCat("It bears ", Newtons(context.load), " at ",
                                                     Metres(context.sinkage), " deep."));
  }
  if (!context.halted) context.report.Pass(Topic::kAir, "No force.");
}

// The simulator uses these fields to place the force.
void CheckFields(const WheelResult& result, CheckContext& context) {
  const WheelState& wheel = result.wheel;
  for (const ContactResult& contact : result.contacts) {
    if (contact.force.norm() < 0.1 * result.force.norm() / result.contacts.size()) continue;
    if (contact.normal->dot(result.axes.col(2)) < 0.2) {
      return context.Halt(
          Topic::kNormal,
          absl::StrCat("Its force is upward, but its `normal` is ", FormatVector(*contact.normal),
                       "."),
          "The normal points out of the ground, in world axes with Z up. Or leave it out.");
    }
    if (*contact.sinkage < -0.5 * context.deepest) {
      return context.Halt(
          Topic::kNormal,
          absl::StrCat("Its `sinkage` has the wrong sign: ", Metres(*contact.sinkage),
                       " for a wheel ", Metres(context.deepest), " deep."),
          "Sinkage is positive below the surface. Or leave it out.");
    }
    if ((*contact.point - wheel.position).norm() >
        1.5 * std::hypot(wheel.radius, wheel.width / 2)) {
      return context.Halt(Topic::kTorque,
                          absl::StrCat("Its contact's `point` is ", FormatVector(*contact.point),
                                       " m, far from the wheel, whose hub is at ",
                                       FormatVector(wheel.position), " m."),
                          "Give the point in the world frame, not from the hub. Or leave it out.");
    }
  }
}

}  // namespace

absl::Status CheckSupport(CheckContext& context) {
  RODASOLO_ASSIGN_OR_RETURN(const AirForce air, DescendInAir(context));
  RODASOLO_ASSIGN_OR_RETURN(const Indentation indent, PressIn(context));
  context.rigid = std::ranges::any_of(
      indent.result.contacts, [](const ContactResult& each) { return each.rigid.has_value(); });
  ReportSupport(air, indent, context);
  if (!context.halted) CheckFields(indent.result, context);
  return absl::OkStatus();
}

}  // namespace rodasolo::check
