// Loose bodies come to rest on uneven ground.

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

TEST(LooseBodies, BlocksOnRoughGroundAllFallAsleep) {
  for (int seed = 1; seed <= 3; ++seed) {
    std::string bodies;
    std::mt19937 random(seed);
    const auto unit = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
    for (int i = 0; i < 25; ++i) {
      const std::array r = {unit(), unit(), unit(), unit()};
      absl::StrAppend(
          &bodies, absl::Substitute("{box: [$0, 0.3, 0.15], position: [$1, $2, 0.3], "
                                    "rotation_deg: [0, 0, $3], mass: 5, friction: $4}, ",
                                    0.4 + 0.1 * r[0], i % 5 - 2 + 0.1 * r[1], i / 5 - 2, 90 * r[2],
                                    0.4 + 0.3 * r[3]));
    }
    std::string heights;
    for (int i = 0; i < 101 * 101; ++i) absl::StrAppend(&heights, 0.015 * unit(), ",");
    TestRun run(absl::Substitute(
        "{soil: {rigid: {}}, terrain: {heightfield: {heights: [$0], columns: 101, "
        "cell: [0.1, 0.1]}, bodies: [$1]}, rovers: [{start: {y: 4}, commands: [{brake: 1}]}]}",
        heights, bodies));
    run.Run(4);
    for (int i = 0; i < 25; ++i) {
      EXPECT_TRUE(run.state().bodies(i).asleep()) << "seed " << seed << ", body " << i;
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
