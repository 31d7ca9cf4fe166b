// What any calibration finds, whether it fits a wheel's measurements or a rover's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/rig/unknowns.h"

namespace rodasolo {

struct FittedParameter {
  std::string name;
  double given = 0;
  double value = 0;
  double low = 0;  // One standard deviation each way.
  double high = 0;
  bool pinned = false;  // The data have at least halved its spread.
};

// Root mean squares over the rows: of forces over the load, of torque over load × radius, of
// sinkage in metres, and of slip.
struct FitError {
  int rows = 0;
  double before = 0;
  double fitted = 0;
  // Of each row, under a fit to the alternate slips or slopes that leave it out. It takes two.
  std::optional<double> held_out;
};

struct FittedSoil {
  std::vector<FittedParameter> parameters;
  std::vector<std::string> warnings;
  std::string transfer;  // How far beyond its data the fit can be trusted.

  // Takes the parameters from a fit, and warns of those that moved implausibly far.
  void Record(const SoilUnknowns& unknowns, const Estimate& estimate);
  // Sets the fitted values.
  void WriteTo(v1::BekkerSoil& soil) const;
};

// Whether a wheel digs in at this slip, and so has no steady state to fit.
bool IsStalled(double slip);

// Fails if the soil counts as rigid ground under this load (N), where no soft parameter acts.
absl::Status CheckSoft(const BekkerParameters& soil, WheelState wheel, double load, double gravity);

// Fails unless the soil is a single bekker soil that can carry the wheel.
absl::Status CheckFittable(const v1::Soil& soil, const WheelState& wheel);

}  // namespace rodasolo
