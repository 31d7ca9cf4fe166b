// Fresh soil holds no energy, so along no path may it do more work on a wheel than it has taken.
#include "tools/check/context.h"

namespace rodasolo::check {
namespace {

constexpr double kMinGain = 0.005;  // Of the work that the load would do along the same path.
// At a small slip, a rolling resistance that is given at the rim gains a little, and harms no run.
constexpr double kMinLowSlipGain = 0.05;
constexpr int kCycleSteps = 48;

// The closed path of each wheel.
enum Cycle : uint8_t { kSlowPress, kFastPress, kSurge, kSway };

ProbeStep CycleMotion(int cycle, int step, const CheckContext& context) {
  const double z = context.sinkage;
  const auto wave = [step](int period) { return 2 * kPi * step / period; };
  const auto press = [&](int period) {
    return ProbeStep{z * (0.45 - 0.55 * std::cos(wave(period)))};
  };
  if (cycle == kSlowPress) return press(kCycleSteps / 2);
  if (cycle == kFastPress) return press(kCycleSteps / 6);
  // The first third of the steps lower it.
  constexpr int kPeriod = kCycleSteps / 3;
  if (step < kPeriod) return {z * std::min(1.0, step / 4.0 - 0.1)};
  const double v = ProbeSpeed(context.options) * std::sin(wave(kPeriod));
  if (cycle == kSway) return {.sinkage = z, .side = v};
  // A soil that holds the suspension would take a locked wheel for one with a throttle.
  return {.sinkage = z, .hub = v, .rim = context.prober.traits().holds_suspension ? v : 0};
}

struct Work {
  double gained = 0;     // J, by the wheel.
  double path = 0;       // m.
  double path_norm = 0;  // m; the root of the sum of the steps' squares, with which noise adds up.
};

// The work is W = Σ F · u dt. Taking F at the start of each step would make even a spring gain
// energy, which the coupling prevents. So this uses the smaller of two sums: the trapezoidal rule,
// and the force that the soil's declared slopes predict.
Work WorkOver(const Trace& trace, int wheel, double dt) {
  const PerAxis counted = wheel < kSurge ? PerAxis(1, 0, 0, 0) : PerAxis(0, 1, 1, 1);
  double by_means = 0;
  double by_slopes = 0;
  double path = 0;
  double squares = 0;
  for (size_t i = 1; i < trace.size(); ++i) {
    const WheelResult& from = trace[i - 1][wheel];
    const WheelResult& to = trace[i][wheel];
    const PerAxis moved = to.speeds.cwiseProduct(counted) * dt;
    by_means += (from.Forces() + to.Forces()).dot(moved) / 2;
    by_slopes += from.ForcesAt(to.speeds, dt).dot(moved);
    path += moved.cwiseAbs().maxCoeff();
    squares += moved.squaredNorm();
  }
  return {std::min(by_means, by_slopes), path, std::sqrt(squares)};
}

bool GainsWhileSliding(const SlipRun& run, const char* sign, CheckContext& context,
                       double min_gain = kMinGain) {
  const bool throttled = context.prober.traits().holds_suspension;
  for (int wheel = throttled ? kDrifting : 0; wheel < kWheels; ++wheel) {
    const double power =
        run.Mean(wheel, Phase::kMoving,
                 [](const WheelResult& each) { return Vec3(each.Forces().dot(each.speeds), 0, 0); })
            .x();
    const double scale = std::max(context.load, run.Force(wheel).z()) * ProbeSpeed(context.options);
    if (power <= (min_gain + context.Uncertainty()) * scale) continue;
    context.report.Fault(
        Topic::kEnergy,
        absl::StrCat("It puts ", Digits(power), " W into a wheel that ", DescribeSlip(wheel), sign,
                     " on level ground, where soil can only take power."),
        "Shear must oppose the sliding of the rim's lowest point, at negative slip too, and the "
        "torque must hold back the spin by about traction × radius.");
    return true;
  }
  return false;
}

void CheckCycles(CheckContext& context) {
  const Trace& trace = context.prober.trace();
  for (int wheel = 0; wheel < kWheels; ++wheel) {
    const Work work = WorkOver(trace, wheel, context.prober.dt());
    // A press meets half the load on average, and only while it goes down.
    const double scale = context.load * work.path / (wheel < kSurge ? 4 : 1);
    const double standard_error = context.noise * context.load * work.path_norm;
    if (work.gained <= (kMinGain + context.margin) * scale + 4 * standard_error) continue;
    const std::array paths = {"pressed in and lifted out", "pressed in and lifted out quickly",
                              "slid back and forth", "slid from side to side"};
    return context.report.Fault(
        Topic::kEnergy,
        absl::StrCat("A wheel that is ", paths[wheel], ", and ends where it began, gains ",
                     Digits(work.gained), " J: the soil gives back more than it took."),
        wheel < kSurge
            ? "Damping must add force while the wheel sinks: subtract damping × (velocity · "
              "normal). Unloading must give no more force than loading, and no answer may lag."
            : "Shear must oppose the sliding as it is now, or be a spring on the distance slid. No "
              "answer may lag behind its query.");
  }
  context.report.Pass(Topic::kEnergy, "None is gained over closed paths, or while sliding.");
}

// These need a wheel that has been in the soil and left it.
absl::Status CheckLiftOff(CheckContext& context) {
  Prober& prober = context.prober;
  const double threshold = context.Negligible() * context.load;
  double pull = 0;
  for (const Sample& sample : prober.trace()) {
    pull = std::max(pull, -sample[kFastPress].LocalForce().z());
  }
  if (pull > threshold && !prober.traits().holds_suspension) {
    context.report.Note(Topic::kNormal,
                        absl::StrCat("It pulls on a rising wheel, with up to ", Newtons(pull),
                                     ". The simulator ignores a pull."),
                        "Keep the normal force at 0 or more, damping included.");
  }
  const ProbeStep lifted{.sinkage = -0.2 * context.options.radius - context.sinkage};
  for (int i = 0; i < 3; ++i) RODASOLO_RETURN_IF_ERROR(prober.StepAll(lifted));
  const WheelResult& result = prober.trace().back()[kSurge];
  if (result.force.norm() > threshold) {
    context.report.Fault(
        Topic::kAir,
        absl::StrCat("A wheel that has left the soil, and is ", Metres(-lifted.sinkage),
                     " above it, still gets ", FormatVector(result.force), " N."),
        "Clear a wheel's last force, and any shear that it has built up, when it "
        "leaves the ground.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckEnergy(CheckContext& context, const SlipRun& backward) {
  if (GainsWhileSliding(context.forward, "", context) ||
      GainsWhileSliding(backward, " in reverse", context)) {
    return absl::OkStatus();
  }
  // At half slip, a lever that is out by a factor of two puts in no power.
  RODASOLO_ASSIGN_OR_RETURN(const SlipRun low_slip,
                            RunSlipProbe(context.prober, context.sinkage, {}, 1, 0.1));
  if (GainsWhileSliding(low_slip, " at 10% slip", context, kMinLowSlipGain))
    return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(context.prober.Begin());
  for (int step = 0; step <= kCycleSteps; ++step) {
    std::array<ProbeStep, kWheels> motions;
    for (int i = 0; i < kWheels; ++i) motions[i] = CycleMotion(i, step, context);
    RODASOLO_RETURN_IF_ERROR(context.prober.Step(motions));
  }
  CheckCycles(context);
  return CheckLiftOff(context);
}

}  // namespace rodasolo::check
