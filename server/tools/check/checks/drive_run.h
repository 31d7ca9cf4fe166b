// One short simulated drive on the soil under test, and the steady state that it reaches.
#pragma once

#include <array>

#include "tools/check/context.h"

namespace rodasolo::check {

struct DriveSettings {
  double rate = kRate;  // Steps per second.
  int substeps = 1;
  bool explicit_coupling = false;
};

// Weighted means over a part of the drive.
struct SteadyState {
  std::array<double, 2> sinkage = {};  // m; of the front wheels, and of the rear.
  double torque = 0;                   // N·m; of a motor.
  double distance = 0;                 // m; over the whole of the measured part.
};

struct DriveResult {
  // False if the rover was thrown, sank most of a radius, or was not supported by the soil.
  bool stable = false;
  SteadyState steady;
  SteadyState drift;        // The size of each value's change within the measured part.
  double rim_distance = 0;  // m that a rim turned through in the measured part.
  double queries_per_step = 0;
};

// s of simulated time.
double DriveDuration(const Options& options);

// An error is the soil's own, and completes "It ...".
absl::StatusOr<DriveResult> RunDrive(CheckContext& context, const DriveSettings& settings);

}  // namespace rodasolo::check
