// Bounded least squares, in unknowns that are scaled so that each has a unit normal prior about 0.
#pragma once

#include <Eigen/Core>
#include <functional>

namespace rodasolo {

struct LeastSquares {
  std::function<Eigen::VectorXd(const Eigen::VectorXd&)> residuals;  // In standard deviations.
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
};

struct Estimate {
  Eigen::VectorXd unknowns;
  Eigen::VectorXd residuals;
  double cost = 0;            // The sum of the squares of both.
  Eigen::VectorXd spreads;    // Of the unknowns; 1 where the data say nothing.
  Eigen::VectorXd leverages;  // For each residual, the share of it that the fit took up.
};

// Levenberg and Marquardt's method, from `start`.
Estimate Minimize(const LeastSquares& problem, const Eigen::VectorXd& start);

}  // namespace rodasolo
