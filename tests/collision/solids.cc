#include "collision/solids.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::test {

Vec3 SolidRandom::Direction() {
  const double z = Between(-1, 1);
  const double angle = Between(-kPi, kPi);
  return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
}

Mat3 SolidRandom::Axes() {
  const double choice = Between(0, 1);
  const double heading = std::floor(Between(0, 8)) * kPi / 4;
  const Quat square = Rotation(heading, Between(0, 1) < 0.5 ? kPi / 2 : 0);
  const double angle = choice < 0.3   ? 0
                       : choice < 0.6 ? std::pow(10, Between(-9, -1))
                                      : Between(0, kPi);
  return (Eigen::AngleAxisd(angle, Direction()) * square).toRotationMatrix();
}

Geometry SolidRandom::Shape(size_t kind) {
  Vec3 half(0.25, 0.2, 0.1);
  if (Between(0, 1) < 0.7) {
    for (double& side : half) side = std::exp(Between(-3, -0.7));
  }
  if (kind == 0) return BoxGeometry{half};
  if (kind == 1) return SphereGeometry{half.x()};
  if (kind == 2) return CylinderGeometry{half.x(), half.z()};
  const double choice = Between(0, 1);
  if (choice < 0.15) return HullOfBox(half);
  if (choice < 0.3) return Prism(static_cast<int>(Between(3, 24)), half.x(), half.z());
  return Rock(static_cast<int>(Between(5, 30)), half);
}

Geometry SolidRandom::Rock(int points, const Vec3& half_size) {
  std::vector<Vec3> vertices(points);
  for (Vec3& vertex : vertices) vertex = Direction().cwiseProduct(half_size);
  return ConvexHullOf(vertices).value().geometry;
}

std::vector<Vec3> CornersOfBox(const Vec3& half_size) {
  std::vector<Vec3> corners;
  for (const Triangle& triangle : TrianglesOf(OrientedBox{.half_size = half_size})) {
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  return corners;
}

Geometry HullOfBox(const Vec3& half_size) {
  return ConvexHullOf(CornersOfBox(half_size)).value().geometry;
}

Geometry Prism(int sides, double radius, double half_length) {
  std::vector<Vec3> vertices;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * kPi * i / sides;
    for (const double z : {-half_length, half_length}) {
      vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle), z);
    }
  }
  return ConvexHullOf(vertices).value().geometry;
}

std::vector<Triangle> TrianglesOf(const PosedSolid& hull) {
  const IndexedMesh& mesh = std::get<HullGeometry>(hull.solid->geometry()).mesh();
  const auto at = [&](uint32_t i) { return Vec3(hull.center + hull.axes * mesh.vertices[i]); };
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({at(a), at(b), at(c)});
  return triangles;
}

double DistanceToTriangles(const Vec3& point, const std::vector<Triangle>& triangles) {
  double least = kInfinity;
  for (const Triangle& at : triangles) {
    const Vec3 normal = (at[1] - at[0]).cross(at[2] - at[0]).normalized();
    bool is_over = true;
    for (size_t i = 0; i < 3; ++i) {
      const Vec3 along = at[(i + 1) % 3] - at[i];
      const Vec3 arm = point - at[i];
      const double t = std::clamp(arm.dot(along) / along.squaredNorm(), 0.0, 1.0);
      least = std::min(least, (arm - t * along).norm());
      is_over = is_over && along.cross(arm).dot(normal) > 0;
    }
    if (is_over) least = std::min(least, std::abs(normal.dot(point - at[0])));
  }
  return least;
}

double DistanceToSurface(const PosedSolid& solid, const Vec3& point) {
  const Geometry& geometry = solid.solid->geometry();
  if (std::holds_alternative<HullGeometry>(geometry)) {
    return DistanceToTriangles(point, TrianglesOf(solid));
  }
  return std::abs(DistanceTo(geometry, solid.axes.transpose() * (point - solid.center)).distance);
}

double GapBetween(const PosedSolid& solid, const PosedSolid& obstacle, const Vec3& normal) {
  const auto reach = [](const PosedSolid& one, const Vec3& direction) {
    const Vec3 local = one.axes.transpose() * direction;
    return direction.dot(one.center) + local.dot(SupportPoint(one.solid->geometry(), local));
  };
  return -reach(solid, -normal) - reach(obstacle, normal);
}

double SupportMargin(const GroundList& contacts, const Vec3& center) {
  double least = kInfinity;
  for (int degrees = 0; degrees < 360; degrees += 5) {
    const Vec3 direction(std::cos(Radians(degrees)), std::sin(Radians(degrees)), 0);
    double reach = -kInfinity;
    for (const Ground& at : contacts) reach = std::max(reach, direction.dot(at.point - center));
    least = std::min(least, reach);
  }
  return least;
}

GroundList Probe(const PosedSolid& solid, const PosedSolid& obstacle, double margin) {
  GroundList contacts;
  ProbeSolidOnSolid(solid, margin, obstacle, contacts);
  return contacts;
}

GroundList Probe(const Terrain& terrain, const PosedSolid& solid, double margin) {
  GroundList contacts;
  terrain.ProbeSolid(solid, margin, 0, contacts);
  return contacts;
}

}  // namespace rodasolo::test
