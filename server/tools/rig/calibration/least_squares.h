// Bounded least squares with a unit normal prior on each variable:
//   minimise |r(x)|² + |x|²  subject to  lower <= x <= upper.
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
  Eigen::VectorXd x;
  Eigen::VectorXd residuals;
  double cost = 0;            // |r|² + |x|².
  Eigen::VectorXd sigmas;     // Posterior standard deviations of x; 1 if unconstrained.
  Eigen::VectorXd leverages;  // The diagonal of the hat matrix, J (JᵀJ + I)⁻¹ Jᵀ.
};

// Levenberg-Marquardt. With J = dr/dx and a damping λ, each step δ solves
//   (JᵀJ + (1 + λ) I) δ = -(Jᵀr + x),
// except that a variable on an active bound is held there.
Estimate Minimize(const LeastSquares& problem, const Eigen::VectorXd& start);

}  // namespace rodasolo
