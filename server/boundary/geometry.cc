#include "boundary/geometry.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rodasolo {
namespace {

// Of a hull's radius. Mesh files round their vertices, and a flat face must stay one face.
constexpr double kCoplanar = 1e-5;

// Each of these two shortens a chord to the inside of one surface, and returns whether any is left.
bool ClipToPlane(const Vec3& normal, double offset, const Vec3& origin, const Vec3& direction,
                 Chord& chord) {
  const double rate = normal.dot(direction);
  const double room = offset - normal.dot(origin);
  if (std::abs(rate) < 1e-12) return room >= 0;
  const double crossing = room / rate;
  if (rate < 0 && crossing > chord.entry) {
    chord.entry = crossing;
    chord.entry_normal = normal;
  } else if (rate > 0 && crossing < chord.exit) {
    chord.exit = crossing;
    chord.exit_normal = normal;
  }
  return chord.entry <= chord.exit;
}

// The first clip of a chord, to |origin + t · direction| <= radius.
bool ClipToBall(double radius, const Vec3& origin, const Vec3& direction, Chord& chord) {
  const double rate2 = direction.squaredNorm();
  if (rate2 < 1e-24) return origin.norm() <= radius;
  const double middle = -origin.dot(direction) / rate2;
  const double half2 = (Square(radius) - (origin + middle * direction).squaredNorm()) / rate2;
  if (half2 < 0) return false;
  chord.entry = middle - std::sqrt(half2);
  chord.exit = middle + std::sqrt(half2);
  chord.entry_normal = (origin + chord.entry * direction) / radius;
  chord.exit_normal = (origin + chord.exit * direction) / radius;
  return true;
}

Vec3 AcrossZ(const Vec3& vector) { return {vector.x(), vector.y(), 0}; }

Vec3 UnitOr(const Vec3& vector, const Vec3& fallback) {
  const double length = vector.norm();
  return length > 1e-12 ? Vec3(vector / length) : fallback;
}

// For a shape that is the intersection of perpendicular slabs. A point lies `beyond[i]` past the
// surface whose outward normal is column i of `normals`.
SurfaceDistance DistanceToSlabs(const Vec3& beyond, const Mat3& normals) {
  int nearest = 0;
  const double most = beyond.maxCoeff(&nearest);
  if (most <= 1e-12) return {most, normals.col(nearest)};
  const Vec3 outside = beyond.cwiseMax(0);
  return {outside.norm(), normals * outside.normalized()};
}

Vec3 SignsOf(const Vec3& vector) {
  return vector.unaryExpr([](double x) { return std::copysign(1.0, x); });
}

}  // namespace

HullGeometry::HullGeometry(IndexedMesh mesh) {
  // The largest triangles have the most accurate normals, so they go first.
  std::vector<std::pair<Vec3, std::array<uint32_t, 3>>> triangles;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3& corner = mesh.vertices[a];
    triangles.emplace_back((mesh.vertices[b] - corner).cross(mesh.vertices[c] - corner),
                           std::array{a, b, c});
  }
  std::ranges::sort(triangles, {}, [](const auto& one) {
    return std::pair(-one.first.squaredNorm(), one.second);
  });
  double radius = 0;
  for (const Vec3& vertex : mesh.vertices) radius = std::max(radius, vertex.norm());

  std::vector<Plane> planes;
  for (const auto& triangle : triangles) {
    const auto holds_triangle = [&](const Plane& plane) {
      return std::ranges::all_of(triangle.second, [&](uint32_t index) {
        return plane.offset - plane.normal.dot(mesh.vertices[index]) <= kCoplanar * radius;
      });
    };
    const double twice_area = triangle.first.norm();
    if (!(twice_area > 0) || std::ranges::any_of(planes, holds_triangle)) continue;
    Plane& plane = planes.emplace_back(Plane{triangle.first / twice_area, -kInfinity});
    for (const Vec3& vertex : mesh.vertices) {
      plane.offset = std::max(plane.offset, plane.normal.dot(vertex));
    }
  }
  data_ = std::make_shared<const Data>(Data{std::move(mesh), std::move(planes)});
}

double BoundingRadius(const Geometry& geometry) {
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) return box->half_size.norm();
  if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) return sphere->radius;
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    return Vec2(cylinder->radius, cylinder->half_length).norm();
  }
  double radius = 0;
  for (const Vec3& vertex : std::get<HullGeometry>(geometry).mesh().vertices) {
    radius = std::max(radius, vertex.norm());
  }
  return radius;
}

Vec3 SupportPoint(const Geometry& geometry, const Vec3& direction) {
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    return box->half_size.cwiseProduct(SignsOf(direction));
  }
  if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    return sphere->radius * UnitOr(direction, Vec3::UnitZ());
  }
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    return cylinder->radius * UnitOr(AcrossZ(direction), Vec3::Zero()) +
           Vec3(0, 0, std::copysign(cylinder->half_length, direction.z()));
  }
  return *std::ranges::max_element(std::get<HullGeometry>(geometry).mesh().vertices, {},
                                   [&](const Vec3& vertex) { return vertex.dot(direction); });
}

SurfaceDistance DistanceTo(const Geometry& geometry, const Vec3& point) {
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    return DistanceToSlabs(point.cwiseAbs() - box->half_size, SignsOf(point).asDiagonal());
  }
  if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    return {point.norm() - sphere->radius, UnitOr(point, Vec3::UnitZ())};
  }
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    Mat3 normals;
    normals << UnitOr(AcrossZ(point), Vec3::UnitX()), Vec3(0, 0, std::copysign(1.0, point.z())),
        Vec3::Zero();
    return DistanceToSlabs({AcrossZ(point).norm() - cylinder->radius,
                            std::abs(point.z()) - cylinder->half_length, -kInfinity},
                           normals);
  }
  SurfaceDistance furthest{-kInfinity, Vec3::UnitZ()};
  for (const auto& [normal, offset] : std::get<HullGeometry>(geometry).planes()) {
    const double distance = normal.dot(point) - offset;
    if (distance > furthest.distance) furthest = {distance, normal};
  }
  return furthest;
}

std::optional<Chord> ChordThrough(const Geometry& geometry, const Vec3& origin,
                                  const Vec3& direction) {
  Chord chord;
  const auto clip_to_slab = [&](int axis, double half) {
    return ClipToPlane(Vec3::Unit(axis), half, origin, direction, chord) &&
           ClipToPlane(-Vec3::Unit(axis), half, origin, direction, chord);
  };
  bool hits = true;
  if (const auto* box = std::get_if<BoxGeometry>(&geometry)) {
    for (int axis = 0; axis < 3 && hits; ++axis) hits = clip_to_slab(axis, box->half_size[axis]);
  } else if (const auto* sphere = std::get_if<SphereGeometry>(&geometry)) {
    hits = ClipToBall(sphere->radius, origin, direction, chord);
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&geometry)) {
    hits = ClipToBall(cylinder->radius, AcrossZ(origin), AcrossZ(direction), chord) &&
           clip_to_slab(2, cylinder->half_length);
  } else {
    for (const auto& [normal, offset] : std::get<HullGeometry>(geometry).planes()) {
      if (!ClipToPlane(normal, offset, origin, direction, chord)) return std::nullopt;
    }
  }
  return hits ? std::optional(chord) : std::nullopt;
}

}  // namespace rodasolo
