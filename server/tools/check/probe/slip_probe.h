// The probe that most checks share: four wheels are lowered, stand, and then slip differently.
#pragma once

#include "tools/check/probe/prober.h"

namespace rodasolo::check {

enum SlipCase : uint8_t { kDriving, kSkidding, kDrifting, kRolling };

// Completes "a wheel that ...".
const char* DescribeSlip(int slip_case);

// m/s of the faster of hub and rim.
double ProbeSpeed(const Options& options);

// Takes every wheel from just above the ground to `sinkage`, and holds it there.
absl::Status LowerWheels(Prober& prober, double sinkage);

enum class Phase : uint8_t { kPressed, kStanding, kMoving };

struct SlipRun {
  Trace trace;
  size_t first_moving = 0;  // Index into the trace.

  // The indices over which means are taken, once each phase has settled.
  std::pair<size_t, size_t> Settled(Phase phase) const;

  Vec3 Mean(int wheel, Phase phase, const std::function<Vec3(const WheelResult&)>& value) const;
  Vec3 Force(int wheel, Phase phase = Phase::kMoving) const;  // N, in the contact's axes.
  Vec3 Torque(int wheel) const;                               // N·m, likewise.

  // The range of the rolling wheel's tangential forces over its whole force, as it crosses a grid.
  double DirectionRange() const;
};

// `sign` is 1, or -1 for backward and to the right. `slip` is the magnitude of each wheel's slip.
absl::StatusOr<SlipRun> RunSlipProbe(Prober& prober, double sinkage, const ProbeScene& scene = {},
                                     double sign = 1, double slip = 0.5);

}  // namespace rodasolo::check
