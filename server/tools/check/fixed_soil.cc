// Tells a soil that is fixed in the world, as a grid or a bed of particles is, from a law that
// depends only on the wheel and its `ground`.
#include <algorithm>
#include <cmath>

#include "tools/check/inquiry.h"

namespace rodasolo::check {
namespace {

constexpr double kMinPlaceEffect = 0.01;  // Of the load.

// Takes every wheel down to `sinkage` and out again, and returns their mean normal force (N) over
// the way down.
absl::StatusOr<double> PressAndLift(Bench& bench, double sinkage) {
  constexpr int kStepsDown = 4;
  std::array<Move, kWheels> moves;
  double sum = 0;
  for (int step = 1; step <= kStepsDown; ++step) {
    moves.fill({.sinkage = sinkage * step / kStepsDown});
    RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
    for (const Reading& reading : bench.trace().back()) sum += reading.LocalForce().z();
  }
  moves.fill({.sinkage = -0.3 * sinkage});
  RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  return sum / (kStepsDown * kWheels);
}

}  // namespace

absl::StatusOr<bool> IsFixedInTheWorld(Inquiry& inquiry) {
  if (inquiry.Ripple() > kMinPlaceEffect) return true;
  Bench& bench = inquiry.bench;
  if (bench.traits().memory == SoilMemory::kStateless) return false;

  // A wheel is pressed into its own footprint, and then into the ground beside it. Memory that
  // belongs to the wheel gives the same force both times, and memory of the place does not.
  const double z = inquiry.sinkage;
  RODASOLO_RETURN_IF_ERROR(bench.Begin());
  std::array<Move, kWheels> moves;
  moves.fill({.sinkage = -0.3 * z});
  RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  RODASOLO_RETURN_IF_ERROR(PressAndLift(bench, z).status());
  RODASOLO_ASSIGN_OR_RETURN(const double in_footprint, PressAndLift(bench, z));

  constexpr int kCarrySteps = 4;
  const double speed = 1.5 * inquiry.options.radius / (kCarrySteps * bench.stride() * bench.dt());
  moves.fill({.sinkage = -0.3 * z, .hub = speed, .rim = speed});
  for (int i = 0; i < kCarrySteps; ++i) RODASOLO_RETURN_IF_ERROR(bench.Step(moves));
  RODASOLO_ASSIGN_OR_RETURN(const double beside, PressAndLift(bench, z));

  // Each is a mean of 16 answers, so four standard errors of their difference are 1.4 times the
  // noise.
  return std::abs(beside - in_footprint) >
         (kMinPlaceEffect + inquiry.margin + 1.4 * inquiry.noise) *
             std::max(beside, inquiry.load / 2);
}

}  // namespace rodasolo::check
