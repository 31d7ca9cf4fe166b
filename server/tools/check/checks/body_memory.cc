// Replays the bodies' probe in each way that must change nothing, and then leaves a body out of
// some queries.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

void Deepen(BodyState& state, double depth) {
  state.position -= state.orientation * Vec3(0, 0, depth);
  if (state.ground) state.ground->gap -= depth;
  for (Ground& ground : state.more_ground) ground.gap -= depth;
}

class BodyReplayer {
 public:
  BodyReplayer(CheckContext& context, BodyProber& bodies)
      : context_(context), bodies_(bodies), first_(bodies.trace()) {}

  absl::Status CheckFreshSetUp() {
    RODASOLO_RETURN_IF_ERROR(Begin());
    RODASOLO_RETURN_IF_ERROR(Replay(0, first_.size()));
    FaultIfChanged("After a fresh set-up, the same bodies get other answers",
                   "Clear its memory of bodies in SetUp, and seed any random numbers there.");
    return absl::OkStatus();
  }

  absl::Status CheckIdenticalQuery() {
    RODASOLO_RETURN_IF_ERROR(Begin());
    RODASOLO_RETURN_IF_ERROR(Replay(0, Middle() + 1));
    RODASOLO_RETURN_IF_ERROR(Replay(Middle(), first_.size()));
    FaultIfChanged("An identical query changes the answers for bodies",
                   "If every query advances its state, declare it forward_only.");
    return absl::OkStatus();
  }

  // A query with other velocities comes first: for a rollback soil as an earlier attempt, and for a
  // stateless one as the step before, and deeper too.
  absl::Status CheckReplacedAttempt(bool stateless) {
    RODASOLO_RETURN_IF_ERROR(Begin());
    RODASOLO_RETURN_IF_ERROR(Replay(0, Middle()));
    BodySample other = first_[Middle()];
    for (BodyResult& result : other) {
      BodyState& state = result.state;
      state.linear_velocity -= state.orientation * Vec3(3, 3, 1) * ProbeSpeed(context_.options);
      state.belt_speed *= -3;
      if (stateless) Deepen(state, kBodyClearance * context_.options.radius);
    }
    RODASOLO_RETURN_IF_ERROR(bodies_.Replay(other, Middle()).status());
    if (!stateless) RODASOLO_RETURN_IF_ERROR(Replay(Middle(), Middle() + 1, /*attempt=*/1));
    RODASOLO_RETURN_IF_ERROR(Replay(Middle() + 1, first_.size()));
    if (stateless) {
      FaultIfChanged("It declares that it is stateless, but has a memory of bodies",
                     "Declare it forward_only (or rollback), and clear its memory in SetUp.");
    } else {
      FaultIfChanged("It declares rollback, but a body's replaced attempt leaves a trace",
                     "Work each attempt out from the committed state, for bodies as for wheels.");
    }
    return absl::OkStatus();
  }

  absl::Status CheckRestore() {
    RODASOLO_RETURN_IF_ERROR(Begin());
    RODASOLO_RETURN_IF_ERROR(Replay(0, Middle()));
    RODASOLO_ASSIGN_OR_RETURN(const std::string saved, context_.prober.Save());
    RODASOLO_RETURN_IF_ERROR(Begin());
    // The second restore rewinds steps that the soil has just taken.
    const int times = context_.prober.traits().memory == SoilMemory::kForwardOnly ? 1 : 2;
    for (int time = 0; time < times; ++time) {
      RODASOLO_RETURN_IF_ERROR(context_.prober.Restore(saved));
      RODASOLO_RETURN_IF_ERROR(Replay(Middle(), first_.size()));
    }
    FaultIfChanged("Saved and restored, it does not continue as before for bodies",
                   "Save each body's memory, the soil that it has moved, and the last query's "
                   "pending effects. A restore must replace all of them.");
    return absl::OkStatus();
  }

 private:
  // A query soon after the bodies start to slide, while shear still builds.
  size_t Middle() const { return first_.size() * 2 / 5; }

  absl::Status Begin() {
    change_ = 0;
    return bodies_.Begin(kBodyClearance * context_.options.radius);
  }

  absl::Status Replay(size_t begin, size_t end, uint32_t attempt = 0) {
    // Two answers of a noisy soil rarely differ by over this many times its noise.
    constexpr double kNoiseRange = 8;
    const double noise = context_.noise > context_.options.tolerance ? context_.noise : 0;
    for (size_t i = begin; i < end; ++i) {
      RODASOLO_ASSIGN_OR_RETURN(const BodySample again, bodies_.Replay(first_[i], i, attempt));
      for (size_t k = 0; k < again.size(); ++k) {
        const Wrench& a = first_[i][k].wrench;
        const Wrench& b = again[k].wrench;
        const double change = std::max((a.force - b.force).norm(),
                                       (a.torque - b.torque).norm() / context_.options.radius);
        const double scale = std::max({context_.load, a.force.norm(), b.force.norm()});
        if (change > (context_.margin + kNoiseRange * noise) * scale) {
          change_ = std::max(change_, change);
        }
      }
    }
    return absl::OkStatus();
  }

  void FaultIfChanged(const char* text, const char* fix) {
    if (change_ == 0) return;
    context_.Halt(Topic::kBodies,
                  absl::StrCat(text, ": they differ by up to ", Newtons(change_), "."), fix);
  }

