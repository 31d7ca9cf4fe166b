// One wheel comes down through the air, and is pressed in until the soil bears the load.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kFirstSinkage = 1e-7;  // Radii; 10 nm for the cart, at which 1e9 N/m gives 10 N.
constexpr double kMaxSinkage = 0.3;     // Radii.

struct AirForce {
  Vec3 force = Vec3::Zero();  // N, world axes.
  double size = 0;            // N, with the torque taken at the rim.
  std::string where;          // Completes "a wheel ...".
};

// The first force that it gives, or else none. A later one may only follow from the first.
absl::StatusOr<AirForce> ComeThroughAir(Inquiry& inquiry) {
  const double r = inquiry.options.radius;
  const double v = GaitSpeed(inquiry.options);
  const double least = (1e-3 + inquiry.margin) * inquiry.options.load;
  const double fall = v * inquiry.bench.dt() * inquiry.bench.stride();
  const double plunge = std::max(0.3 * r, 0.03);
  const std::array<std::pair<Move, const char*>, 9> path = {{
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
  for (const auto& [move, doing] : path) {
    RODASOLO_RETURN_IF_ERROR(inquiry.bench.Step({&move, 1}));
    const Reading& reading = inquiry.bench.trace().back()[0];
    const double size = std::max(reading.force.norm(), reading.torque.norm() / r);
    if (doing == nullptr || first.size > 0 || size <= least) continue;
    first = {reading.force, size,
             absl::StrCat(doing, ", ", Metres(-move.sinkage), " above the ground,")};
  }
  return first;
}

struct Footing {
  Reading reading;               // At rest, at the deepest point.
  bool resists_sinking = false;  // While the wheel was on its way down.
};

// Holds the wheel where it is for longer, and replaces the reading's force with its mean.
absl::Status AverageForce(Bench& bench, const Move& move, Reading& reading) {
  constexpr int kAveragedSteps = 12;
  for (int i = 1; i < kAveragedSteps; ++i) {
    RODASOLO_RETURN_IF_ERROR(bench.Step({&move, 1}));
    reading.force += bench.trace().back()[0].force;
  }
  reading.force /= kAveragedSteps;
  return absl::OkStatus();
}

// Each depth is held before it is read, so that damping does not count.
absl::StatusOr<Footing> PressIn(Inquiry& inquiry) {
  const double r = inquiry.options.radius;
  const double wanted = inquiry.options.load;
  Footing footing;
  Move move;
  RODASOLO_RETURN_IF_ERROR(inquiry.bench.Step({&move, 1}));
  double last_sinkage = 0;
  double last_force = 0;
  for (move.sinkage = kFirstSinkage * r;;) {
    Vec3 before = Vec3::Zero();
    for (int i = 0; i < 3; ++i) {
      before = footing.reading.force;
      RODASOLO_RETURN_IF_ERROR(inquiry.bench.Step({&move, 1}));
      footing.reading = inquiry.bench.trace().back()[0];
      footing.resists_sinking |= footing.reading.LocalForce().z() > 0.01 * wanted;
    }
    // Near the load, one answer of a noisy soil is not enough.
    if (footing.reading.force.norm() > 0.3 * wanted &&
        (footing.reading.force - before).norm() > 0.01 * wanted) {
      RODASOLO_RETURN_IF_ERROR(AverageForce(inquiry.bench, move, footing.reading));
    }
    const double force = footing.reading.force.norm();
    inquiry.sinkage = inquiry.deepest = move.sinkage;
    inquiry.load = force;
    if (force > wanted && last_force > 0) {
      // As a power law between the last two.
      const double share = std::log(wanted / last_force) / std::log(force / last_force);
      inquiry.sinkage = last_sinkage * std::pow(move.sinkage / last_sinkage, share);
      inquiry.load = wanted;
    }
    if (force >= wanted || move.sinkage >= kMaxSinkage * r) return footing;
    last_sinkage = move.sinkage;
    last_force = force;
    const double most = move.sinkage < 1e-3 * r ? 16 : 3;
    const double growth = force > 0 ? std::clamp(std::pow(wanted / force, 0.7), 1.5, most) : most;
    move.sinkage = std::min(move.sinkage * growth, kMaxSinkage * r);
  }
}

bool IsAlongY(const Vec3& force) { return std::abs(force.y()) > 0.9 * force.norm(); }

void JudgeSupport(const AirForce& air, const Footing& footing, Inquiry& inquiry) {
  const Reading& reading = footing.reading;
  const bool acts = inquiry.load > (1e-3 + inquiry.margin) * inquiry.options.load;
  const double upward = acts ? reading.LocalForce().z() / reading.force.norm() : 0;
  const std::string sunk =
      absl::StrCat("A wheel at rest, ", Metres(inquiry.deepest), " deep, gets ");
  const std::string pressed = absl::StrCat(sunk, InWords(reading.force), " N");
  const std::string aloft =
      air.force.isZero(0)
          ? absl::StrCat("A wheel ", air.where, " gets a torque.")
          : absl::StrCat("A wheel ", air.where, " gets ", InWords(air.force), " N.");

  if (acts ? IsAlongY(reading.force) : air.size > 0 && IsAlongY(air.force)) {
    inquiry.Halt(
        Topic::kFrames, absl::StrCat("It takes Y to be up. ", acts ? pressed + "." : aloft),
        "The wire has Z up, X forward and Y left. Convert what comes in, and what goes out.");
  } else if (!acts && air.size > 0) {
    inquiry.Halt(Topic::kNormal,
                 absl::StrCat("The gap has the wrong sign. ", aloft, " ", sunk, "nothing."),
                 "`ground.gap` is negative below the surface: the sinkage is -gap.");
  } else if (!acts && footing.resists_sinking) {
    inquiry.report.Note(Topic::kNormal,
                        "It resists a wheel that sinks, but bears none at rest, so a rover would "
                        "sink to the floor.");
    inquiry.halted = true;
  } else if (!acts) {
    inquiry.Halt(Topic::kNormal, absl::StrCat("It bears nothing. ", sunk, "no force."),
                 "Return `force` along `ground.normal` wherever `ground.gap` is negative. Z is up. "
                 "If the soil lies only in one place, name a point of it with --at.");
  } else if (upward < -0.5) {
    inquiry.Halt(Topic::kNormal,
                 absl::StrCat("It has the wrong sign, and pulls the wheel down. ", pressed, "."),
                 inquiry.rigid ? "A rigid contact's `normal` points out of the ground."
                               : "Return the force on the wheel, not on the soil. It points along "
                                 "`ground.normal`, and the sinkage is -`ground.gap`.");
  } else if (upward < 0.5) {
    inquiry.Halt(Topic::kFrames,
                 absl::StrCat("It pushes along the ground, not out of it. ", pressed, "."),
                 "Give the force in world axes: X forward, Y left and Z up.");
  } else if (air.size > 0) {
    inquiry.Halt(Topic::kAir, aloft,
                 "Return no force, spring, damping and friction alike, unless the wheel has a "
                 "`ground` with a negative `gap`. Leave out the wheel's weight.");
  } else if (inquiry.rigid) {
    inquiry.report.Pass(Topic::kNormal, "It answers with rigid surfaces, which face up.");
  } else if (inquiry.load < inquiry.options.load && !inquiry.bench.traits().holds_suspension) {
    inquiry.report.Note(
        Topic::kNormal,
        absl::StrCat("It is soft for this load: it bears only ", Newtons(inquiry.load), " at ",
                     Metres(inquiry.sinkage), " deep, where it was checked."),
        "Check its units, which are SI; or give --radius, --width and --load.");
  } else {
    inquiry.report.Pass(Topic::kNormal, absl::StrCat("It bears ", Newtons(inquiry.load), " at ",
                                                     Metres(inquiry.sinkage), " deep."));
  }
  if (!inquiry.halted) inquiry.report.Pass(Topic::kAir, "No force.");
}

// The body side places the force by these.
void JudgeFields(const Reading& reading, Inquiry& inquiry) {
  const WheelState& wheel = reading.wheel;
  for (const ContactResult& contact : reading.contacts) {
    if (contact.force.norm() < 0.1 * reading.force.norm() / reading.contacts.size()) continue;
    if (contact.normal->dot(reading.axes.col(2)) < 0.2) {
      return inquiry.Halt(
          Topic::kNormal,
          absl::StrCat("Its force is upward, but its `normal` is ", InWords(*contact.normal), "."),
          "The normal points out of the ground, in world axes with Z up. Or leave it out.");
    }
    if (*contact.sinkage < -0.5 * inquiry.deepest) {
      return inquiry.Halt(
          Topic::kNormal,
          absl::StrCat("Its `sinkage` has the wrong sign: ", Metres(*contact.sinkage),
                       " for a wheel ", Metres(inquiry.deepest), " deep."),
          "Sinkage is positive below the surface. Or leave it out.");
    }
    if ((*contact.point - wheel.position).norm() >
        1.5 * std::hypot(wheel.radius, wheel.width / 2)) {
      return inquiry.Halt(
          Topic::kTorque,
          absl::StrCat("Its contact's `point` is ", InWords(*contact.point),
                       " m, far from the wheel, whose hub is at ", InWords(wheel.position), " m."),
          "Give the point in the world frame, not from the hub. Or leave it out.");
    }
  }
}

}  // namespace

absl::Status CheckSupport(Inquiry& inquiry) {
  RODASOLO_ASSIGN_OR_RETURN(const AirForce air, ComeThroughAir(inquiry));
  RODASOLO_ASSIGN_OR_RETURN(const Footing footing, PressIn(inquiry));
  inquiry.rigid = std::ranges::any_of(
      footing.reading.contacts, [](const ContactResult& each) { return each.rigid.has_value(); });
  JudgeSupport(air, footing, inquiry);
  if (!inquiry.halted) JudgeFields(footing.reading, inquiry);
  return absl::OkStatus();
}

}  // namespace rodasolo::check
