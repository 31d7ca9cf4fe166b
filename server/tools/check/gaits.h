// The probe that most checks share: four wheels are lowered, stand, and then each moves in its way.
#pragma once

#include "tools/check/bench.h"

namespace rodasolo::check {

// By wheel.
enum Gait : uint8_t { kDriving, kSkidding, kDrifting, kRolling };

// Completes "a wheel that ...".
const char* GaitInWords(int gait);

// m/s of the faster of hub and rim.
double GaitSpeed(const Options& options);

// Takes every wheel from just above the ground to `sinkage`, and holds it there.
absl::Status LowerWheels(Bench& bench, double sinkage);

enum class Phase : uint8_t { kPressed, kStanding, kMoving };

struct GaitRun {
  Trace trace;
  size_t first_moving = 0;  // Index into the trace.

  // The indices over which means are taken, once each phase has settled.
  std::pair<size_t, size_t> Settled(Phase phase) const;

  // The mean of what `value` makes of a wheel's readings.
  Vec3 Mean(int wheel, Phase phase, const std::function<Vec3(const Reading&)>& value) const;
  Vec3 Force(int wheel, Phase phase = Phase::kMoving) const;  // N, in the contact's axes.
  Vec3 Torque(int wheel) const;                               // N·m, likewise.

  // Of the normal force: the range of the rolling wheel's other forces, as it crosses a grid.
  double DirectionRange() const;
};

// `way` is 1, or -1 for the same backward and to the right. `slip` is the size of each gait's.
absl::StatusOr<GaitRun> RunGaits(Bench& bench, const Options& options, double sinkage,
                                 const Scene& scene = {}, double way = 1, double slip = 0.5);

}  // namespace rodasolo::check
