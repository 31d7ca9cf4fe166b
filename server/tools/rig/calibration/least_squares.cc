#include "tools/rig/calibration/least_squares.h"

#include <Eigen/Cholesky>
#include <utility>

namespace rodasolo {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMaxFitIterations = 200;
constexpr double kFiniteDifference = 1e-5;

Estimate Evaluate(const LeastSquares& problem, const VectorXd& x) {
  Estimate estimate{x.cwiseMax(problem.lower).cwiseMin(problem.upper)};
  estimate.residuals = problem.residuals(estimate.x);
  estimate.cost = estimate.residuals.squaredNorm() + estimate.x.squaredNorm();
  return estimate;
}

MatrixXd JacobianAt(const LeastSquares& problem, const Estimate& at) {
  MatrixXd jacobian(at.residuals.size(), at.x.size());
  for (Eigen::Index i = 0; i < at.x.size(); ++i) {
    const double step =
        at.x[i] + kFiniteDifference > problem.upper[i] ? -kFiniteDifference : kFiniteDifference;
    VectorXd moved = at.x;
    moved[i] += step;
    jacobian.col(i) = (problem.residuals(moved) - at.residuals) / step;
  }
  return jacobian;
}

// Factors JᵀJ + (1 + λ) I, where the 1 is the prior's and λ is the damping.
Eigen::LDLT<MatrixXd> FactorNormalMatrix(const MatrixXd& jacobian, double damping) {
  MatrixXd normal = jacobian.transpose().lazyProduct(jacobian);
  normal.diagonal().array() += 1 + damping;
  return normal.ldlt();
}

}  // namespace

Estimate Minimize(const LeastSquares& problem, const VectorXd& start) {
  Estimate best = Evaluate(problem, start);
  double damping = 10;
  for (int pass = 0; pass < kMaxFitIterations; ++pass) {
    MatrixXd jacobian = JacobianAt(problem, best);
    VectorXd gradient = jacobian.transpose().lazyProduct(best.residuals) + best.x;
    for (Eigen::Index i = 0; i < gradient.size(); ++i) {
      if (best.x[i] != (gradient[i] > 0 ? problem.lower[i] : problem.upper[i])) continue;
      jacobian.col(i).setZero();
      gradient[i] = 0;
    }
    const double before = best.cost;
    while (damping < 1e10 && best.cost == before) {
      const VectorXd step = FactorNormalMatrix(jacobian, damping).solve(gradient);
      Estimate tried = Evaluate(problem, best.x - step);
      if (tried.cost < best.cost) best = std::move(tried);
      damping *= 4;
    }
    damping /= 16;
    if (before - best.cost <= 1e-7 * before) break;
  }

  const MatrixXd jacobian = JacobianAt(problem, best);
  const MatrixXd covariance =
      FactorNormalMatrix(jacobian, 0).solve(MatrixXd::Identity(start.size(), start.size()));
  best.sigmas = covariance.diagonal().cwiseSqrt();
  best.leverages =
      MatrixXd(jacobian.lazyProduct(covariance)).cwiseProduct(jacobian).rowwise().sum();
  return best;
}

}  // namespace rodasolo
