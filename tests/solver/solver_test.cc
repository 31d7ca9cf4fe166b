// The solver and its matrix, against the conditions that define their answers.
#include "solver/newton_solver.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "base/rotation.h"
#include "solver/constraint_law.h"

namespace rodasolo {
namespace {

double Uniform(std::mt19937& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random()) / 0x1p32;
}

TEST(Rotation, CosinesAndSinesAreThoseOfLongerNumbersToTheLastDigit) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 100'000; ++trial) {
    const double angle = trial < 1000
                             ? (trial - 500) * kPi / 4
                             : Uniform(random, -1, 1) * std::pow(10, Uniform(random, -8, 7));
    const Vec2 both = CosineAndSine(angle);
    ASSERT_LE(std::abs(both.x() - std::cos(static_cast<long double>(angle))), 0x1p-52) << angle;
    ASSERT_LE(std::abs(both.y() - std::sin(static_cast<long double>(angle))), 0x1p-52) << angle;
  }
}

TEST(TreeLdlt, ItsProductsAreADenseOnesAndSolvingUndoesThemWhateverFillsIn) {
  constexpr int kSize = kBaseDofs + 12;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Identity(kSize, kSize) * 19;
    const auto couple = [&](int i, int j) { dense(i, j) = dense(j, i) = Uniform(random, -1, 1); };
    Sparsity sparsity;
    sparsity.Reset(kSize);
    for (int i = 0; i < kSize; ++i) {
      for (int j = 0; j < std::min(i, kBaseDofs); ++j) couple(i, j);
      if (i <= kBaseDofs) continue;
      const int j = kBaseDofs + static_cast<int>(random() % (i - kBaseDofs));
      const int k = kBaseDofs + static_cast<int>(random() % (i - kBaseDofs));
      for (const int column : {j, k}) {
        couple(i, column);
        sparsity.Join(std::array{i, column});
      }
    }
    sparsity.AddFillIn();
    TreeLdlt matrix;
    matrix.Reset(sparsity);
    std::vector<double> x(kSize);
    for (int i = 0; i < kSize; ++i) {
      x[i] = Uniform(random, -1, 1);
      matrix.SetBaseColumns(i, 0, Vec6::Load(dense.col(i).data()));
      for (const int j : sparsity.Columns(i)) matrix.entry(i, j) = dense(i, j);
    }
    std::vector<double> product(kSize);
    matrix.Multiply(x, product);
    double form = 0;
    for (int i = 0; i < kSize; ++i) {
      EXPECT_NEAR(product[i], std::inner_product(x.begin(), x.end(), &dense(0, i), 0.0), 1e-13);
      form += x[i] * product[i];
    }
    EXPECT_NEAR(matrix.QuadraticForm(x, 0, kSize), form, 1e-12);
    matrix.Factor();
    matrix.Solve(product);
    for (int i = 0; i < kSize; ++i) EXPECT_NEAR(product[i], x[i], 1e-13);
  }
}

TEST(FrictionLaw, ItsSlopesAreItsDerivativeAndItStaysInItsEllipse) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    std::array<ConstraintRow, 2> rows;
    for (ConstraintRow& row : rows) {
      row.slope = std::pow(10, Uniform(random, 0, 3));
      row.ratio = Uniform(random, 0.2, 1.5);
    }
    const Vec2 velocity(Uniform(random, -0.2, 0.2), Uniform(random, -0.2, 0.2));
    const auto at = [&](const Vec2& u) { return EvaluatePair(rows[0], rows[1], u, 2); };
    const PairLaw law = at(velocity);
    EXPECT_LE(std::hypot(law.impulse.x() / rows[0].ratio, law.impulse.y() / rows[1].ratio),
              2 + 1e-12);
    EXPECT_LE(law.impulse.dot(velocity), 0);
    const Vec2 nudge(1e-7, -2e-7);
    const Vec2 change = (at(velocity - nudge).impulse - at(velocity + nudge).impulse) / 2;
    const Vec2 expected = law.slope.cwiseProduct(nudge) + law.cross * nudge.reverse();
    EXPECT_LT((change - expected).norm(), 1e-4 * expected.norm() + 1e-10);
  }
}

// A point mass that meets a floor at an angle: Coulomb's law gives its impulse in closed form.
TEST(NewtonSolver, AnImpactSticksInsideTheFrictionConeAndSlidesOutsideIt) {
  std::mt19937 random(3);
  Sparsity sparsity;
  sparsity.Reset(kBaseDofs);
  sparsity.AddFillIn();
  NewtonSolver solver;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 velocity(Uniform(random, -1, 1), Uniform(random, -1, 1), Uniform(random, -1, 0.2));
    const double friction = Uniform(random, 0.1, 2);
    Problem problem{.impulse = std::vector<double>(kBaseDofs),
                    .tolerance = std::vector<double>(kBaseDofs, 1e-8),
                    .load_tolerance = 1e-8,
                    .change = std::vector<double>(kBaseDofs)};
    problem.inertia.Reset(sparsity);
    problem.rows.start_velocity = {velocity.x(), velocity.y(), velocity.z(), 0, 0, 0};
    problem.rows.groups.push_back({0, 1, 3});
    for (const int axis : {2, 0, 1}) {
      const Vec6 along = Vec6::Of(Vec3::Unit(axis), Vec3::Zero());
      problem.inertia.SetBaseColumns(axis, 0, along);
      problem.inertia.SetBaseColumns(3 + axis, 0, Vec6::Of(Vec3::Zero(), Vec3::Unit(axis)));
      ConstraintRow& row = problem.rows.Add({});
      problem.rows.PushBase(row, 0, along);
      row.SetHard(1e6, 0, axis == 2 ? 0 : -kInfinity, kInfinity);
      row.group = axis == 2 ? -1 : 0;
      row.ratio = friction;
      row.paired = axis == 0;
    }
    EXPECT_TRUE(solver.Solve(problem, trial % 2 == 0 ? 40 : 1) || trial % 2 == 1);

    const double push = std::max(0.0, -velocity.z());
    const Vec2 drag =
        -velocity.head<2>() * std::min(1.0, friction * push / velocity.head<2>().norm());
    EXPECT_LT((Vec3(problem.change.data()) - Vec3(drag.x(), drag.y(), push)).norm(), 1e-5) << trial;
  }
}

}  // namespace
}  // namespace rodasolo
