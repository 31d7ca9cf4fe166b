// The solver of large islands and its matrix, against a dense factorisation and the NewtonSolver.
#include <gtest/gtest.h>

#include <Eigen/Core>
#include <array>
#include <cmath>
#include <random>

#include "solver/interior_point/block_cholesky.h"
#include "solver/interior_point/interior_point_solver.h"
#include "solver/newton_solver.h"

namespace rodasolo {
namespace {

double Signed(std::mt19937& random) { return static_cast<double>(random()) / 0x1p31 - 1; }

TEST(BlockCholesky, SolvingUndoesADenseProductWhateverFillsIn) {
  constexpr int kNodes = 14;
  std::mt19937 random(5);
  BlockCholesky matrix;
  for (int trial = 0; trial < 50; ++trial) {
    matrix.Clear();
    std::vector<std::array<int, 2>> edges;
    for (int node = 0; node < kNodes; ++node) {
      matrix.AddNode(random() % 2 == 0 ? BlockCholesky::kWide : BlockCholesky::kNarrow);
      edges.push_back({node, node});
      for (int i = 0; i < 2 && node > 0; ++i)
        edges.push_back({node, static_cast<int>(random() % node)});
    }
    for (const auto& edge : edges) matrix.Join(edge);
    matrix.Analyze();
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(matrix.size(), matrix.size());
    for (auto [row, column] : edges) {
      if (matrix.rank(row) < matrix.rank(column)) std::swap(row, column);
      for (int j = 0; j < matrix.width(column); ++j) {
        for (int i = row == column ? j : 0; i < matrix.width(row); ++i) {
          const int r = matrix.first_index(row) + i;
          const int c = matrix.first_index(column) + j;
          const size_t at =
              matrix.Find(row, column) + static_cast<size_t>(j) * matrix.stride(column) + i;
          matrix.values()[at] = dense(r, c) = dense(c, r) = r == c ? 40 : Signed(random);
        }
      }
    }
    std::vector<double> x(matrix.size());
    for (double& value : x) value = Signed(random);
    std::vector<double> product(x.size());
    for (int r = 0; r < matrix.size(); ++r) {
      for (int c = 0; c < matrix.size(); ++c) product[r] += dense(r, c) * x[c];
    }
    matrix.Factor();
    matrix.Solve(product);
    for (size_t i = 0; i < x.size(); ++i) ASSERT_NEAR(product[i], x[i], 1e-13);
  }
}

TEST(BlockCholesky, AStarFillsNothingInEvenIfItsHubComesFirst) {
  BlockCholesky matrix;
  const int hub = matrix.AddNode(BlockCholesky::kWide);
  for (int i = 0; i < 100; ++i) matrix.Join(std::array{hub, matrix.AddNode(BlockCholesky::kWide)});
  matrix.Analyze();
  EXPECT_EQ(matrix.values().size(), 36 * (101 + 100));
}

// Bodies of unit mass with random velocities, and no constraints yet.
class FreeBodies {
 public:
  FreeBodies(int count, int joints, std::mt19937& random) {
    const int each = kBaseDofs + joints;
    const int dofs = count * each;
    sparsity_.Reset(dofs);
    std::vector<int> all(dofs);
    for (int dof = 0; dof < dofs; ++dof) all[dof] = dof;
    sparsity_.Join(all);
    sparsity_.AddFillIn();
    problem.inertia.Reset(sparsity_);
    for (int dof = 0; dof < dofs; ++dof) {
      if (dof < kBaseDofs) {
        std::array<double, kBaseDofs> unit = {};
        unit[dof] = 1;
        problem.inertia.SetBaseColumns(dof, 0, Vec6::Load(unit.data()));
      } else {
        problem.inertia.entry(dof, dof) = 1;
      }
      problem.rows.start_velocity.push_back(Signed(random));
      if (dof % each == 0) problem.bodies.push_back({dof, each, 1});
    }
    problem.impulse.resize(dofs);
    problem.change.resize(dofs);
    problem.tolerance.assign(dofs, 1e-8);
    problem.load_tolerance = 1e-8;
    problem.speed_scale = 0.1;
    problem.gap_tolerance = 1e-11;
  }

