// Runs the slip probe in other scenes. The contact-frame forces must stay about the same.
#include <utility>

#include "absl/strings/str_join.h"
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

// A correct soil may depend on the slope, and a grid on the heading, so the limits are wide.
constexpr double kMaxAngle = 0.1;  // rad, of a force's direction.
constexpr double kMaxRatio = 2;    // Of its size.
// rad more, for a wheel that moves on the slope. Loose soil slides downhill under it.
constexpr double kMaxAngleByFlow = 0.25;

constexpr double kSlope = Radians(25);
constexpr double kHeading = Radians(115);
constexpr double kSpin = Radians(110);
constexpr double kHeight = 1.5;  // m.

using View = std::function<Vec3(const WheelResult&)>;

struct Mismatch {
  double excess = 0;  // Above 1 is a fault.
  int wheel = 0;
  Phase phase = Phase::kStanding;
};

// Returns the worst mismatch, preferring a standing wheel's, which is the easiest to read. `view`
// converts a force to the contact frame, given a guess at the frame that it came in.
Mismatch Compare(const SlipRun& run, const CheckContext& context,
                 const View& view = &WheelResult::LocalForce, bool on_slope = false) {
  // The logarithm of the factor by which a wheel's force is smaller than in the baseline scene.
  const auto shortfall = [&](int wheel, Phase phase) {
    const double expected = std::max(context.forward.Force(wheel, phase).norm(), 1e-300);
    return -std::log(std::max(run.Mean(wheel, phase, view).norm() / expected, 1e-9));
  };
  const auto excess_of = [&](int wheel, Phase phase) {
    const Vec3 expected = context.forward.Force(wheel, phase);
    if (!context.IsLoaded(expected)) return 0.0;
    const Vec3 got = run.Mean(wheel, phase, view);
    const double error = context.Uncertainty() * context.load / expected.norm();
    const double turn = (got.normalized() - expected.normalized()).norm();
    double ratio = std::abs(shortfall(wheel, phase));
    if (phase == Phase::kMoving && shortfall(wheel, phase) > 0) {
      // What a soil lost while the wheel stood (see below) may still be missing once it moves.
      ratio -= std::max(0.0, shortfall(wheel, Phase::kStanding) -
                                 std::max(0.0, shortfall(wheel, Phase::kPressed)));
    }
    const double allowed = kMaxAngle + (phase == Phase::kMoving && on_slope ? kMaxAngleByFlow : 0);
    // The two runs may meet a crest and a trough of the ripple.
    const double variation = 2 * std::hypot(context.noise, context.Ripple());
    return std::max(turn / (allowed + error), ratio / (std::log(kMaxRatio) + error + variation));
  };
  Mismatch worst;
  for (const Phase phase : {Phase::kStanding, Phase::kMoving}) {
    for (int wheel = 0; wheel < kWheels; ++wheel) {
      double excess = excess_of(wheel, phase);
      // The force on a wheel that is held still is ill-conditioned: a plastic soil unloads at the
      // least jitter in its geometry, and static friction may point anywhere. A fault of frames
      // also shows while the wheel is pressed in, when the soil is yielding.
      if (phase == Phase::kStanding) excess = std::min(excess, excess_of(wheel, Phase::kPressed));
      if (excess > worst.excess) worst = {excess, wheel, phase};
    }
    if (worst.excess > 1) break;
  }
  return worst;
}

// Returns the wheels' mean normal force (N) on the way down.
absl::StatusOr<double> PressAndLift(Prober& prober, double sinkage) {
  constexpr int kStepsDown = 4;
  double sum = 0;
  for (int step = 1; step <= kStepsDown; ++step) {
    RODASOLO_RETURN_IF_ERROR(prober.StepAll({.sinkage = sinkage * step / kStepsDown}));
    for (const WheelResult& result : prober.trace().back()) sum += result.LocalForce().z();
  }
  RODASOLO_RETURN_IF_ERROR(prober.StepAll({.sinkage = -0.3 * sinkage}));
  return sum / (kStepsDown * kWheels);
}

