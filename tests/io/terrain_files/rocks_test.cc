// Scattered rocks, and loose bodies against the surface.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "collision/heightfield/grid.h"
#include "io/scenario/mesh_files.h"
#include "io/terrain_files/build.h"

namespace rodasolo::test {
namespace {

using ::testing::HasSubstr;

double RadiusOfRock(const TerrainBody& rock) {
  const auto* box = std::get_if<BoxGeometry>(&rock.shape);
  return box != nullptr ? box->half_size.norm() : std::get<SphereGeometry>(rock.shape).radius;
}

// The heights above the ground of a lattice on a block's bottom face, with their offsets from its
// centre on the map. It uses no collision code.
std::vector<Vec3> GapsUnder(const TerrainBody& block, const Terrain& terrain) {
  const Vec3& half = std::get<BoxGeometry>(block.shape).half_size;
  std::vector<Vec3> gaps;
  for (int u = -10; u <= 10; ++u) {
    for (int v = -10; v <= 10; ++v) {
      const Vec3 arm = block.motion.orientation * half.cwiseProduct(Vec3(u / 10.0, v / 10.0, -1));
      const Vec3 at = block.motion.position + arm;
      gaps.emplace_back(arm.x(), arm.y(), at.z() - terrain.HeightAt(at.head<2>()).value());
    }
  }
  return gaps;
}

TEST(LooseRocks, TheyLieInBalanceOnTheirBroadestFaceAndTouchNothingElse) {
  const Terrain terrain = Must(Build(
      "generated {seed: 3 size: 16 slope_deg: 8 relief: 0.2 craters: 20 rocks: 600 loose_rocks: "
      "true} bodies {sphere: 1.5 position {x: 5 y: 5 z: 0.7}}",
      nullptr, {-5, 4}));
  const std::span rocks = std::span(terrain.bodies()).subspan(1);
  ASSERT_EQ(rocks.size(), 600);
  for (const TerrainBody& rock : rocks) {
    const Vec3& at = rock.motion.position;
    for (const TerrainBody& other : rocks.first(&rock - rocks.data())) {
      ASSERT_GE((other.motion.position - at).norm(), RadiusOfRock(rock) + RadiusOfRock(other));
    }
    EXPECT_GT(std::min(at.head<2>().norm(), (at.head<2>() - Vec2(-5, 4)).norm()),
              2.5 + RadiusOfRock(rock));
    const auto& box = std::get<BoxGeometry>(rock.shape);  // A ball would roll away.
    EXPECT_GT(DistanceTo(box, rock.motion.orientation.inverse() * (Vec3(5, 5, 0.7) - at)).distance,
              1.5);
    EXPECT_NEAR(*rock.mass, 2700 * 8 * box.half_size.prod(), 1e-9);
    EXPECT_EQ(box.half_size.z(), box.half_size.minCoeff());

    const std::vector<Vec3> gaps = GapsUnder(rock, terrain);
    // To tip about any line through its centre, it would have to lower a point that touches.
    for (int turn = 0; turn < 12; ++turn) {
      const Vec2 side(std::cos(turn * kPi / 6), std::sin(turn * kPi / 6));
      double least = kInfinity;
      for (const Vec3& gap : gaps) {
        if (gap.head<2>().dot(side) >= 0) least = std::min(least, gap.z());
      }
      ASSERT_GT(least, -1e-6) << rock.name;
      ASSERT_LT(least, 0.01 * RadiusOfRock(rock)) << rock.name;
    }
  }
}

TEST(LooseRocks, ACrowdedAreaIsFilledAndTheRestAreCounted) {
  std::string warnings;
  const Terrain terrain =
      Must(Build("rocks {count: 10000 loose: true density: 1000 size {x: 4 y: 2} center {x: 9}} "
                 "bodies {box {x: 1 y: 4 z: 1} position {x: 9 z: 0.5} mass: 1}",
                 &warnings));
  const std::span rocks = std::span(terrain.bodies()).subspan(1);
  EXPECT_THAT(warnings, HasSubstr(absl::StrCat("terrain.rocks: ", 10000 - rocks.size(), " ")));
  double covered = 0;
  int balls = 0;
  for (const TerrainBody& rock : rocks) {
    const Vec3& at = rock.motion.position;
    covered += kPi * Square(RadiusOfRock(rock));
    EXPECT_TRUE(std::abs(at.x() - 9) > 0.5 && std::abs(at.x() - 9) <= 2 && std::abs(at.y()) <= 1);
    if (!std::holds_alternative<SphereGeometry>(rock.shape)) continue;
    ++balls;
    EXPECT_NEAR(at.z(), RadiusOfRock(rock), 1e-9);
    EXPECT_NEAR(*rock.mass, 1000 * 4 * kPi / 3 * std::pow(at.z(), 3), 1e-9);
  }
  EXPECT_GT(balls, 0);
  EXPECT_GT(covered, 0.35 * 6);
}

TEST(ScatteredRocks, TheyFollowAGridsCornerAndOffsetAndAvoidItsHoles) {
  std::string grid =
      "heightfield {columns: 11 cell {x: 2 y: 2} corner {x: 100 y: -50} offset: -2000 nodata: -9 "
      "fill_holes: 0";
  for (int i = 0; i < 121; ++i)
    absl::StrAppend(&grid, " heights: ", i % 11 < 5 ? -9 : i % 11 * 0.2);
  for (const std::string loose : {"false", "true"}) {
    const std::string text = absl::StrCat(grid, "} rocks {count: 200 loose: ", loose);
    const Terrain terrain = Must(Build(text + "}", nullptr, {115, -40}));
    ASSERT_EQ(terrain.bodies().size(), 200);
    Eigen::AlignedBox3d spread;
    for (const TerrainBody& rock : terrain.bodies()) {
      const Vec3& at = rock.motion.position;
      spread.extend(at);
      EXPECT_EQ(rock.mass.has_value(), loose == "true");
      EXPECT_NEAR(at.z(), -2000 + 0.1 * (at.x() - 100), RadiusOfRock(rock));
      EXPECT_GT((at.head<2>() - Vec2(115, -40)).norm(), 2.5 + RadiusOfRock(rock));
    }
    EXPECT_NEAR(spread.min().x(), 110.25, 0.25);
    EXPECT_NEAR(spread.sizes().y(), 19.5, 0.5);
    const auto first = [&](const char* seed) {
      return Must(Build(text + seed, nullptr, {115, -40})).bodies()[0].motion.position;
    };
    EXPECT_EQ(first("}"), terrain.bodies()[0].motion.position);
    EXPECT_NE(first(" seed: 1}"), terrain.bodies()[0].motion.position);
  }
  EXPECT_THAT(Build(grid + "} rocks {center {}}"), FailsAtField("terrain.rocks.center"));
}

TEST(ScatteredRocks, TheyAreNumberedAfterTheGeneratedOnesAndChangeNoneOfThem) {
  const std::string generated = "generated {seed: 5 size: 20 rocks: 30}";
  const Terrain both = Must(Build(generated + " rocks {count: 5 loose: true}"));
  EXPECT_EQ(both.bodies()[29].motion.position, Must(Build(generated)).bodies()[29].motion.position);
  EXPECT_EQ(both.NameOf(35), "rocks[34]");
}

TEST(LooseBodies, OneThatIsPartlySunkIsLiftedToTouch) {
  const double cosine = std::cos(Radians(20));
  const std::string obj = WriteTempFile("loose.obj", BoxObj({1, 1, 2})).string();
  struct Case {
    std::string keys;
    double height;
    bool warns;
  };
  for (const auto& [keys, height, warns] :
       std::vector<Case>{{"sphere: 0.5", 0.5 / cosine, true},
                         {"sphere: 0.5 position {z: 0.53}", 0.5 / cosine, false},
                         {"sphere: 0.5 position {z: 0.7}", 0.7, false},
                         {"cylinder {radius: 0.5 length: 2} position {z: 1}",
                          1 + 0.5 * std::tan(Radians(20)), true},
                         {"mesh: '" + obj + "' position {z: -0.5}", std::tan(Radians(20)), true}}) {
    std::string warnings;
    const Terrain terrain =
        Must(Build("plane {slope_deg: 20} bodies {mass: 1 " + keys + "}", &warnings));
    EXPECT_NEAR(terrain.bodies()[0].motion.position.z(), height, 1e-8) << keys;
    EXPECT_EQ(warnings.starts_with("terrain.bodies[0]"), warns) << keys;
  }
}

TEST(LooseBodies, OneThatIsBuriedIsRefusedWithTheHeightThatWouldDo) {
  const auto buried = Build(
      "heightfield {heights: [7, 7, 7, 7] columns: 2 cell {x: 9 y: 9}} bodies {sphere: 1} "
      "bodies {box {x: 1 y: 1 z: 0.5} mass: 1}");
  EXPECT_THAT(buried, FailsAtField("terrain.bodies[1].position"));
  EXPECT_THAT(buried, FailsWith(" 7.25"));
  EXPECT_THAT(Build("bodies {sphere: 1 mass: 1 sensor: true}"),
              FailsAtField("terrain.bodies[0].mass"));
}

}  // namespace
}  // namespace rodasolo::test
