#include "boundary/geometry.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace rodasolo {
namespace {

// The points with |x| + |y| + |z| <= size.
IndexedMesh Octahedron(double size) {
  IndexedMesh mesh;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double end : {size, -size}) mesh.vertices.emplace_back(end * Vec3::Unit(axis));
  }
  mesh.triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4},
                    {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
  return mesh;
}

struct KnownShape {
  Geometry geometry;
  double radius;
  double (*gauge)(const Vec3&);  // Below 1 inside, 1 on the surface, and linear along each ray.
};

std::vector<KnownShape> KnownShapes() {
  return {{BoxGeometry{{1, 2, 2}}, 3,
           [](const Vec3& p) { return p.cwiseQuotient(Vec3(1, 2, 2)).cwiseAbs().maxCoeff(); }},
          {SphereGeometry{2}, 2, [](const Vec3& p) { return p.norm() / 2; }},
          {CylinderGeometry{2, 1.5}, 2.5,
           [](const Vec3& p) { return std::max(p.head<2>().norm() / 2, std::abs(p.z()) / 1.5); }},
          {HullGeometry(Octahedron(2)), 2, [](const Vec3& p) { return p.lpNorm<1>() / 2; }}};
}

// The axes come first, since they are the special cases.
std::vector<Vec3> TestDirections() {
  std::vector<Vec3> directions = {Vec3::UnitX(), -Vec3::UnitY(), Vec3::UnitZ(), -Vec3::UnitZ()};
  std::mt19937 random(3);
  while (directions.size() < 150) {
    Vec3& direction = directions.emplace_back();
    for (double& part : direction) part = static_cast<double>(random()) * 0x1p-31 - 1;
    direction.normalize();
  }
  return directions;
}

TEST(Geometry, NoPointIsBeyondTheSupportPointOrTheBoundingRadius) {
  const std::vector<Vec3> directions = TestDirections();
  for (const auto& [geometry, radius, gauge] : KnownShapes()) {
    EXPECT_DOUBLE_EQ(BoundingRadius(geometry), radius);
    for (const Vec3& direction : directions) {
      const Vec3 support = SupportPoint(geometry, 5 * direction);
      EXPECT_NEAR(gauge(support), 1, 1e-12);
      for (const Vec3& other : directions) {
        ASSERT_LE(direction.dot(other / gauge(other)), direction.dot(support) + 1e-12);
      }
    }
  }
}

TEST(Geometry, TheSignedDistanceIsToATangentPlaneThatNoSurfacePointIsNearerThan) {
  const std::vector<Vec3> directions = TestDirections();
  for (const auto& [geometry, radius, gauge] : KnownShapes()) {
    for (const Vec3& direction : directions) {
      for (const double scale : {0.0, 0.6, 1.0, 1.7}) {
        const Vec3 point = scale * direction / gauge(direction);
        const auto [distance, normal] = DistanceTo(geometry, point);
        EXPECT_NEAR(normal.norm(), 1, 1e-12);
        EXPECT_NEAR(normal.dot(point - SupportPoint(geometry, normal)), distance, 1e-12);
        if (scale <= 1 || !std::holds_alternative<HullGeometry>(geometry)) {
          EXPECT_NEAR(gauge(point - distance * normal), 1, 1e-12);
        }
        for (const Vec3& other : directions) {
          ASSERT_LE(std::abs(distance), (other / gauge(other) - point).norm() + 1e-12);
        }
      }
    }
  }
}

TEST(Geometry, AChordIsThePartOfTheLineThatIsInside) {
  const std::vector<Vec3> directions = TestDirections();
  for (const auto& [geometry, radius, gauge] : KnownShapes()) {
    for (size_t i = 0; i < 600; ++i) {
      const Vec3& direction = directions[i % directions.size()];
      const Vec3 origin = directions[i / 7 + 4] * (0.3 + 0.5 * static_cast<double>(i % 7));
      const std::optional<Chord> chord = ChordThrough(geometry, origin, direction);
      for (int step = -60; step <= 60; ++step) {
        const double t = 0.1001 * step;
        ASSERT_EQ(gauge(origin + t * direction) < 1, chord && t > chord->entry && t < chord->exit);
      }
      if (!chord) continue;
      for (const auto& [t, normal] : {std::pair(chord->entry, chord->entry_normal),
                                      std::pair(chord->exit, chord->exit_normal)}) {
        const SurfaceDistance at = DistanceTo(geometry, origin + t * direction);
        EXPECT_NEAR(at.distance, 0, 1e-12);
        EXPECT_LT((at.normal - normal).norm(), 1e-9);
      }
    }
  }
}

TEST(Geometry, AHullHasOnePlaneForEachFaceAtAnySizeDespiteSlivers) {
  for (const double size : {1e-10, 1.0, 1e6}) {
    IndexedMesh mesh = Octahedron(size);
    // A vertex that is rounded off the middle of an edge makes a sliver with a false normal.
    mesh.vertices.emplace_back(size * Vec3(0.5, 0.5 - 1e-9, 1e-9));
    mesh.triangles[0] = {2, 0, 6};
    mesh.triangles.insert(mesh.triangles.end(), {{0, 6, 4}, {6, 2, 4}, {1, 1, 3}});
    std::swap(mesh.triangles[0][0], mesh.triangles[0][1]);
    const HullGeometry hull(mesh);
    ASSERT_EQ(hull.planes().size(), 8);
    for (const HullGeometry::Plane& plane : hull.planes()) {
      EXPECT_NEAR(plane.offset / size, 1 / std::sqrt(3.0), 1e-8);
    }
  }
}

}  // namespace
}  // namespace rodasolo
