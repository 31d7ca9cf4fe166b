// The parameters that a calibration may vary, and their priors.
#pragma once

#include <string>
#include <vector>

#include "soil/bekker/parameters.h"
#include "tools/rig/calibration/least_squares.h"
#include "tools/rig/measurements/measurements.h"

namespace rodasolo {

// A parameter, as a function of a scaled variable x with a unit normal prior:
//   value = prior_mean + d,  or if logarithmic,  (prior_mean + offset) exp(d) - offset,
// where d = sigma T sinh(x / T). Beyond T sigmas, a change costs only its logarithm, so that data
// can overrule a preset.
struct FitVariable {
  std::string name;
  double given = 0;
  double prior_mean = 0;
  double sigma = 0;
  bool logarithmic = false;
  double offset = 0;
  double lower = 0;  // Bounds of the value.
  double upper = 0;

  double ValueAt(double scaled) const;
  double Scaled(double value) const;
};

class FitVariables {
 public:
  // The soil must be valid. `wheel` is the one that it is fitted under.
  static absl::StatusOr<FitVariables> Create(const std::vector<std::string>& names,
                                             const v1::BekkerSoil& soil, const WheelState& wheel);

  const std::vector<FitVariable>& list() const { return list_; }

  // Has the bounds, but no residuals yet.
  LeastSquares Problem() const;
  v1::BekkerSoil SoilAt(const Eigen::VectorXd& scaled) const;
  BekkerParameters ParametersAt(const Eigen::VectorXd& scaled) const;

 private:
  v1::BekkerSoil soil_;
  std::vector<FitVariable> list_;
};

// Sets one parameter without switching the soil between the default and textbook models.
void SetSoilParameter(const std::string& name, double value, v1::BekkerSoil& soil);

// The default parameters to fit, without those that have no effect on these measurements.
std::vector<std::string> DefaultWheelVariables(const std::vector<Measurement>& measurements,
                                               const v1::BekkerSoil& soil, const WheelState& wheel);

// The same for a rover's slip against slope, which says nothing of sinkage.
std::vector<std::string> DefaultRoverVariables(const v1::BekkerSoil& soil, const WheelState& wheel);

}  // namespace rodasolo
