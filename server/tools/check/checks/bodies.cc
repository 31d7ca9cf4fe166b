// A plate comes down through the air, and is pressed in. Then it slides, while a belt runs and a
// blade cuts. Last, the other kinds of shape are pressed in.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMaxBodySinkage = 0.3;  // Radii.
constexpr int kSlidingSteps = 12;

void BodyFault(CheckContext& context, const std::string& text, const std::string& fix) {
  context.Halt(Topic::kBodies, text, fix);
}

// N, in the body's axes, over the trace's last queries.
Vec3 MeanBodyForce(const BodyTrace& trace, size_t slot, size_t queries) {
  Vec3 sum = Vec3::Zero();
  for (const BodySample& sample : std::span(trace).last(queries)) sum += sample[slot].LocalForce();
  return sum / static_cast<double>(queries);
}

absl::Status CheckPlateInAir(CheckContext& context, BodyProber& bodies) {
  const double r = context.options.radius;
  const double v = ProbeSpeed(context.options);
  const std::array<std::pair<BodyMove, const char*>, 7> path = {{
      {{.sinkage = -r}, "at rest"},
      {{.sinkage = -r, .has_ground = false}, "whose query has no `ground`"},
      {{.sinkage = -r, .velocity = {v, v}}, "that moves"},
      {{.sinkage = -0.7 * r}, "that is falling"},
      {{.sinkage = -0.4 * r}, "that is falling"},
      {{.sinkage = -kBodyClearance * r}, "that is falling"},
      {{.sinkage = -kBodyClearance * r}, "at rest"},
  }};
  RODASOLO_RETURN_IF_ERROR(bodies.Begin(r));
  for (const auto& [move, doing] : path) {
    RODASOLO_RETURN_IF_ERROR(bodies.Step({move}));
    const Wrench& wrench = bodies.trace().back()[0].wrench;
    const double size = std::max(wrench.force.norm(), wrench.torque.norm() / r);
    if (size <= context.Negligible() * context.options.load) continue;
    BodyFault(
        context,
        absl::StrCat("A plate ", doing, ", at least ", Metres(-move.sinkage),
                     " above the ground, gets ",
                     wrench.force.isZero(0) ? "a torque." : FormatVector(wrench.force) + " N."),
        "Return no force unless the body touches the soil. A `gap` is negative below the "
        "surface. Leave out the body's weight.");
    break;
  }
  return absl::OkStatus();
}

// The simulator uses these fields to place the force.
void CheckPlateFields(const BodyResult& plate, double size, CheckContext& context) {
  const Vec3& position = plate.state.position;
  double total = 0;  // N.
  for (const ContactResult& contact : plate.contacts) {
    total += contact.force.norm();
    if (contact.force.norm() < 0.1 * plate.wrench.force.norm() / plate.contacts.size()) continue;
    if (contact.normal->dot(contact.force.normalized()) < -0.5) {
      return BodyFault(context,
                       absl::StrCat("A plate's contact has the force ", FormatVector(contact.force),
                                    " N, but the `normal` ", FormatVector(*contact.normal), "."),
                       "The normal points out of the soil, into the body, in world axes.");
    }
    if ((*contact.point - position).norm() > 2 * size) {
      return BodyFault(context,
                       absl::StrCat("A contact's `point` is ", FormatVector(*contact.point),
                                    " m, far from its plate at ", FormatVector(position), " m."),
                       "Give the point in the world frame, not from the body. Or leave it out.");
    }
  }
  if (plate.wrench.torque.norm() > 2 * size * total) {
    BodyFault(context,
              absl::StrCat("The torque on a plate, ", FormatVector(plate.wrench.torque),
                           " N·m, puts its force far outside it."),
              "Take the torque about the body's `position`. Or leave it out, and give `point`.");
  }
}

