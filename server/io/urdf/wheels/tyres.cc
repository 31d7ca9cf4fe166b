#include "io/urdf/wheels/tyres.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"

namespace rodasolo {
namespace {

using TyreSource = UrdfTyre::Source;

// Whatever is within this share of the radius is the hub, and does not add to the width.
constexpr double kHubShare = 0.8;

// Measures the largest cylinders or spheres that are centred on the axle.
UrdfTyre MeasurePrimitives(const std::vector<UrdfShape>& shapes, UrdfShape::Kind kind,
                           const UrdfJoint& axle) {
  const bool is_sphere = kind == UrdfShape::Kind::kSphere;
  const auto radius_of = [&](const UrdfShape& shape) {
    const bool is_round = shape.kind == kind && (is_sphere || axle.IsAlong(shape.axes.col(2)));
    return is_round && axle.RadialTo(shape.center).norm() < 0.1 * shape.half.x() ? shape.half.x()
                                                                                 : 0;
  };
  double radius = 0;
  for (const UrdfShape& shape : shapes) radius = std::max(radius, radius_of(shape));
  if (radius == 0) return {};
  double low = kInfinity;
  double high = -kInfinity;
  for (const UrdfShape& shape : shapes) {
    if (radius_of(shape) < kHubShare * radius) continue;
    const double middle = (shape.center - axle.position).dot(axle.axis);
    low = std::min(low, middle - shape.half.z());
    high = std::max(high, middle + shape.half.z());
  }
  return {is_sphere ? TyreSource::kSphere : TyreSource::kCylinder, radius, high - low,
          (high + low) / 2};
}

// Whether the points reach about as far from the axle in every direction. A hexagon reaches 0.87 of
// its radius, and a square 0.71.
bool IsRoundAbout(const UrdfJoint& axle, const std::vector<Vec3>& points, const Vec3& furthest) {
  constexpr int kDirections = 24;
  const Vec3 first = axle.RadialTo(furthest);
  for (int i = 1; i < kDirections; ++i) {
    const Vec3 direction = Eigen::AngleAxisd(2 * kPi * i / kDirections, axle.axis) * first;
    const auto reaches = [&](const Vec3& point) {
      return (point - axle.position).dot(direction) > 0.8 * first.squaredNorm();
    };
    if (std::ranges::none_of(points, reaches)) return false;
  }
  return true;
}

// The radius is that of the outermost point, on which the wheel rolls over rigid ground.
UrdfTyre MeasureHull(const std::vector<UrdfShape>& shapes, const UrdfBody& body,
                     UrdfMeshes& meshes) {
  const UrdfJoint& axle = body.joint;
  UrdfTyre tyre;
  std::vector<Vec3> points;
  for (const UrdfShape& shape : shapes) {
    if (shape.kind == UrdfShape::Kind::kSphere) {  // A roller, since it is off the axis.
      const Vec3 outer = shape.center + shape.half.x() * axle.RadialTo(shape.center).normalized();
      for (const double side : {-1, 1})
        points.emplace_back(outer + side * shape.half.x() * axle.axis);
      continue;
    }
    const std::vector<Vec3> own = meshes.PointsOf(shape);
    points.insert(points.end(), own.begin(), own.end());
    if (own.empty() && shape.kind == UrdfShape::Kind::kMesh && shape.may_be_read) {
      tyre.problem = absl::StrCat(shape.mesh, ": ", meshes.HullOf(shape).status().message());
    }
  }
  if (points.empty()) return tyre;
  const auto radius_of = [&axle](const Vec3& point) { return axle.RadialTo(point).norm(); };
  const Vec3 furthest = *std::ranges::max_element(points, {}, radius_of);
  const double radius = radius_of(furthest);
  if (!body.roller_angle && !IsRoundAbout(axle, points, furthest)) {
    if (!tyre.problem.empty()) return tyre;
    return {.source = TyreSource::kNotRound, .problem = "the shape is not round about the axle"};
  }
  constexpr double kMaxRadius = 5;  // m; larger than any real wheel.
  if (radius > kMaxRadius) {
    tyre.problem =
        absl::StrCat("the mesh has a radius of ", radius,
                     " m; if it is in millimetres, it needs scale=\"0.001 0.001 0.001\"");
    return tyre;
  }
  double low = kInfinity;
  double high = -kInfinity;
  for (const Vec3& point : points) {
    if (radius_of(point) < kHubShare * radius) continue;
    low = std::min(low, (point - axle.position).dot(axle.axis));
    high = std::max(high, (point - axle.position).dot(axle.axis));
  }
  return {TyreSource::kHull, radius, high - low, (high + low) / 2};
}

}  // namespace

double RadiusOfSphereOnAxis(const UrdfBody& body) {
  return MeasurePrimitives(body.collisions, UrdfShape::Kind::kSphere, body.joint).radius;
}

UrdfTyre MeasureTyre(const UrdfBody& body, UrdfMeshes& meshes) {
  UrdfTyre tyre = MeasurePrimitives(body.collisions, UrdfShape::Kind::kCylinder, body.joint);
  if (tyre.radius == 0) {
    tyre = MeasurePrimitives(body.visuals, UrdfShape::Kind::kCylinder, body.joint);
  }
  const UrdfTyre sphere = MeasurePrimitives(body.collisions, UrdfShape::Kind::kSphere, body.joint);
  if (tyre.radius == 0 && sphere.radius > 0 && !body.roller_angle) {
    tyre = sphere;
    tyre.width = MeasureHull(body.visuals, body, meshes).width;
    return tyre;
  }
  // A cylinder may be only the hub, inside a mesh or a ring of rollers.
  UrdfTyre hull = MeasureHull(body.collisions, body, meshes);
  if (tyre.radius > (body.roller_angle ? 1 : kHubShare) * hull.radius) return tyre;
  if (hull.radius > 0) return hull;
  UrdfTyre visual = MeasureHull(body.visuals, body, meshes);
  if (visual.radius > 0 || hull.problem.empty()) hull = visual;
  if (hull.radius == 0 && hull.problem.empty()) hull.problem = "the link has no shape";
  return hull;
}

void ChooseGltfAxes(const UrdfBodies& bodies, UrdfMeshes& meshes) {
  const auto count_round = [&](bool is_y_up) {
    meshes.set_gltf_is_y_up(is_y_up);
    return std::ranges::count_if(bodies, [&](const UrdfBody& body) {
      return body.parent >= 0 && body.children.empty() &&
             (std::ranges::any_of(body.collisions, UrdfMeshes::IsGltfShape) ||
              std::ranges::any_of(body.visuals, UrdfMeshes::IsGltfShape)) &&
             MeasureTyre(body, meshes).source == TyreSource::kHull;
    });
  };
  const auto in_own_axes = count_round(false);
  meshes.set_gltf_is_y_up(in_own_axes == 0 || count_round(true) >= in_own_axes);
}

}  // namespace rodasolo
