#include "solver/warm_start.h"

#include <gmock/gmock.h>

#include <array>

#include "solver/islands.h"
#include "solver/newton_solver.h"

namespace rodasolo {
namespace {

using testing::ElementsAre;

TEST(WarmStart, RowsFindTheirImpulsesInAnyOrderAndNewRowsStartFromZero) {
  const std::vector<CachedConstraint> cache = {
      {{ConstraintKind::kNormal, 0}, ConstraintMode::kFree, 3},
      {{ConstraintKind::kNormal, 1}, ConstraintMode::kFree, 5}};
  std::array<ConstraintRow, 3> rows;
  for (int i = 0; i < 3; ++i) rows[i].key = {ConstraintKind::kNormal, 2 - i};
  rows[1].SetHard(1e5, 0, 0, kInfinity);
  WarmStart(cache, rows);
  EXPECT_THAT((std::array{rows[0].impulse, rows[1].impulse, rows[2].impulse}),
              ElementsAre(0, 5, 3));
  EXPECT_EQ(rows[1].impulse_at_target, 5);
  EXPECT_EQ(rows[2].impulse_at_target, 0);
}

TEST(WarmStart, SortingFindsWhatSearchingFinds) {
  std::vector<CachedConstraint> cache;
  std::vector<ConstraintRow> searched(100);
  for (int i = 0; i < 100; ++i) {
    cache.push_back(
        {{ConstraintKind::kNormal, i % 3, 37 * i % 101}, ConstraintMode::kFree, 1.0 + i});
    searched[i].key = {ConstraintKind::kNormal, i % 2, i};
  }
  std::vector<ConstraintRow> sorted = searched;
  std::vector<CachedConstraint> scratch;
  WarmStart(cache, searched);
  WarmStartMany(cache, sorted, scratch);
  EXPECT_GT(std::ranges::count(sorted, ConstraintMode::kFree, &ConstraintRow::mode), 10);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(sorted[i].impulse, searched[i].impulse) << i;
}

// A unit mass rests on a constraint of slope s, under a unit impulse in each step. The first step
// leaves a velocity of 1 / (1 + s). With the previous impulse as its multiplier, that then
// vanishes.
TEST(WarmStart, AHardConstraintUnderASteadyLoadStopsDrifting) {
  constexpr double kSlope = 100;
  Sparsity sparsity;
  sparsity.Reset(kBaseDofs);
  sparsity.AddFillIn();
  Problem problem{.impulse = {0, 0, -1, 0, 0, 0},
                  .tolerance = std::vector<double>(kBaseDofs, 1e-12),
                  .change = std::vector<double>(kBaseDofs)};
  problem.inertia.Reset(sparsity);
  for (int axis = 0; axis < 3; ++axis) {
    problem.inertia.SetBaseColumns(axis, 0, Vec6::Of(Vec3::Unit(axis), Vec3::Zero()));
    problem.inertia.SetBaseColumns(3 + axis, 0, Vec6::Of(Vec3::Zero(), Vec3::Unit(axis)));
  }
  NewtonSolver solver;
  std::vector<CachedConstraint> cache;
  double velocity = 0;
  for (int step = 0; step < 10; ++step) {
    problem.rows.Clear();
    problem.rows.start_velocity = {0, 0, velocity, 0, 0, 0};
    ConstraintRow& row = problem.rows.Add({});
    problem.rows.PushBase(row, 0, Vec6::Of(Vec3::UnitZ(), Vec3::Zero()));
    row.SetHard(kSlope, 0, 0, kInfinity);
    WarmStart(cache, problem.rows.rows);
    ASSERT_TRUE(solver.Solve(problem, 40));
    velocity += problem.change[2];
    cache = {{row.key, row.mode, row.impulse}};
    if (step > 0) continue;
    EXPECT_NEAR(velocity, -1 / (1 + kSlope), 1e-12);
  }
  EXPECT_NEAR(velocity, 0, 1e-9);
}

TEST(Islands, BodiesShareAnIslandOnlyThroughAChainOfContacts) {
  Islands islands(7);
  islands.Group(std::array{0, 1, 2, 4, 5, 6}, {{4, 6}, {0, 6}, {1, 2}});
  std::vector<std::vector<int>> found(islands.size());
  for (int i = 0; i < islands.size(); ++i)
    found[i].assign(islands.Members(i).begin(), islands.Members(i).end());
  EXPECT_THAT(found, testing::UnorderedElementsAre(ElementsAre(0, 4, 6), ElementsAre(1, 2),
                                                   ElementsAre(5)));
}

}  // namespace
}  // namespace rodasolo