// Ripple or ruts show that a soil is fixed in the world, as a grid or a bed of particles is.
absl::StatusOr<bool> IsFixedInTheWorld(CheckContext& context) {
  constexpr double kMinPlaceEffect = 0.01;  // Fraction of the load.
  if (context.Ripple() > kMinPlaceEffect) return true;
  Prober& prober = context.prober;
  if (prober.traits().memory == SoilMemory::kStateless) return false;

  // A wheel is pressed into its own footprint, and then into the ground beside it. Memory that
  // belongs to the wheel gives the same force both times, and memory of the place does not.
  const double z = context.sinkage;
  RODASOLO_RETURN_IF_ERROR(prober.Begin());
  RODASOLO_RETURN_IF_ERROR(prober.StepAll({.sinkage = -0.3 * z}));
  RODASOLO_RETURN_IF_ERROR(PressAndLift(prober, z).status());
  RODASOLO_ASSIGN_OR_RETURN(const double in_footprint, PressAndLift(prober, z));

  constexpr int kCarrySteps = 4;
  const double speed = 1.5 * context.options.radius / (kCarrySteps * prober.stride() * prober.dt());
  const ProbeStep carry{.sinkage = -0.3 * z, .hub = speed, .rim = speed};
  for (int i = 0; i < kCarrySteps; ++i) RODASOLO_RETURN_IF_ERROR(prober.StepAll(carry));
  RODASOLO_ASSIGN_OR_RETURN(const double beside, PressAndLift(prober, z));

  // Each is a mean of 16 answers, so four standard errors of their difference are 1.4 × noise.
  return std::abs(beside - in_footprint) >
         (kMinPlaceEffect + context.margin + 1.4 * context.noise) *
             std::max(beside, context.load / 2);
}

class FrameCheck {
 public:
  explicit FrameCheck(CheckContext& context) : context_(context) {
    const SoilTraits& traits = context.prober.traits();
    if (!traits.holds_suspension) all_.spin = kSpin;
    all_.heading = kHeading;
    if (!context.prober.HasOwnGround()) {
      all_.height = kHeight;
      all_.normal = {-0.8 * std::sin(kSlope), -0.6 * std::sin(kSlope), std::cos(kSlope)};
    }
    if (!traits.owns_geometry) all_.ground_velocity = ProbeSpeed(context.options) * Vec2(1.5, -1);
  }