  Problem problem;

 private:
  Sparsity sparsity_;
};

TEST(InteriorPointSolver, ItAgreesWithNewtonsMethodOnHardSoftBoundedAndConstantRows) {
  std::mt19937 random(6);
  InteriorPointSolver solver;
  for (int trial = 0; trial < 40; ++trial) {
    FreeBodies bodies(5, 3, random);
    Problem& problem = bodies.problem;
    for (int i = 0; i < 30; ++i) {
      ConstraintRow& row = problem.rows.Add({});
      for (const int body : {i % 2, 2 + static_cast<int>(random() % 3)}) {
        const Vec3 force(Signed(random), Signed(random), Signed(random));
        const int offset = problem.bodies[body].offset;
        problem.rows.PushBase(row, offset, Vec6::Of(force, Signed(random) * force.reverse()));
        problem.rows.Push(row, offset + kBaseDofs + static_cast<int>(random() % 3), Signed(random));
      }
      row.slope = std::array{1e5, 3.0, 1e5, 0.0, 1e5}[i % 5];
      row.impulse_at_target = Signed(random);
      row.lower = std::array{0.0, -0.2, -kInfinity}[i % 3];
      row.upper = i % 4 == 0 ? 0.3 : kInfinity;
    }
    Problem reference = problem;
    ASSERT_TRUE(NewtonSolver().Solve(reference, 100));
    ASSERT_TRUE(solver.Solve(problem, 100, [](int /*pass*/) {}));
    for (size_t dof = 0; dof < problem.change.size(); ++dof)
      ASSERT_NEAR(problem.change[dof], reference.change[dof], 1e-5) << trial;
  }
}

// Point masses that meet a floor at an angle. The odd ones have friction along one axis only.
TEST(InteriorPointSolver, ImpactsStickInsideTheFrictionConeAndSlideOutsideIt) {
  constexpr int kCount = 20;
  std::mt19937 random(7);
  FreeBodies bodies(kCount, 0, random);
  Problem& problem = bodies.problem;
  const auto friction_of = [](int body) { return 0.1 * (body + 1); };
  for (int body = 0; body < kCount; ++body) {
    const int begin = problem.rows.size();
    for (const int axis : {2, 0, 1}) {
      if (axis == 1 && body % 2 == 1) continue;
      ConstraintRow& row = problem.rows.Add({});
      problem.rows.PushBase(row, kBaseDofs * body, Vec6::Of(Vec3::Unit(axis), Vec3::Zero()));
      row.SetHard(1e6, 0, axis == 2 ? 0 : -kInfinity, kInfinity);
      row.group = axis == 2 ? -1 : body;
      row.ratio = friction_of(body);
      row.paired = axis == 0 && body % 2 == 0;
    }
    problem.rows.groups.push_back({begin, begin + 1, problem.rows.size()});
  }
  // A load follows its normal impulse to a thousandth.
  ASSERT_TRUE(InteriorPointSolver().Solve(problem, 100, [](int /*pass*/) {}));
  for (int body = 0; body < kCount; ++body) {
    const int offset = problem.bodies[body].offset;
    const Vec3 velocity(&problem.rows.start_velocity[offset]);
    const double push = std::max(0.0, -velocity.z());
    const Vec2 slip(velocity.x(), body % 2 == 0 ? velocity.y() : 0);
    const Vec2 drag = -slip * std::min(1.0, friction_of(body) * push / slip.norm());
    EXPECT_LT((Vec3(&problem.change[offset]) - Vec3(drag.x(), drag.y(), push)).norm(),
              1e-3 * friction_of(body) * push + 1e-5)
        << body;
  }
}

}  // namespace
}  // namespace rodasolo