  CheckContext& context_;
  BodyProber& bodies_;
  const BodyTrace first_;
  double change_ = 0;  // N; the largest in this probe that is neither noise nor within tolerance.
};

// The force of a body that was left out of some queries, over that of one that stayed. Each is
// taken as a share of its own earlier force.
struct KeptSupport {
  double resting = 1;
  double pressed = 1;  // Once both are pressed further in.
};

// Two loose slabs come down from `height` (m) in one step, are pressed in, and rest. One is then
// left out for a while, as if it were asleep.
absl::StatusOr<KeptSupport> LeaveOneBodyOut(CheckContext& context, BodyProber& bodies,
                                            double height, double depth) {
  RODASOLO_RETURN_IF_ERROR(bodies.Begin(height));
  // Returns the upward force (N) on each, summed over the last three steps.
  const auto press = [&](const std::vector<double>& shares) -> absl::StatusOr<Vec2> {
    Vec2 forces = Vec2::Zero();
    for (size_t i = 0; i < shares.size(); ++i) {
      const double sinkage = shares[i] * depth;
      RODASOLO_RETURN_IF_ERROR(bodies.Step({{kSlab, sinkage}, {kTwinSlab, sinkage}}));
      const BodySample& sample = bodies.trace().back();
      if (i + 3 < shares.size()) continue;
      forces += Vec2(sample[0].LocalForce().z(), sample[1].LocalForce().z());
    }
    return forces;
  };
  RODASOLO_ASSIGN_OR_RETURN(const Vec2 before, press({0, 0.25, 0.5, 0.75, 1, 1, 1, 1, 1}));
  for (int i = 0; i < 3; ++i) RODASOLO_RETURN_IF_ERROR(bodies.Step({{kTwinSlab, depth}}));
  RODASOLO_ASSIGN_OR_RETURN(const Vec2 resting, press({1, 1, 1}));
  RODASOLO_ASSIGN_OR_RETURN(const Vec2 pressed, press({1.1, 1.2, 1.3, 1.4, 1.5}));
  if (before.minCoeff() <= context.Negligible() * context.load) return KeptSupport{};
  const auto kept = [&](const Vec2& after) {
    const Vec2 shares = after.cwiseQuotient(before).cwiseMax(context.Negligible());
    return shares[0] / shares[1];
  };
  return KeptSupport{kept(resting), kept(pressed)};
}

// Two differences get only a note. A plastic soil may give a body at rest any force up to its
// bearing load. And a soil may resolve an impact with a finer model, which it drops once the body
// sleeps.
absl::Status CheckMissingBody(CheckContext& context, BodyProber& bodies, double depth) {
  const auto differs = [&](double kept) {
    return std::max(kept, 1 / kept) > 2 * (1 + context.margin + context.noise);
  };
  const auto describe = [](double kept, const char* when) {
    return absl::StrCat("A loose body that was left out of three steps gets ", Percent(kept),
                        " of the force of one that stayed, ", when, ".");
  };
  const char* fix =
      "A body that is missing from a query is at rest where it was last seen. Keep its memory, "
      "under its `id`.";
  RODASOLO_ASSIGN_OR_RETURN(const KeptSupport set_down, LeaveOneBodyOut(context, bodies, 0, depth));
  if (differs(set_down.pressed)) {
    context.Halt(Topic::kBodies, describe(set_down.pressed, "when both are pressed further in"),
                 fix);
    return absl::OkStatus();
  }
  RODASOLO_ASSIGN_OR_RETURN(
      const KeptSupport landed,
      LeaveOneBodyOut(context, bodies, kBodyClearance * context.options.radius, depth));
  if (differs(set_down.resting)) {
    context.report.Note(Topic::kBodies,
                        describe(set_down.resting, "at rest; so it settles again when it wakes"),
                        fix);
  } else if (differs(landed.pressed)) {
    context.report.Note(
        Topic::kBodies,
        describe(landed.pressed, "if both landed fast; so it sinks further when it wakes"), fix);
  } else {
    context.report.Pass(Topic::kBodies, "A body that is left out of some queries is left alone.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckBodyMemory(CheckContext& context, BodyProber& bodies, double depth) {
  const Report& report = context.report;
  if (report.HasFault(Topic::kRepeats)) return absl::OkStatus();
  const SoilMemory memory = context.prober.traits().memory;
  const bool saves = report.offered.contains("RestoreSoil") && !report.HasFault(Topic::kSaving);
  BodyReplayer replayer(context, bodies);
  RODASOLO_RETURN_IF_ERROR(replayer.CheckFreshSetUp());
  if (!context.halted && memory != SoilMemory::kForwardOnly) {
    RODASOLO_RETURN_IF_ERROR(replayer.CheckReplacedAttempt(memory == SoilMemory::kStateless));
  }
  if (!context.halted && memory != SoilMemory::kForwardOnly) {
    RODASOLO_RETURN_IF_ERROR(replayer.CheckIdenticalQuery());
  }
  if (!context.halted && saves) RODASOLO_RETURN_IF_ERROR(replayer.CheckRestore());
  if (context.halted) return absl::OkStatus();
  context.report.Pass(Topic::kBodies, saves ? "Their answers repeat, also after a restore."
                                            : "Their answers repeat.");
  return CheckMissingBody(context, bodies, depth);
}

}  // namespace rodasolo::check
