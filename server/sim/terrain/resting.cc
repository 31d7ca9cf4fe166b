#include "sim/terrain/resting.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rodasolo {
namespace {

constexpr int kFaceSide = 9;  // Samples of the ground along each side of a block's face.
using FaceSamples = std::array<Vec3, static_cast<size_t>(kFaceSide) * kFaceSide>;

// A face in balance lies in the lowest plane  z = c + a·x + b·y  that no point is above, where
// "lowest" is measured under the centre of mass, at x = y = 0. That is a linear program, which this
// solves by the dual simplex method: three points always surround the origin, and the point that is
// furthest above their plane replaces one of them. Returns (a, b, c).
std::optional<Vec3> SupportingPlane(const FaceSamples& points) {
  const auto row_of = [&](int index) { return Vec3(points[index].x(), points[index].y(), 1); };
  const auto inverse_of = [&](const std::array<int, 3>& basis) -> Mat3 {
    Mat3 rows;
    for (int i = 0; i < 3; ++i) rows.row(i) = row_of(basis[i]);
    return rows.inverse();
  };
  // The inverse's last row holds the origin's barycentric weights.
  constexpr int kLast = kFaceSide * kFaceSide - 1;
  std::array<int, 3> basis = {0, kFaceSide - 1, kLast};
  if (inverse_of(basis).row(2).minCoeff() < 0) basis[1] = kLast - (kFaceSide - 1);
  const double tolerance = 1e-9 * (points[kLast] - points[0]).norm();

  for (int pass = 0; pass < kLast; ++pass) {
    const Mat3 inverse = inverse_of(basis);
    if (!(inverse.row(2).minCoeff() > -1e-6)) return std::nullopt;  // It would topple.
    Vec3 plane = inverse * Vec3(points[basis[0]].z(), points[basis[1]].z(), points[basis[2]].z());
    const auto above = [&](int index) { return points[index].z() - plane.dot(row_of(index)); };
    int entering = 0;
    for (int i = 1; i <= kLast; ++i) entering = above(i) > above(entering) ? i : entering;
    if (above(entering) <= tolerance) return plane;

    // The ratio test: as weight moves to the new point, the first to lose all of its own leaves.
    const Vec3 weights = inverse.transpose() * row_of(entering);
    const auto ratio = [&](int i) {
      return weights[i] > 1e-9 ? inverse(2, i) / weights[i] : kInfinity;
    };
    int leaving = 0;
    for (int i = 1; i < 3; ++i) leaving = ratio(i) < ratio(leaving) ? i : leaving;
    basis[leaving] = entering;
  }
  return std::nullopt;
}

Mat3 AxesOnSlope(const Vec2& slope, const Vec2& heading) {
  Mat3 axes;
  axes.col(0) = Vec3(heading.x(), heading.y(), slope.dot(heading)).normalized();
  axes.col(2) = Vec3(-slope.x(), -slope.y(), 1).normalized();
  axes.col(1) = axes.col(2).cross(axes.col(0));
  return axes;
}

}  // namespace

double RiseToSurface(const Terrain& surface, PosedSolid solid) {
  constexpr int kPasses = 20;
  const double start = solid.center.z();
  const double radius = solid.solid->radius();
  GroundList contacts;
  // Newton's method on the gap, whose slope against the height is the normal's z.
  for (int pass = 0; pass < kPasses; ++pass) {
    contacts.clear();
    surface.ProbeSolid(solid, radius, 0, contacts);
    double rise = -kInfinity;
    for (const Ground& ground : contacts) {
      rise = std::max(rise, -ground.gap / std::max(ground.normal.z(), 0.1));
    }
    // If it oscillates at an edge, it ends above the ground.
    if (contacts.empty() || std::abs(rise) < 1e-9 || (rise < 0 && pass >= kPasses / 2)) break;
    solid.center.z() += std::clamp(rise, -radius, radius);
  }
  return solid.center.z() - start;
}

std::optional<OrientedBox> LayBlock(const Terrain& surface, const Vec3& half_size, const Vec2& at,
                                    const Vec2& heading, double max_slope) {
  const std::optional<double> ground = surface.HeightAt(at);
  if (!ground) return std::nullopt;
  OrientedBox block{.axes = AxesOnSlope(Vec2::Zero(), heading), .half_size = half_size};
  // Tilting the block moves its face, so the ground under it is sampled again.
  for (int pass = 0; pass < 3; ++pass) {
    FaceSamples points;
    for (int i = 0; i < std::ssize(points); ++i) {
      const int row = i / kFaceSide;
      const Vec3 corner(2.0 * (i % kFaceSide) / (kFaceSide - 1) - 1,
                        2.0 * row / (kFaceSide - 1) - 1, -1);
      const Vec2 arm = (block.axes * corner.cwiseProduct(half_size)).head<2>();
      const std::optional<double> height = surface.HeightAt(at + arm);
      if (!height) return std::nullopt;
      // The offset keeps the origin off the lines between samples, where the simplex could cycle.
      const Vec2 from_balance = arm + half_size.x() * Vec2(1e-4, 3.7e-5);
      points[i] = Vec3(from_balance.x(), from_balance.y(), *height - *ground);
    }
    const std::optional<Vec3> plane = SupportingPlane(points);
    if (!plane || plane->head<2>().norm() > max_slope) return std::nullopt;
    block.axes = AxesOnSlope(plane->head<2>(), heading);
    block.center = Vec3(at.x(), at.y(), *ground + plane->z() + half_size.z() / block.axes(2, 2));
  }
  return block;
}

}  // namespace rodasolo
