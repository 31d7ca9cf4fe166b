// The parameters that a calibration may move, and how far each is expected to.
#pragma once

#include <string>
#include <vector>

#include "soil/bekker/parameters.h"
#include "tools/rig/least_squares.h"
#include "tools/rig/measurements.h"

namespace rodasolo {

// A parameter, on a scale where 0 is its likeliest value and 1 is a plausible change from that.
struct Unknown {
  std::string name;
  double given = 0;
  double likeliest = 0;
  double spread = 0;
  bool logarithmic = false;  // The value plus `offset` changes by a factor.
  double offset = 0;
  double least = 0;  // Of the value.
  double most = 0;

  double ValueAt(double scaled) const;
  double Scaled(double value) const;
};

// A soil, some of whose parameters are to be fitted.
class SoilUnknowns {
 public:
  // The soil must be valid. `wheel` is the one that it is fitted under.
  static absl::StatusOr<SoilUnknowns> Named(const std::vector<std::string>& names,
                                            const v1::BekkerSoil& soil, const WheelState& wheel);

  const std::vector<Unknown>& list() const { return list_; }

  // With the unknowns' bounds, and no residuals yet.
  LeastSquares Problem() const;
  v1::BekkerSoil SoilAt(const Eigen::VectorXd& scaled) const;
  BekkerParameters ParametersAt(const Eigen::VectorXd& scaled) const;

 private:
  v1::BekkerSoil soil_;
  std::vector<Unknown> list_;
};

// Writes one parameter, and keeps the soil on the model that it had.
void SetSoilParameter(const std::string& name, double value, v1::BekkerSoil& soil);

// The usual choice, less those that have no effect on these measurements.
std::vector<std::string> UsualUnknowns(const std::vector<Measurement>& measurements,
                                       const v1::BekkerSoil& soil, const WheelState& wheel);

// The same for a rover's slip against slope, which says nothing of sinkage.
std::vector<std::string> UsualRoverUnknowns(const v1::BekkerSoil& soil, const WheelState& wheel);

}  // namespace rodasolo
