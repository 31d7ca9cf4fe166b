#include "tools/check/probe/slip_probe.h"

#include "base/error.h"

namespace rodasolo::check {

const char* DescribeSlip(int slip_case) {
  return std::array{"drives", "brakes", "slides sideways", "rolls without slip"}[slip_case];
}

double ProbeSpeed(const Options& options) { return 2 * options.radius; }

absl::Status LowerWheels(Prober& prober, double sinkage) {
  for (const double share : {-0.3, 0.3, 0.7, 0.9, 1.0, 1.0, 1.0, 1.0, 1.0}) {
    RODASOLO_RETURN_IF_ERROR(prober.StepAll({.sinkage = share * sinkage}));
  }
  return absl::OkStatus();
}

std::pair<size_t, size_t> SlipRun::Settled(Phase phase) const {
  // Of LowerWheels' nine steps, the second to the fifth press the wheels in.
  if (phase == Phase::kPressed) return {first_moving / 9, 5 * first_moving / 9};
  if (phase == Phase::kStanding) return {first_moving - first_moving / 3, first_moving};
  return {(first_moving + trace.size()) / 2, trace.size()};
}

Vec3 SlipRun::Mean(int wheel, Phase phase,
                   const std::function<Vec3(const WheelResult&)>& value) const {
  const auto [begin, end] = Settled(phase);
  Vec3 sum = Vec3::Zero();
  for (size_t i = begin; i < end; ++i) sum += value(trace[i][wheel]);
  return sum / static_cast<double>(end - begin);
}

Vec3 SlipRun::Force(int wheel, Phase phase) const {
  return Mean(wheel, phase, &WheelResult::LocalForce);
}

Vec3 SlipRun::Torque(int wheel) const {
  return Mean(wheel, Phase::kMoving, [](const WheelResult& result) -> Vec3 {
    return result.axes.transpose() * result.torque;
  });
}

double SlipRun::DirectionRange() const {
  const auto [begin, end] = Settled(Phase::kMoving);
  Eigen::AlignedBox2d range;
  for (size_t i = begin; i < end; ++i) {
    const Vec3 direction = trace[i][kRolling].LocalForce().normalized();
    range.extend(Vec2(direction.x(), direction.y()));
  }
  return range.sizes().maxCoeff();
}

absl::StatusOr<SlipRun> RunSlipProbe(Prober& prober, double sinkage, const ProbeScene& scene,
                                     double sign, double slip) {
  constexpr int kMovingSteps = 15;
  RODASOLO_RETURN_IF_ERROR(prober.Begin(scene));
  RODASOLO_RETURN_IF_ERROR(LowerWheels(prober, sinkage));
  const size_t first_moving = prober.trace().size();
  const double v = sign * ProbeSpeed(prober.options());
  const double slower = (1 - slip) * v;
  const std::array<ProbeStep, kWheels> motions = {
      {{sinkage, slower, v}, {sinkage, v, slower}, {sinkage, v, v, slip * v}, {sinkage, v, v}}};
  for (int i = 0; i < kMovingSteps; ++i) RODASOLO_RETURN_IF_ERROR(prober.Step(motions));
  return SlipRun{prober.trace(), first_moving};
}

}  // namespace rodasolo::check
