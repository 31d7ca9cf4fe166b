#include <gtest/gtest.h>

#include <cmath>

#include "collision/solids.h"

namespace rodasolo::test {
namespace {

TEST(ConvexHull, OfAFinelyMeshedRoundedBoxHasSixFacesAndItsMass) {
  const Vec3 half(0.3, 0.2, 0.1);
  const Vec3 center(1, -0.5, 0.25);
  const Mat3 axes = Rotation(0.3, 0.5, 0.7).toRotationMatrix();
  std::vector<Vec3> points;
  for (int x = -5; x <= 5; ++x) {
    for (int y = -5; y <= 5; ++y) {
      for (int z = -5; z <= 5; ++z) {
        const Vec3 exact = center + axes * Vec3(x, y, z).cwiseProduct(half) / 5;
        points.emplace_back((exact * 1e7).array().round() / 1e7);
      }
    }
  }
  const PlacedHull hull = ConvexHullOf(points).value();
  EXPECT_EQ(hull.geometry.planes().size(), 6);
  EXPECT_VECTOR_NEAR(hull.centroid, center, 1e-6);
  const MassProperties mass = MassPropertiesOf(hull.geometry);
  const Mat3 inertia = (Vec3(0.05, 0.1, 0.13) / 3).asDiagonal();
  EXPECT_NEAR(mass.volume, 0.048, 1e-6);
  EXPECT_LT((mass.inertia - axes * inertia * axes.transpose()).norm(), 1e-6);
  EXPECT_LT((MassPropertiesOf(BoxGeometry{half}).inertia - inertia).norm(), 1e-15);
  EXPECT_NEAR(MassPropertiesOf(BoxGeometry{half}).volume, 0.048, 1e-15);
}

TEST(ConvexHull, OfAPyramidHasItsCentroidAQuarterOfTheWayUp) {
  const PlacedHull hull =
      ConvexHullOf(std::vector<Vec3>{{1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}, {0, 0, 3}})
          .value();
  EXPECT_VECTOR_NEAR(hull.centroid, Vec3(0, 0, 0.75), 1e-12);
  const MassProperties mass = MassPropertiesOf(hull.geometry);
  EXPECT_NEAR(mass.volume, 4, 1e-12);
  EXPECT_NEAR(mass.inertia(0, 0), 4.0 / 20 + 3 * 9.0 / 80, 1e-12);
  EXPECT_NEAR(mass.inertia(2, 2), 4.0 / 10, 1e-12);
}

TEST(ConvexHull, OfManyPointsIsSimplifiedAndStaysCloseToThem) {
  SolidRandom random;
  std::vector<Vec3> points(20000);
  for (Vec3& point : points) point = random.Direction();
  const PlacedHull hull = ConvexHullOf(points).value();
  const IndexedMesh& mesh = hull.geometry.mesh();
  EXPECT_EQ(mesh.vertices.size(), kMaxHullVertices);
  EXPECT_EQ(mesh.triangles.size(), 2 * kMaxHullVertices - 4);
  EXPECT_LT(DistanceTo(hull.geometry, Vec3::Zero()).distance, -0.975);
  EXPECT_EQ(ConvexHullOf(points)->geometry.mesh().vertices, mesh.vertices);
  const MassProperties ball = MassPropertiesOf(SphereGeometry{1});
  EXPECT_NEAR(ball.volume, 4 * kPi / 3, 1e-12);
  EXPECT_LT((ball.inertia - 0.4 * Mat3::Identity()).norm(), 1e-15);
  EXPECT_NEAR(MassPropertiesOf(hull.geometry).volume / ball.volume, 1, 0.03);
}

TEST(ConvexHull, OfAPrismAtTheLimitKeepsEveryVertexAndHasNearlyACylindersMass) {
  const Geometry prism = Prism(kMaxHullVertices / 2, 0.3, 0.5);
  EXPECT_EQ(std::get<HullGeometry>(prism).mesh().vertices.size(), kMaxHullVertices);
  EXPECT_EQ(std::get<HullGeometry>(prism).planes().size(), kMaxHullVertices / 2 + 2);
  const MassProperties cylinder = MassPropertiesOf(CylinderGeometry{0.3, 0.5});
  EXPECT_NEAR(cylinder.volume, kPi * 0.09, 1e-15);
  EXPECT_VECTOR_NEAR(cylinder.inertia.diagonal(), Vec3(1.27 / 12, 1.27 / 12, 0.045), 1e-15);
  EXPECT_NEAR(MassPropertiesOf(prism).volume / cylinder.volume, 1, 1e-3);
  EXPECT_LT((MassPropertiesOf(prism).inertia - cylinder.inertia).norm(), 1e-4);
}

// A mesh file's floats leave each flat face slightly uneven.
TEST(ConvexHull, OfARoundedConeOrCylinderStandsOnItsBase) {
  SolidRandom random;
  const Terrain floor({}, {BoxAt({0, 0, -0.5}, {2000, 2000, 1})});
  const Terrain plane(GroundPlane{});
  const ConvexSolid slab(HullOfBox({1, 1, 0.5}));
  for (int round = 0; round < Rounds(); ++round) {
    const int sides = std::array{5, 24, 100, 3000}[round % 4];
    const double height = std::exp(random.Between(-6, 0));
    const Mat3 axes = random.Axes();
    std::vector<Vec3> points;
    for (int i = 0; i < sides; ++i) {
      const Vec3 spoke = Rotation(2 * kPi * i / sides) * Vec3(0.3, 0, 0);
      const Vec3 top = Vec3(0, 0, height) + (round % 3) / 2.0 * spoke;
      for (const Vec3& point : {spoke, Vec3(spoke / 2), top, Vec3((spoke + top) / 2)}) {
        points.emplace_back(((axes * point) * 0x1p24).array().round() / 0x1p24);
      }
    }
    const absl::StatusOr<PlacedHull> hull = ConvexHullOf(points);
    ASSERT_TRUE(hull.ok()) << round << hull.status();
    EXPECT_LE(hull->geometry.mesh().vertices.size(), kMaxHullVertices);
    const ConvexSolid solid(hull->geometry);
    const PosedSolid posed{&solid, axes.transpose() * hull->centroid, axes.transpose()};
    for (GroundList contacts :
         {Probe(floor, posed), Probe(plane, posed), Probe(posed, {&slab, {0, 0, -0.5}})}) {
      SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
      EXPECT_NEAR(MinGap(contacts), 0, 1e-5);
      std::erase_if(contacts, [](const Ground& at) { return at.gap > 1e-5; });
      EXPECT_GT(SupportMargin(contacts, posed.center), 0.1);
    }
  }
}

TEST(ConvexHull, RefusesPointsThatEncloseNoVolumeAndPrintsNothing) {
  std::vector<Vec3> tilted = CornersOfBox({1, 1, 1e-9});
  for (Vec3& point : tilted) point = Rotation(1, 2, 3) * point;
  testing::internal::CaptureStderr();
  for (const std::vector<Vec3>& points :
       {std::vector<Vec3>(), std::vector<Vec3>(3, Vec3::Ones()), CornersOfBox({0, 0, 0}),
        CornersOfBox({1, 0, 0}), CornersOfBox({0, 1, 1}), CornersOfBox({1, 1, 1e-5}), tilted,
        CornersOfBox({1e-6, 1e-6, 1e-6}), CornersOfBox({1, 1, NAN}),
        CornersOfBox({1, kInfinity, 1}), CornersOfBox({1e300, 1e300, 1e300})}) {
    EXPECT_EQ(ConvexHullOf(points).status().code(), absl::StatusCode::kInvalidArgument);
  }
  EXPECT_TRUE(ConvexHullOf(CornersOfBox({1, 1, 5e-4})).ok());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace rodasolo::test
