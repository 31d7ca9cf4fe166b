#include "soil/sph/boundary/shape.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rodasolo::sph {
namespace {

using Eigen::Vector3f;

Shape::Nearest FurthestPlane(const Shape& shape, const Vector3f& at) {
  Shape::Nearest furthest{-std::numeric_limits<float>::max(), Vector3f::UnitZ()};
  for (size_t k = 0; k < shape.data.size(); k += 4) {
    const Vector3f normal(shape.data[k], shape.data[k + 1], shape.data[k + 2]);
    const float distance = normal.dot(at) - shape.data[k + 3];
    if (distance > furthest.distance) furthest = {distance, normal};
  }
  return furthest;
}

// Projects the point onto a face, then along it onto an edge, then along that onto a corner, for as
// long as the result is outside.
Shape::Nearest NearestOnPolyhedron(const Shape& shape, const Vector3f& at) {
  Shape::Nearest face = FurthestPlane(shape, at);
  if (face.distance <= 0) return face;
  Vector3f away = face.distance * face.normal;
  Vector3f across = Vector3f::Zero();
  for (int pass = 0; pass < 2; ++pass) {
    const auto [excess, normal] = FurthestPlane(shape, at - away);
    const Vector3f along =
        normal - normal.dot(face.normal) * face.normal - normal.dot(across) * across;
    const float square = along.squaredNorm();
    if (excess <= 0 || square < kMinEdgeSquaredSine) break;
    away += along * (excess / square);
    across = along / std::sqrt(square);
  }
  if (across.isZero(0)) return face;
  const float distance = away.norm();
  return {distance, away / distance};
}

Shape::Nearest NearestOnCylinder(const Shape& shape, const Vector3f& at) {
  const float out = at.head<2>().norm();
  const Vector3f radial = out > 0 ? Vector3f(at.x() / out, at.y() / out, 0) : Vector3f::UnitX();
  const Vector3f axial(0, 0, at.z() < 0 ? -1 : 1);
  const float past_side = out - shape.bounds.max().x();
  const float past_end = std::abs(at.z()) - shape.bounds.max().z();
  if (past_side > 0 && past_end > 0) {
    const float distance = std::sqrt(past_side * past_side + past_end * past_end);
    return {distance, (past_side * radial + past_end * axial) / distance};
  }
  return {std::max(past_side, past_end), past_side > past_end ? radial : axial};
}

// Trilinear interpolation, and its gradient.
Shape::Nearest NearestOnGrid(const Shape& shape, const Vector3f& at) {
  const Eigen::Array3f last = (shape.nodes - 1).cast<float>();
  const Eigen::Array3f place = ((at - shape.bounds.min()).array() / shape.cell).max(0).min(last);
  const Eigen::Array3f low = place.floor().min(last - 1);
  float distance = 0;
  Vector3f gradient = Vector3f::Zero();
  for (int corner = 0; corner < 8; ++corner) {
    const Eigen::Array3i step(corner & 1, corner >> 1 & 1, corner >> 2);
    const Eigen::Array3i node = low.cast<int>() + step;
    const float value =
        shape.data[(node.z() * shape.nodes.y() + node.y()) * shape.nodes.x() + node.x()];
    const Eigen::Array3f w = 1 - (place - node.cast<float>()).abs();
    distance += value * w.prod();
    gradient += (value * (2 * step - 1).cast<float>() *
                 Eigen::Array3f(w.y() * w.z(), w.x() * w.z(), w.x() * w.y()))
                    .matrix();
  }
  const float length = gradient.norm();
  return {distance, length > 0 ? Vector3f(gradient / length) : Vector3f::UnitZ()};
}

}  // namespace

Shape::Nearest Shape::NearestTo(const Vector3f& at) const {
  if (kind == kPolyhedronShape) return NearestOnPolyhedron(*this, at);
  if (kind == kCylinderShape) return NearestOnCylinder(*this, at);
  if (kind == kGridShape) return NearestOnGrid(*this, at);
  const float out = at.norm();
  return {out - bounds.max().x(), out > 0 ? Vector3f(at / out) : Vector3f::UnitZ()};
}

Shape ShapeOf(const Geometry& geometry) {
  Shape shape{.radius = static_cast<float>(BoundingRadius(geometry))};
  const auto add_plane = [&](const Vec3& normal, double offset) {
    for (const double value : {normal.x(), normal.y(), normal.z(), offset}) {
      shape.data.push_back(static_cast<float>(value));
    }
  };
  for (int side = 0; side < 6; ++side) {
    const Vec3 outward = Vec3::Unit(side / 2) * (side % 2 == 0 ? 1 : -1);
    const Vec3 furthest = SupportPoint(geometry, outward);
    shape.bounds.extend(furthest.cast<float>());
    if (std::holds_alternative<BoxGeometry>(geometry)) add_plane(outward, furthest.dot(outward));
  }
  if (const auto* hull = std::get_if<HullGeometry>(&geometry)) {
    for (const auto& [normal, offset] : hull->planes()) add_plane(normal, offset);
  }
  if (std::holds_alternative<SphereGeometry>(geometry)) shape.kind = kSphereShape;
  if (std::holds_alternative<CylinderGeometry>(geometry)) shape.kind = kCylinderShape;
  return shape;
}

}  // namespace rodasolo::sph
