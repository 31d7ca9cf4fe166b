// The most probable soil, given some measurements. It uses the steady wheel, which is what the rig
// settles to.
#pragma once

#include <array>
#include <vector>

#include "tools/rig/least_squares.h"
#include "tools/rig/unknowns.h"

namespace rodasolo {

class SoilFit {
 public:
  SoilFit(const v1::Rig& rig, const SoilUnknowns& unknowns)
      : rig_(rig), wheel_(WheelOf(rig)), unknowns_(unknowns) {}

  Estimate To(const std::vector<Measurement>& measurements) const;

  // By Measure: the error that is expected of a reading, model and measurement together, on the
  // scale of Errors.
  std::array<double, kReadings> UsualErrors(const std::vector<Measurement>& measurements) const;

  BekkerParameters SoilAt(const Eigen::VectorXd& scaled) const {
    return unknowns_.ParametersAt(scaled);
  }

  // Model less measurement, by Measure: over the radius, the load, or both. 0 where there is none.
  std::array<double, kReadings> Errors(const BekkerParameters& soil,
                                       const Measurement& measured) const;

 private:
  const v1::Rig& rig_;
  WheelState wheel_;
  const SoilUnknowns& unknowns_;
};

}  // namespace rodasolo