// Doubles the depth until the plate bears the load, and clearly more than at first. Each depth is
// held before it is read, so that damping does not count. Returns the last depth (m).
absl::StatusOr<double> CheckPlateBearing(CheckContext& context, BodyProber& bodies) {
  const Options& options = context.options;
  const double limit = kMaxBodySinkage * options.radius;
  const double first_depth = std::min(context.sinkage, limit) / 8;
  double depth = 0;
  double first = 0;  // N upward at the first depth, and the most at any later one.
  double most = -kInfinity;
  RODASOLO_RETURN_IF_ERROR(bodies.Step({{.sinkage = 0}}));
  while (depth < limit && most < std::max(options.load, 1.5 * first)) {
    const double before = std::exchange(depth, std::clamp(2 * depth, first_depth, limit));
    for (const double sinkage : {(before + depth) / 2, depth, depth, depth}) {
      RODASOLO_RETURN_IF_ERROR(bodies.Step({{.sinkage = sinkage}}));
    }
    const double force = MeanBodyForce(bodies.trace(), 0, 2).z();
    if (before == 0) first = force;
    if (before > 0) most = std::max(most, force);
  }

  const BodyResult& plate = bodies.trace().back()[0];
  const Vec3 force = plate.LocalForce();
  const double negligible = context.Negligible() * options.load;
  const std::string pressed = absl::StrCat("A plate at rest, ", Metres(depth), " deep, gets ",
                                           FormatVector(plate.wrench.force), " N.");
  if (std::max({first, most, force.norm()}) <= negligible) {
    BodyFault(context, absl::StrCat("It declares `takes_bodies`, but bears none. ", pressed),
              "Answer for the query's `bodies`, with each one's `id` as `body_id`. Or do not "
              "declare `takes_bodies`, and they meet rigid ground.");
  } else if (force.norm() > negligible && force.z() < 0.5 * force.norm()) {
    BodyFault(context, absl::StrCat("It does not push a body out of the ground. ", pressed),
              "Return the force on the body, not on the soil, in world axes with Z up.");
  } else if (most <= 1.01 * first) {
    BodyFault(context,
              absl::StrCat("A plate is not pushed up more as it sinks: it gets ", Newtons(first),
                           " at ", Metres(first_depth), " deep, and at most ", Newtons(most),
                           " on the way to ", Metres(depth), "."),
              "Make the pressure rise with the sinkage, which is -`ground.gap`. Otherwise a "
              "body that is any heavier sinks without end.");
  } else {
    CheckPlateFields(plate, BoundingRadius(bodies.geometry(kPlate)), context);
  }
  if (!context.halted) {
    context.report.Pass(Topic::kBodies,
                        absl::StrCat("A plate gets no force in the air, and ", Newtons(force.z()),
                                     " at ", Metres(depth), " deep."));
  }
  return depth;
}

// Leaves the probe in the trace: the plate slides, the belt runs on the spot, and the blade cuts.
absl::Status CheckBodyShear(CheckContext& context, BodyProber& bodies, double depth) {
  const double r = context.options.radius;
  const double v = ProbeSpeed(context.options);
  // They go on sinking, so that a plastic soil keeps them loaded.
  const auto step = [&](double share, double speed) {
    return bodies.Step({{kPlate, share * depth, Vec2(speed, speed) / std::sqrt(2)},
                        {kBelt, share * depth, Vec2::Zero(), speed},
                        {kBlade, share * kMaxBodySinkage * r, Vec2(speed, 0)}});
  };
  RODASOLO_RETURN_IF_ERROR(bodies.Begin(kBodyClearance * r));
  for (const double share : {0.0, 0.2, 0.4, 0.6, 0.8, 0.8})
    RODASOLO_RETURN_IF_ERROR(step(share, 0));
  for (int i = 1; i <= kSlidingSteps; ++i) {
    RODASOLO_RETURN_IF_ERROR(step(0.8 + 0.2 * i / kSlidingSteps, v));
  }

  const size_t settled = static_cast<size_t>(context.prober.stride()) * kSlidingSteps * 2 / 3;
  const Vec3 plate = MeanBodyForce(bodies.trace(), 0, settled);
  const Vec3 belt = MeanBodyForce(bodies.trace(), 1, settled);
  const Vec3 blade = MeanBodyForce(bodies.trace(), 2, settled);
  // N. A part of a force that is smaller than this may be rounding, ripple or noise.
  const auto slack = [&](const Vec3& force) {
    return (0.01 + context.Uncertainty()) * force.norm() + context.margin * context.load;
  };
  const auto is_none = [](double part, const Vec3& force) {
    return std::abs(part) <= 1e-3 * force.norm();
  };
  const char* oppose =
      "Oppose the velocity of the body's surface at each contact, and give the force in world "
      "axes.";
  const bool has_shear = !is_none(plate.head<2>().norm(), plate);
  if (plate.head<2>().maxCoeff() > slack(plate)) {
    BodyFault(context,
              absl::StrCat("Shear assists sliding. A plate that slides along its own (1, 1, 0) "
                           "gets ",
                           FormatVector(plate), " N in those axes."),
              oppose);
  } else if (blade.x() > slack(blade) || (has_shear && is_none(blade.x(), blade))) {
    BodyFault(context,
              absl::StrCat("A blade is not resisted. As it cuts along its own X, ",
                           Metres(kMaxBodySinkage * r), " deep, it gets ", FormatVector(blade),
                           " N in those axes."),
              "Push back on a face that advances into the soil, with a horizontal `normal`.");
  } else if (belt.x() < -slack(belt)) {
    BodyFault(
        context,
        absl::StrCat("A belt that drives forward is pushed backward, by ", Newtons(-belt.x()), "."),
        "With a positive `belt_speed`, the underside of the belt moves along the shape's -X.");
  } else if (!has_shear) {
    context.report.Note(Topic::kBodies,
                        "It gives a sliding plate no shear, so bodies slide freely.");
  } else if (is_none(belt.x(), belt)) {
    context.report.Note(Topic::kBodies,
                        "It gives a running belt no traction, so tracks cannot drive.",
                        "Include `belt_speed` in the velocity of the body's surface.");
  } else {
    context.report.Pass(Topic::kBodies,
                        "Shear opposes a plate and a belt, and a blade is resisted.");
  }
  return absl::OkStatus();
}

