// Fits a soft soil to a whole rover's slip against slope.
//
// A run of the rover is too slow to sit inside a least-squares fit, so the fit uses its steady
// wheels, each under the mean load. A few runs of the real rover then correct that stand-in for
// what it leaves out, such as load transfer and ruts. Every reported error is the real rover's.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "io/scenario/scenario.h"
#include "tools/rig/calibration.h"

namespace rodasolo {

struct RoverCalibration : FittedSoil {
  FitError slip;
};

// `speed` (m/s) is as a SlopeTrial's. With no `names`, it fits the usual parameters.
absl::StatusOr<RoverCalibration> CalibrateRover(const LoadedScenario& scenario,
                                                const std::vector<SlopeMeasurement>& measurements,
                                                std::vector<std::string> names, double speed,
                                                const std::stop_token& stop = {});

}  // namespace rodasolo
