// Tests of the CPU backend alone.
#include <gtest/gtest.h>

#include "soil/sph/particle_block.h"

namespace rodasolo::sph {

Backend& TestedBackend() {
  static const std::unique_ptr<Backend> backend = MakeCpuBackend(1);
  return *backend;
}

namespace {

TEST(HybridSolver, GivesTheSameBitsOnAnyThreadsAndAnySimdTarget) {
  const auto collapse = [](int threads) {
    ParticleBlock column = SmallColumn();
    column.Run(*MakeCpuBackend(threads), 0.3);
    return column.particles.fields;
  };
  const auto first = collapse(1);
  for (const int threads : {2, 3, 8}) EXPECT_TRUE(collapse(threads) == first) << threads;
  const std::vector<std::string> targets = SimdTargets();
  EXPECT_EQ(targets.back(), "scalar");
  for (const std::string& target : targets) {
    ASSERT_TRUE(UseSimdTarget(target));
    EXPECT_EQ(CurrentSimdTarget(), target);
    EXPECT_TRUE(collapse(1) == first) << target;
  }
  UseSimdTarget(targets.front());
}

}  // namespace
}  // namespace rodasolo::sph