  // One scene that differs in every way is enough to pass. Only a fault needs more set-ups.
  absl::Status Run() {
    if (context_.prober.HasOwnGround()) NoteOwnGround();
    RODASOLO_ASSIGN_OR_RETURN(bool matches, Matches(all_));
    if (!matches && !all_.ground_velocity.isZero(0)) {
      RODASOLO_RETURN_IF_ERROR(TryMovingGround());
      if (all_.ground_velocity.isZero(0)) {
        RODASOLO_ASSIGN_OR_RETURN(matches, Matches(all_));
      }
    }
    if (!matches) {
      RODASOLO_RETURN_IF_ERROR(TryEachChange());
      if (context_.report.HasFault(Topic::kFrames)) return absl::OkStatus();
      RODASOLO_ASSIGN_OR_RETURN(matches, Matches(all_));
    }
    if (matches) context_.transformed = run_;
    // Even on a correct soil, the effects of several changes may add up.
    if (mismatch_.excess > 2) {
      Fault("It goes wrong on a wheel that is turned and on a slope at once.", "There",
            "Take the axle from the whole `orientation`; the heading is axle × normal.");
      return absl::OkStatus();
    }
    std::vector<std::string> ways = {"at another heading"};
    if (all_.height != 0) ways.emplace_back("on a raised slope");
    if (!all_.ground_velocity.isZero(0)) ways.emplace_back("on moving ground");
    if (ways.size() > 1) ways.back().insert(0, "and ");
    context_.report.Pass(Topic::kFrames, absl::StrCat("The same ", absl::StrJoin(ways, ", "), "."));
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<bool> Matches(const ProbeScene& scene) {
    RODASOLO_ASSIGN_OR_RETURN(run_, RunSlipProbe(context_.prober, context_.sinkage, scene));
    mismatch_ = Compare(run_, context_, &WheelResult::LocalForce, scene.normal != Vec3::UnitZ());
    return mismatch_.excess <= 1;
  }

  absl::Status TryEachChange() {
    RODASOLO_ASSIGN_OR_RETURN(const bool turns, TryOrientations());
    return all_.height != 0 ? TryHeightAndSlope(turns) : absl::OkStatus();
  }

  // If the soil does not follow moving ground, later scenes leave the ground at rest.
  absl::Status TryMovingGround() {
    RODASOLO_ASSIGN_OR_RETURN(const bool matches,
                              Matches({.ground_velocity = all_.ground_velocity}));
    if (matches) return absl::OkStatus();
    const double speed = std::exchange(all_.ground_velocity, Vec2::Zero()).norm();
    // A soil that holds the suspension is also used on moving platforms, so it must follow them.
    RODASOLO_ASSIGN_OR_RETURN(const bool fixed, IsFixedInTheWorld(context_));
    if (fixed && !context_.prober.traits().holds_suspension) {
      context_.report.Note(Topic::kFrames,
                           "Its soil is fixed in the world, as a grid is, and does not follow "
                           "ground that moves. A scenario's terrain never moves, so this matters "
                           "only to a client that sends a `ground.velocity` of its own.");
    } else {
      Fault("It takes the ground to be at rest.",
            absl::StrCat("On ground that moves at ", Digits(speed), " m/s and carries it along"),
            "Subtract `ground.velocity` from the wheel's velocity.");
    }
    return absl::OkStatus();
  }

  // Returns whether the forces are unchanged by spin and heading.
  absl::StatusOr<bool> TryOrientations() {
    for (const ProbeScene& scene :
         {ProbeScene{.spin = all_.spin}, ProbeScene{.heading = kHeading}}) {
      if (scene.spin == 0 && scene.heading == 0) continue;
      RODASOLO_ASSIGN_OR_RETURN(const bool matches, Matches(scene));
      if (matches) continue;
      context_.follows_spin = scene.spin != 0;
      RODASOLO_RETURN_IF_ERROR(ExplainOrientation(scene));
      return false;
    }
    return true;
  }

  absl::Status ExplainOrientation(const ProbeScene& scene) {
    const std::string where = scene.spin != 0
                                  ? absl::StrCat("Once it has rolled by ", Degrees(kSpin), "°")
                                  : absl::StrCat("Heading ", Degrees(kHeading), "° from +x");
    const std::string example = Example(where);
    const auto fault = [&](const char* cause, const char* fix) {
      context_.report.Fault(Topic::kFrames, absl::StrCat(cause, " ", example), fix);
      return absl::OkStatus();
    };
    // Only spin tells the wheel's axes from the contact's, unless the wheel cannot spin.
    if (scene.spin == all_.spin && InWheelAxes()) {
      return fault("Its force is in the wheel's axes, not the world's.",
                   "Rotate the force and the torque by the wheel's `orientation`.");
    }
    if (Compare(run_, context_, [](const WheelResult& each) { return each.force; }).excess <= 1) {
      return fault("Its force is in the contact's axes, not the world's.",
                   "Return forward × heading + sideways × side + load × normal, where the heading "
                   "is axle × normal, and the side is normal × heading.");
    }
    RODASOLO_ASSIGN_OR_RETURN(const char* misreading, FindMisreading());
    if (misreading != nullptr) {
      return fault(misreading,
                   "Read `orientation` by its fields' names, w, x, y and z: libraries differ in "
                   "their order. It rotates the wheel's axes into the world's.");
    }
    if (scene.spin != 0) {
      return fault(
          "Its force turns as the wheel rolls.",
          "`orientation` includes the spin, so the wheel's X and Z go round. Take only the "
          "axle (its Y) from it; the heading is axle × normal.");
    }
    return fault("It seems to take every wheel to head along +x.",
                 "The axle is `orientation` × (0, 1, 0), and the heading is axle × normal. Take "
                 "speeds, and give forces, along those.");
  }

  // The baseline scene's wheels roll too, so its forces must be turned as well.
  bool InWheelAxes() const {
    const View turned = [](const WheelResult& each) -> Vec3 {
      return each.axes.transpose() * (each.wheel.orientation * each.force);
    };
    for (int wheel = 0; wheel < kWheels; ++wheel) {
      const Vec3 expected = context_.forward.Mean(wheel, Phase::kMoving, turned);
      const double allowed =
          (kMaxAngle + 2 * context_.noise) * expected.norm() + context_.margin * context_.load;
      if ((run_.Mean(wheel, Phase::kMoving, turned) - expected).norm() > allowed) return false;
    }
    return true;
  }

  // Sends orientations that cancel each common misreading, and describes the one that fits, if any.
  absl::StatusOr<const char*> FindMisreading() {
    using Reorient = Quat (*)(const Quat&);
    const std::array<std::pair<Reorient, const char*>, 3> misreadings = {{
        {[](const Quat& q) { return Quat(q.z(), q.w(), q.x(), q.y()); },
         "It reads the quaternion in the wrong order: x, y, z, w as if they were w, x, y, z."},
        {[](const Quat& q) { return Quat(q.x(), q.y(), q.z(), q.w()); },
         "It reads the quaternion in the wrong order: w, x, y, z as if they were x, y, z, w."},
        {[](const Quat& q) { return q.conjugate(); },
         "It rotates by the inverse of the quaternion."},
    }};
    for (const auto& [reorient, words] : misreadings) {
      // The baseline was misread too, so it must be run again.
      CheckContext corrected = context_;
      RODASOLO_ASSIGN_OR_RETURN(corrected.forward, RunSlipProbe(corrected.prober, corrected.sinkage,
                                                                {.reorient = reorient}));
      RODASOLO_ASSIGN_OR_RETURN(
          const SlipRun turned,
          RunSlipProbe(corrected.prober, corrected.sinkage,
                       {.spin = all_.spin, .heading = kHeading, .reorient = reorient}));
      if (!corrected.IsLoaded(corrected.forward.Force(kRolling)) ||
          Compare(turned, corrected).excess > 1)
        continue;
      context_.follows_spin = true;
      return words;
    }
    return nullptr;
  }

  // The slope is skipped if rotation or height has failed, since it would fail for that reason.
  absl::Status TryHeightAndSlope(bool turns) {
    RODASOLO_ASSIGN_OR_RETURN(bool matches, Matches({.height = kHeight}));
    const bool raises = matches;
    if (raises && turns) {
      RODASOLO_ASSIGN_OR_RETURN(matches, Matches({.normal = all_.normal}));
    }
    if (matches) return absl::OkStatus();
    const std::string slope = absl::StrCat("On a slope of ", Degrees(kSlope), "°");
    if (context_.prober.traits().owns_geometry && !raises) {
      all_.height = 0;
      all_.normal = Vec3::UnitZ();
      NoteOwnGround();
    } else if (!raises) {
      Fault(absl::StrCat("It takes the ground to be at z = ", Digits(context_.options.place.z()),
                         "."),
            absl::StrCat("On ground ", Metres(kHeight), " higher"),
            "The sinkage is -`ground.gap`, wherever the ground is.");
    } else if (PushesStraightUp()) {
      Fault(
          "It is correct on level ground, but pushes along +Z on slopes too, where it "
          "would hold a rover that should roll or slide down.",
          slope, "Push along `ground.normal`: force = load × normal.");
    } else {
      Fault("It takes the ground to be level.", slope,
            "Take the sinkage from `ground.gap`, and the load and the rate of sinking along "
            "`ground.normal`. The heading is axle × normal.");
    }
    return absl::OkStatus();
  }

  bool PushesStraightUp() const {
    const Vec3 force =
        run_.Mean(0, Phase::kPressed, [](const WheelResult& each) { return each.force; });
    return force.normalized().z() > std::cos(kMaxAngle);
  }

  void NoteOwnGround() {
    context_.report.Note(Topic::kFrames,
                         "It keeps its own ground in place of the set-up's, so no other slope or "
                         "height could be tried.");
  }

  std::string Example(const std::string& where) const {
    const auto [excess, wheel, phase] = mismatch_;
    const Mat3& axes = run_.trace.back()[wheel].axes;
    return absl::StrCat(where, ", a wheel that ",
                        phase == Phase::kMoving ? DescribeSlip(wheel) : "stands", " gets ",
                        FormatVector(axes * run_.Force(wheel, phase)), " N, where ",
                        FormatVector(axes * context_.forward.Force(wheel, phase)),
                        " N would match its other answers.");
  }

  void Fault(const std::string& cause, const std::string& where, const char* fix) {
    context_.report.Fault(Topic::kFrames, absl::StrCat(cause, " ", Example(where)), fix);
  }

  CheckContext& context_;
  ProbeScene all_;  // It differs from the baseline scene in every way that this soil can be asked.
  SlipRun run_;     // The last, and how it compared.
  Mismatch mismatch_;
};

}  // namespace

absl::Status CheckFrames(CheckContext& context) { return FrameCheck(context).Run(); }

}  // namespace rodasolo::check
