// Fits a soft soil to measurements. A prior pulls each parameter toward its given value, so that
// sparse data move only the parameters that they constrain.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "io/scenario/scenario.h"
#include "tools/rig/calibration/variables.h"

namespace rodasolo {

struct FittedParameter {
  std::string name;
  double given = 0;
  double value = 0;
  double low = 0;  // One standard deviation each way.
  double high = 0;
  bool constrained = false;  // The data have at least halved its prior standard deviation.
};

// Root mean squares over the rows: of forces over the load, of torque over load × radius, of
// sinkage in metres, and of slip.
struct FitError {
  int rows = 0;
  double before = 0;
  double fitted = 0;
  // Two-fold cross-validation over alternate slips or slopes. It needs at least two of them.
  std::optional<double> held_out;
};

struct FittedSoil {
  std::vector<FittedParameter> parameters;
  std::vector<std::string> warnings;
  std::string transfer;  // How far beyond its data the fit can be trusted.

  // Takes the parameters from a fit, and warns of those that moved implausibly far.
  void Record(const FitVariables& variables, const Estimate& estimate);
  void WriteTo(v1::BekkerSoil& soil) const;
};

struct WheelCalibration : FittedSoil {
  std::array<FitError, kReadings> errors;  // By Measure.
};

struct RoverCalibration : FittedSoil {
  FitError slip;
};

// With no `names`, both fit the default parameters. `speed` (m/s) is as in SlopeTest.
absl::StatusOr<WheelCalibration> CalibrateWheel(const LoadedRig& rig,
                                                std::vector<Measurement> measurements,
                                                std::vector<std::string> names);
absl::StatusOr<RoverCalibration> CalibrateRover(const LoadedScenario& scenario,
                                                std::vector<SlopeMeasurement> rows,
                                                std::vector<std::string> names, double speed,
                                                const std::stop_token& stop = {});

// Whether a wheel digs in at this slip, and so has no steady state to fit.
bool IsStalled(double slip);

// Fails if the soil counts as rigid ground under this load (N), where no soft parameter acts.
absl::Status CheckSoft(const BekkerParameters& soil, WheelState wheel, double load, double gravity);

absl::Status CheckFittable(const v1::Soil& soil, const WheelState& wheel);

}  // namespace rodasolo
