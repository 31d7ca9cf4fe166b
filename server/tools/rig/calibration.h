// Fits a soft soil to a wheel's measurements. Each parameter is drawn toward its given value, so
// that a few points move only what they can speak for.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tools/rig/fitted_soil.h"
#include "tools/rig/measurements.h"

namespace rodasolo {

struct Calibration : FittedSoil {
  std::array<FitError, kReadings> errors;  // By Measure.
};

// With no `names`, it fits the usual parameters.
absl::StatusOr<Calibration> Calibrate(const LoadedRig& rig, std::vector<Measurement> measurements,
                                      std::vector<std::string> names);

}  // namespace rodasolo