absl::Status CheckOtherShapes(CheckContext& context, BodyProber& bodies) {
  const double r = context.options.radius;
  RODASOLO_RETURN_IF_ERROR(bodies.Begin(kBodyClearance * r));
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0, 1.0}) {
    const double depth = share * kMaxBodySinkage * r;
    RODASOLO_RETURN_IF_ERROR(bodies.Step({{kBall, depth}, {kFootpad, depth}, {kBelt, depth}}));
  }
  for (size_t i = 0; i < 3; ++i) {
    const Vec3 force = MeanBodyForce(bodies.trace(), i, bodies.trace().size() / 2);
    if (force.z() > 0) continue;
    const ProbeBody body = bodies.trace().back()[i].body;
    BodyFault(context,
              absl::StrCat("It does not bear a ", body == kBelt ? "hull" : NameOfBody(body),
                           ": one that is pressed ", Metres(kMaxBodySinkage * r), " in gets ",
                           FormatVector(force), " N."),
              "Answer for each kind of `geometry`: a box, a sphere, a cylinder and a hull.");
    break;
  }
  return absl::OkStatus();
}

absl::Status RunBodyProbes(CheckContext& context) {
  BodyProber bodies(context.prober);
  RODASOLO_RETURN_IF_ERROR(CheckPlateInAir(context, bodies));
  if (context.halted) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(const double depth, CheckPlateBearing(context, bodies));
  if (context.halted) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(CheckOtherShapes(context, bodies));
  if (context.halted) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(CheckBodyShear(context, bodies, depth));
  if (context.halted) return absl::OkStatus();
  return CheckBodyMemory(context, bodies, depth);
}

}  // namespace

absl::Status CheckBodies(CheckContext& context) {
  if (!context.prober.traits().takes_bodies) {
    context.report.Pass(Topic::kBodies,
                        "It does not declare `takes_bodies`, so they meet rigid ground.");
    return absl::OkStatus();
  }
  if (!context.prober.HasPlaneGround()) {
    context.report.Note(Topic::kBodies, "Its own ground is not a plane here, so none were tried.",
                        "Name a flat place with --at.");
    return absl::OkStatus();
  }
  absl::Status status = RunBodyProbes(context);
  if (status.ok() || IsFatal(status)) return status;
  BodyFault(context, absl::StrCat("Asked about bodies, it ", status.message(), "."),
            "Answer only for the query's bodies, with each one's `id` as `body_id`, and no "
            "`wheel_id`. An id is a name, not a place in a list. A body may have any kind of "
            "`geometry`, and may be at rest, in the air, or have no `ground`.");
  return absl::OkStatus();
}

}  // namespace rodasolo::check
