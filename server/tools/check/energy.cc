// Fresh soil holds no energy, so along no path may it do more work on a wheel than it has taken.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMinGain = 0.005;  // Of the work that the load would do along the same path.
// At a small slip, a rolling resistance that is given at the rim gains a little, and harms no run.
constexpr double kMinGentleGain = 0.05;
constexpr int kCycleSteps = 48;

// By wheel.
enum Cycle : uint8_t { kSlowPress, kFastPress, kShuffle, kSway };

Move CycleMove(int cycle, int step, const Inquiry& inquiry) {
  const double z = inquiry.sinkage;
  const auto wave = [step](int period) { return 2 * kPi * step / period; };
  const auto press = [&](int period) { return Move{z * (0.45 - 0.55 * std::cos(wave(period)))}; };
  if (cycle == kSlowPress) return press(kCycleSteps / 2);
  if (cycle == kFastPress) return press(kCycleSteps / 6);
  // The first third of the steps lower it.
  constexpr int kPeriod = kCycleSteps / 3;
  if (step < kPeriod) return {z * std::min(1.0, step / 4.0 - 0.1)};
  const double v = GaitSpeed(inquiry.options) * std::sin(wave(kPeriod));
  if (cycle == kSway) return {.sinkage = z, .side = v};
  // A soil that holds the suspension would take a locked wheel for one with a throttle.
  return {.sinkage = z, .hub = v, .rim = inquiry.bench.traits().holds_suspension ? v : 0};
}

struct Work {
  double gained = 0;     // J, by the wheel.
  double path = 0;       // m.
  double path_norm = 0;  // m; the root of the sum of the steps' squares, with which noise adds up.
};

// A force that is taken at the start of each step would make even a spring gain energy, which is
// the body side's to prevent. So the soil has the better of two fair sums: by the mean of the
// forces at each end of a step, and by its declared slopes.
Work WorkOver(const Trace& trace, int wheel, double dt) {
  const PerAxis counted = wheel < kShuffle ? PerAxis(1, 0, 0, 0) : PerAxis(0, 1, 1, 1);
  double by_means = 0;
  double by_slopes = 0;
  double path = 0;
  double squares = 0;
  for (size_t i = 1; i < trace.size(); ++i) {
    const Reading& from = trace[i - 1][wheel];
    const Reading& to = trace[i][wheel];
    const PerAxis moved = to.speeds.cwiseProduct(counted) * dt;
    by_means += (from.Forces() + to.Forces()).dot(moved) / 2;
    by_slopes += from.ForcesAt(to.speeds, dt).dot(moved);
    path += moved.cwiseAbs().maxCoeff();
    squares += moved.squaredNorm();
  }
  return {std::min(by_means, by_slopes), path, std::sqrt(squares)};
}

bool GainsWhileSliding(const GaitRun& run, const char* way, Inquiry& inquiry,
                       double least_gain = kMinGain) {
  const bool throttled = inquiry.bench.traits().holds_suspension;
  for (int wheel = throttled ? kDrifting : 0; wheel < kWheels; ++wheel) {
    const double power =
        run.Mean(wheel, Phase::kMoving,
                 [](const Reading& each) { return Vec3(each.Forces().dot(each.speeds), 0, 0); })
            .x();
    const double scale = std::max(inquiry.load, run.Force(wheel).z()) * GaitSpeed(inquiry.options);
    if (power <= (least_gain + inquiry.Blur()) * scale) continue;
    inquiry.report.Fault(
        Topic::kEnergy,
        absl::StrCat("It puts ", Digits(power), " W into a wheel that ", GaitInWords(wheel), way,
                     " on level ground, where soil can only take power."),
        "Shear must oppose the sliding of the rim's lowest point, at negative slip too, and the "
        "torque must hold back the spin by about traction × radius.");
    return true;
  }
  return false;
}

void JudgeCycles(Inquiry& inquiry) {
  const Trace& trace = inquiry.bench.trace();
  for (int wheel = 0; wheel < kWheels; ++wheel) {
    const Work work = WorkOver(trace, wheel, inquiry.bench.dt());
    // A press meets half the load on average, and only while it goes down.
    const double scale = inquiry.load * work.path / (wheel < kShuffle ? 4 : 1);
    const double standard_error = inquiry.noise * inquiry.load * work.path_norm;
    if (work.gained <= (kMinGain + inquiry.margin) * scale + 4 * standard_error) continue;
    const std::array paths = {"pressed in and lifted out", "pressed in and lifted out quickly",
                              "slid back and forth", "slid from side to side"};
    return inquiry.report.Fault(
        Topic::kEnergy,
        absl::StrCat("A wheel that is ", paths[wheel], ", and ends where it began, gains ",
                     Digits(work.gained), " J: the soil gives back more than it took."),
        wheel < kShuffle
            ? "Damping must add force while the wheel sinks: subtract damping × (velocity · "
              "normal). "
              "Unloading must give no more force than loading, and no answer may lag a step behind."
            : "Shear must oppose the sliding as it is now, or be a spring on the distance slid. No "
              "answer may lag behind its query.");
  }
  inquiry.report.Pass(Topic::kEnergy, "None is gained over closed paths, or while sliding.");
}

// These need a wheel that has been in the soil and left it.
absl::Status JudgeLeaving(Inquiry& inquiry) {
  Bench& bench = inquiry.bench;
  const double least = (1e-3 + inquiry.margin) * inquiry.load;
  double pull = 0;
  for (const Sample& sample : bench.trace()) {
    pull = std::max(pull, -sample[kFastPress].LocalForce().z());
  }
  if (pull > least && !bench.traits().holds_suspension) {
    inquiry.report.Note(Topic::kNormal,
                        absl::StrCat("It pulls on a rising wheel, with up to ", Newtons(pull),
                                     ". The body side drops a pull."),
                        "Keep the normal force at 0 or more, damping included.");
  }
  std::array<Move, kWheels> moves;
  moves.fill({.sinkage = -0.2 * inquiry.options.radius - inquiry.sinkage});
  for (int i = 0; i < 3; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  const Reading& reading = bench.trace().back()[kShuffle];
  if (reading.force.norm() > least) {
    inquiry.report.Fault(
        Topic::kAir,
        absl::StrCat("A wheel that has left the soil, and is ", Metres(-moves[0].sinkage),
                     " above it, still gets ", InWords(reading.force), " N."),
        "Clear a wheel's last force, and any shear that it has built up, when it "
        "leaves the ground.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckEnergy(Inquiry& inquiry, const GaitRun& backward) {
  if (GainsWhileSliding(inquiry.forward, "", inquiry) ||
      GainsWhileSliding(backward, " in reverse", inquiry)) {
    return absl::OkStatus();
  }
  // At half slip, a lever that is out by a factor of two puts in no power.
  RODASOLO_ASSIGN_OR_RETURN(const GaitRun gentle,
                            RunGaits(inquiry.bench, inquiry.options, inquiry.sinkage, {}, 1, 0.1));
  if (GainsWhileSliding(gentle, " at 10% slip", inquiry, kMinGentleGain)) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(inquiry.bench.Begin());
  for (int step = 0; step <= kCycleSteps; ++step) {
    std::array<Move, kWheels> moves;
    for (int i = 0; i < kWheels; ++i) moves[i] = CycleMove(i, step, inquiry);
    RODASOLO_RETURN_IF_ERROR(inquiry.bench.Step(moves));
  }
  JudgeCycles(inquiry);
  return JudgeLeaving(inquiry);
}

}  // namespace rodasolo::check
