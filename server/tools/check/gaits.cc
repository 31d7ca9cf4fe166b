#include "tools/check/gaits.h"

#include "base/error.h"

namespace rodasolo::check {

const char* GaitInWords(int gait) {
  return std::array{"drives", "brakes", "slides sideways", "rolls without slip"}[gait];
}

double GaitSpeed(const Options& options) { return 2 * options.radius; }

absl::Status LowerWheels(Bench& bench, double sinkage) {
  for (const double share : {-0.3, 0.3, 0.7, 0.9, 1.0, 1.0, 1.0, 1.0, 1.0}) {
    std::array<Move, kWheels> moves;
    moves.fill({.sinkage = share * sinkage});
    RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  }
  return absl::OkStatus();
}

std::pair<size_t, size_t> GaitRun::Settled(Phase phase) const {
  // Of LowerWheels' nine steps, the second to the fifth press the wheels in.
  if (phase == Phase::kPressed) return {first_moving / 9, 5 * first_moving / 9};
  if (phase == Phase::kStanding) return {first_moving - first_moving / 3, first_moving};
  return {(first_moving + trace.size()) / 2, trace.size()};
}

Vec3 GaitRun::Mean(int wheel, Phase phase, const std::function<Vec3(const Reading&)>& value) const {
  const auto [begin, end] = Settled(phase);
  Vec3 sum = Vec3::Zero();
  for (size_t i = begin; i < end; ++i) sum += value(trace[i][wheel]);
  return sum / static_cast<double>(end - begin);
}

Vec3 GaitRun::Force(int wheel, Phase phase) const {
  return Mean(wheel, phase, &Reading::LocalForce);
}

Vec3 GaitRun::Torque(int wheel) const {
  return Mean(wheel, Phase::kMoving, [](const Reading& reading) -> Vec3 {
    return reading.axes.transpose() * reading.torque;
  });
}

double GaitRun::DirectionRange() const {
  const auto [begin, end] = Settled(Phase::kMoving);
  Eigen::AlignedBox2d range;
  for (size_t i = begin; i < end; ++i) {
    const Vec3 direction = trace[i][kRolling].LocalForce().normalized();
    range.extend(Vec2(direction.x(), direction.y()));
  }
  return range.sizes().maxCoeff();
}

absl::StatusOr<GaitRun> RunGaits(Bench& bench, const Options& options, double sinkage,
                                 const Scene& scene, double way, double slip) {
  constexpr int kMovingSteps = 15;
  RODASOLO_RETURN_IF_ERROR(bench.Begin(scene));
  RODASOLO_RETURN_IF_ERROR(LowerWheels(bench, sinkage));
  const size_t first_moving = bench.trace().size();
  const double v = way * GaitSpeed(options);
  const double slower = (1 - slip) * v;
  const std::array<Move, kWheels> moves = {
      {{sinkage, slower, v}, {sinkage, v, slower}, {sinkage, v, v, slip * v}, {sinkage, v, v}}};
  for (int i = 0; i < kMovingSteps; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  return GaitRun{bench.trace(), first_moving};
}

}  // namespace rodasolo::check
