// The gaits are run in other scenes. In the contact's axes, the forces must stay about the same.
#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

// A sound soil may feel the slope, and a grid the heading, so only gross changes count.
constexpr double kMaxTurn = 0.1;  // rad, of a force's direction.
constexpr double kMaxRatio = 2;   // Of its size.
// rad more, for a wheel that moves on the slope. Loose soil slides downhill under it.
constexpr double kMaxTurnByFlow = 0.25;

constexpr double kSlope = Radians(25);
constexpr double kHeading = Radians(115);
constexpr double kSpin = Radians(110);
constexpr double kHeight = 1.5;  // m.

using View = std::function<Vec3(const Reading&)>;

struct Mismatch {
  double excess = 0;  // Above 1, it counts.
  int wheel = 0;
  Phase phase = Phase::kStanding;
};

// The worst case, or a standing one if any counts, since that is the plainest to read. `view` gives
// the force in the contact's axes, by some guess at the axes that it came in.
Mismatch Compare(const GaitRun& run, const Inquiry& inquiry,
                 const View& view = &Reading::LocalForce, bool on_slope = false) {
  // The logarithm of the factor by which a wheel's force is smaller than in the plain scene.
  const auto shortfall = [&](int wheel, Phase phase) {
    const double expected = std::max(inquiry.forward.Force(wheel, phase).norm(), 1e-300);
    return -std::log(std::max(run.Mean(wheel, phase, view).norm() / expected, 1e-9));
  };
  const auto excess_of = [&](int wheel, Phase phase) {
    const Vec3 expected = inquiry.forward.Force(wheel, phase);
    if (!inquiry.Bears(expected)) return 0.0;
    const Vec3 got = run.Mean(wheel, phase, view);
    const double blur = inquiry.Blur() * inquiry.load / expected.norm();
    const double turn = (got.normalized() - expected.normalized()).norm();
    double ratio = std::abs(shortfall(wheel, phase));
    if (phase == Phase::kMoving && shortfall(wheel, phase) > 0) {
      // What a soil lost while the wheel stood (see below) may still be missing once it moves.
      ratio -= std::max(0.0, shortfall(wheel, Phase::kStanding) -
                                 std::max(0.0, shortfall(wheel, Phase::kPressed)));
    }
    const double allowed = kMaxTurn + (phase == Phase::kMoving && on_slope ? kMaxTurnByFlow : 0);
    // The two runs may meet a crest and a trough of the ripple.
    const double variation = 2 * std::hypot(inquiry.noise, inquiry.Ripple());
    return std::max(turn / (allowed + blur), ratio / (std::log(kMaxRatio) + blur + variation));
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

class FrameCheck {
 public:
  explicit FrameCheck(Inquiry& inquiry) : inquiry_(inquiry) {
    const SoilTraits& traits = inquiry.bench.traits();
    if (!traits.holds_suspension) all_.spin = kSpin;
    all_.heading = kHeading;
    if (!inquiry.bench.HasOwnGround()) {
      all_.height = kHeight;
      all_.normal = {-0.8 * std::sin(kSlope), -0.6 * std::sin(kSlope), std::cos(kSlope)};
    }
    if (!traits.owns_geometry) all_.ground_velocity = GaitSpeed(inquiry.options) * Vec2(1.5, -1);
  }

  // One scene that differs in every way clears a sound soil. Only a fault needs more set-ups.
  absl::Status Run() {
    if (inquiry_.bench.HasOwnGround()) NoteOwnGround();
    RODASOLO_ASSIGN_OR_RETURN(bool holds, Holds(all_));
    if (!holds && !all_.ground_velocity.isZero(0)) {
      RODASOLO_RETURN_IF_ERROR(TryMovingGround());
      if (all_.ground_velocity.isZero(0)) {
        RODASOLO_ASSIGN_OR_RETURN(holds, Holds(all_));
      }
    }
    if (!holds) {
      RODASOLO_RETURN_IF_ERROR(TryEachWay());
      if (inquiry_.report.HasFault(Topic::kFrames)) return absl::OkStatus();
      RODASOLO_ASSIGN_OR_RETURN(holds, Holds(all_));
    }
    if (holds) inquiry_.elsewhere = run_;
    // What each change does to a sound soil may add up.
    if (mismatch_.excess > 2) {
      Fault("It goes wrong on a wheel that is turned and on a slope at once.", "There",
            "Take the axle from the whole `orientation`; the heading is axle × normal.");
      return absl::OkStatus();
    }
    std::vector<std::string> ways = {"at another heading"};
    if (all_.height != 0) ways.emplace_back("on a raised slope");
    if (!all_.ground_velocity.isZero(0)) ways.emplace_back("on moving ground");
    if (ways.size() > 1) ways.back().insert(0, "and ");
    inquiry_.report.Pass(Topic::kFrames, absl::StrCat("The same ", absl::StrJoin(ways, ", "), "."));
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<bool> Holds(const Scene& scene) {
    RODASOLO_ASSIGN_OR_RETURN(run_,
                              RunGaits(inquiry_.bench, inquiry_.options, inquiry_.sinkage, scene));
    mismatch_ = Compare(run_, inquiry_, &Reading::LocalForce, scene.normal != Vec3::UnitZ());
    return mismatch_.excess <= 1;
  }

  absl::Status TryEachWay() {
    RODASOLO_ASSIGN_OR_RETURN(const bool turns, TryOrientations());
    return all_.height != 0 ? TryGrounds(turns) : absl::OkStatus();
  }

  // If the soil does not follow moving ground, later scenes leave the ground at rest.
  absl::Status TryMovingGround() {
    RODASOLO_ASSIGN_OR_RETURN(const bool holds, Holds({.ground_velocity = all_.ground_velocity}));
    if (holds) return absl::OkStatus();
    const double speed = std::exchange(all_.ground_velocity, Vec2::Zero()).norm();
    // A soil that holds the suspension is asked about moving platforms too, so it has no excuse.
    RODASOLO_ASSIGN_OR_RETURN(const bool fixed, IsFixedInTheWorld(inquiry_));
    if (fixed && !inquiry_.bench.traits().holds_suspension) {
      inquiry_.report.Note(Topic::kFrames,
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

  // Gives whether they hold.
  absl::StatusOr<bool> TryOrientations() {
    for (const Scene& scene : {Scene{.spin = all_.spin}, Scene{.heading = kHeading}}) {
      if (scene.spin == 0 && scene.heading == 0) continue;
      RODASOLO_ASSIGN_OR_RETURN(const bool holds, Holds(scene));
      if (holds) continue;
      inquiry_.follows_spin = scene.spin != 0;
      RODASOLO_RETURN_IF_ERROR(ExplainOrientation(scene));
      return false;
    }
    return true;
  }

  absl::Status ExplainOrientation(const Scene& scene) {
    const std::string where = scene.spin != 0
                                  ? absl::StrCat("Once it has rolled by ", Degrees(kSpin), "°")
                                  : absl::StrCat("Heading ", Degrees(kHeading), "° from +x");
    const std::string example = Example(where);
    const auto fault = [&](const char* cause, const char* fix) {
      inquiry_.report.Fault(Topic::kFrames, absl::StrCat(cause, " ", example), fix);
      return absl::OkStatus();
    };
    // Only a wheel's axes roll with it, where it can roll at all.
    if (scene.spin == all_.spin && InWheelAxes()) {
      return fault("Its force is in the wheel's axes, not the world's.",
                   "Turn the force and the torque by the wheel's `orientation`.");
    }
    if (Compare(run_, inquiry_, [](const Reading& each) { return each.force; }).excess <= 1) {
      return fault("Its force is in the contact's axes, not the world's.",
                   "Return forward × heading + sideways × side + load × normal, where the heading "
                   "is axle × normal, and the side is normal × heading.");
    }
    RODASOLO_ASSIGN_OR_RETURN(const char* misreading, FindMisreading());
    if (misreading != nullptr) {
      return fault(misreading,
                   "Read `orientation` by its fields' names, w, x, y and z: libraries differ in "
                   "their order. It turns the wheel's axes into the world's.");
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

  // The plain scene's wheels roll too, so its forces must be turned as well.
  bool InWheelAxes() const {
    const View turned = [](const Reading& each) -> Vec3 {
      return each.axes.transpose() * (each.wheel.orientation * each.force);
    };
    for (int wheel = 0; wheel < kWheels; ++wheel) {
      const Vec3 expected = inquiry_.forward.Mean(wheel, Phase::kMoving, turned);
      const double allowed =
          (kMaxTurn + 2 * inquiry_.noise) * expected.norm() + inquiry_.margin * inquiry_.load;
      if ((run_.Mean(wheel, Phase::kMoving, turned) - expected).norm() > allowed) return false;
    }
    return true;
  }

  // Sends orientations that come right if they are misread in some way. Null if none does.
  absl::StatusOr<const char*> FindMisreading() {
    using Garble = Quat (*)(const Quat&);
    const std::array<std::pair<Garble, const char*>, 3> misreadings = {{
        {[](const Quat& q) { return Quat(q.z(), q.w(), q.x(), q.y()); },
         "It reads the quaternion in the wrong order: x, y, z, w as if they were w, x, y, z."},
        {[](const Quat& q) { return Quat(q.x(), q.y(), q.z(), q.w()); },
         "It reads the quaternion in the wrong order: w, x, y, z as if they were x, y, z, w."},
        {[](const Quat& q) { return q.conjugate(); }, "It turns by the inverse of the quaternion."},
    }};
    const Inquiry plain = inquiry_;
    for (const auto& [garble, words] : misreadings) {
      // The plain scene was misread too, so it is no yardstick.
      Inquiry mended = plain;
      RODASOLO_ASSIGN_OR_RETURN(
          mended.forward, RunGaits(plain.bench, plain.options, plain.sinkage, {.garble = garble}));
      RODASOLO_ASSIGN_OR_RETURN(
          const GaitRun turned,
          RunGaits(plain.bench, plain.options, plain.sinkage,
                   {.spin = all_.spin, .heading = kHeading, .garble = garble}));
      if (!mended.Bears(mended.forward.Force(kRolling)) || Compare(turned, mended).excess > 1)
        continue;
      inquiry_.follows_spin = true;
      return words;
    }
    return nullptr;
  }

  // A slope would only show again that it cannot turn a wheel, or raise the ground.
  absl::Status TryGrounds(bool turns) {
    RODASOLO_ASSIGN_OR_RETURN(bool holds, Holds({.height = kHeight}));
    const bool raises = holds;
    if (raises && turns) {
      RODASOLO_ASSIGN_OR_RETURN(holds, Holds({.normal = all_.normal}));
    }
    if (holds) return absl::OkStatus();
    const std::string slope = absl::StrCat("On a slope of ", Degrees(kSlope), "°");
    if (inquiry_.bench.traits().owns_geometry && !raises) {
      all_.height = 0;
      all_.normal = Vec3::UnitZ();
      NoteOwnGround();
    } else if (!raises) {
      Fault(absl::StrCat("It takes the ground to be at z = ", Digits(inquiry_.options.place.z()),
                         "."),
            absl::StrCat("On ground ", Metres(kHeight), " higher"),
            "The sinkage is -`ground.gap`, wherever the ground is.");
    } else if (PushesStraightUp()) {
      Fault(absl::StrCat("It is sound on level ground, but pushes along +Z on slopes too, where it "
                         "would hold a rover that should roll or slide down."),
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
        run_.Mean(0, Phase::kPressed, [](const Reading& each) { return each.force; });
    return force.normalized().z() > std::cos(kMaxTurn);
  }

  void NoteOwnGround() {
    inquiry_.report.Note(Topic::kFrames,
                         "It keeps its own ground in place of the set-up's, so no other slope or "
                         "height could be tried.");
  }

  std::string Example(const std::string& where) const {
    const auto [excess, wheel, phase] = mismatch_;
    const Mat3& axes = run_.trace.back()[wheel].axes;
    return absl::StrCat(
        where, ", a wheel that ", phase == Phase::kMoving ? GaitInWords(wheel) : "stands", " gets ",
        InWords(axes * run_.Force(wheel, phase)), " N, where ",
        InWords(axes * inquiry_.forward.Force(wheel, phase)), " N would match its other answers.");
  }

  void Fault(const std::string& cause, const std::string& where, const char* fix) {
    inquiry_.report.Fault(Topic::kFrames, absl::StrCat(cause, " ", Example(where)), fix);
  }

  Inquiry& inquiry_;
  Scene all_;    // It differs from the plain scene in every way that this soil can be asked.
  GaitRun run_;  // The last, and how it compared.
  Mismatch mismatch_;
};

}  // namespace

absl::Status CheckFrames(Inquiry& inquiry) { return FrameCheck(inquiry).Run(); }

}  // namespace rodasolo::check
