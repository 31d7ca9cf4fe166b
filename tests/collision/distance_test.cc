// Probes against a brute-force distance that shares no code with them, on seeded random ground.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "collision/scenes.h"

namespace rodasolo::test {
namespace {

enum class ShapeKind { kCylinder, kSphere, kBox };
enum class GroundKind { kGrid, kMesh, kBox, kBoxMesh };

struct Posed {
  ShapeKind kind;
  Vec3 center;
  Mat3 axes;
};

const Vec3 kHalfChassis(0.3, 0.2, 0.08);

// Signed, from a point to the shape; convex in the point.
double SignedDistance(const Posed& shape, const Vec3& point) {
  const Vec3 own = shape.axes.transpose() * (point - shape.center);
  if (shape.kind == ShapeKind::kSphere) return own.norm() - kRadius;
  const Vec3 past = shape.kind == ShapeKind::kBox
                        ? Vec3(own.cwiseAbs() - kHalfChassis)
                        : Vec3(std::sqrt(Square(own.x()) + Square(own.z())) - kRadius,
                               std::abs(own.y()) - kWidth / 2, -1);
  return past.cwiseMax(0).norm() + std::min(0.0, past.maxCoeff());
}

// Of a convex function on [0, 1], by golden sections.
template <typename Function>
double Minimize(const Function& function) {
  constexpr double kRatio = std::numbers::phi - 1;
  double low = 0;
  double high = 1;
  double left = function(1 - kRatio);
  double right = function(kRatio);
  for (int i = 0; i < 38; ++i) {
    if (left < right) {
      high = low + kRatio * (high - low);
      right = std::exchange(left, function(high - kRatio * (high - low)));
    } else {
      low = high - kRatio * (high - low);
      left = std::exchange(right, function(low + kRatio * (high - low)));
    }
  }
  return std::min(left, right);
}

// Exact down to 0; below it, only the sign is.
double BruteDistance(const Posed& shape, const std::vector<Triangle>& triangles) {
  double smallest = kInfinity;
  for (const Triangle& corners : triangles)
    smallest = std::min(smallest, SignedDistance(shape, corners[0]));
  for (const Triangle& corners : triangles) {
    const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
    double span = 0;
    for (const Vec3& corner : corners) span = std::max(span, (corner - middle).norm());
    if (SignedDistance(shape, middle) - span > smallest) continue;
    smallest = std::min(
        smallest, Minimize([&](double u) {
          return Minimize([&](double v) {
            return SignedDistance(
                shape, corners[0] + u * (corners[1] - corners[0] + v * (corners[2] - corners[1])));
          });
        }));
  }
  return smallest;
}

GroundList ProbePosed(const Terrain& terrain, const Posed& shape, double margin) {
  if (shape.kind == ShapeKind::kBox) {
    return Probe(terrain, OrientedBox{shape.center, shape.axes, kHalfChassis}, margin);
  }
  const ProbeKind kind =
      shape.kind == ShapeKind::kSphere ? ProbeKind::kSphere : ProbeKind::kCylinder;
  return Probe(terrain, WheelAt(shape.center, Quat(shape.axes), kind, margin));
}

class RandomGround : public testing::TestWithParam<std::tuple<ShapeKind, GroundKind>> {
 protected:
  double Between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }

  // Half are turned by right angles only, where ties and parallel lines test the tolerances.
  Quat AnyTurn(double tilt) {
    if (Between(0, 1) < 0.4) {
      return Rotation(std::floor(Between(0, 8)) * kPi / 4,
                      tilt > 1 && Between(0, 1) < 0.5 ? kPi / 2 : 0);
    }
    const double heading = Between(-kPi, kPi);
    const double roll = Between(-tilt, tilt);
    return Rotation(heading, roll, Between(-tilt, tilt));
  }

  void Scatter(int round) {
    const GroundKind ground_kind = std::get<GroundKind>(GetParam());
    if (ground_kind == GroundKind::kGrid || ground_kind == GroundKind::kMesh) {
      const double cell = std::array{0.07, 0.15, 0.4}[round % 3];
      const double roughness = cell * std::array{0.02, 0.2, 0.6, 0.3}[round % 4];
      const double slope = round % 4 == 3 ? 0 : Between(-0.4, 0.4);
      const HeightGrid grid = GridOf(static_cast<int>(2.4 / cell), cell, [&](double x, double) {
        const double bump = Between(-1, 1);
        return slope * x + roughness * (round % 4 == 3 ? std::round(bump) : bump);
      });
      triangles_ = TrianglesOf(grid);
      terrain_ = ground_kind == GroundKind::kGrid ? Terrain(SurfaceOf(grid))
                                                  : Terrain({}, {MeshOf(triangles_)});
      return;
    }
    Vec3 size;
    for (double& side : size) side = std::exp(Between(-3, 0.3));
    const Quat turn = AnyTurn(kPi);
    triangles_ = TrianglesOf({Vec3::Zero(), turn.toRotationMatrix(), size / 2});
    terrain_ = AsSolidsAndMesh(
        {}, {BoxAt(Vec3::Zero(), size, turn)})[ground_kind == GroundKind::kBox ? 0 : 1];
  }

  // Moves a shape towards the ground until it is at most `gap` from it.
  Posed Approach(double gap) {
    Posed shape{std::get<ShapeKind>(GetParam())};
    shape.axes = AnyTurn(Between(0, 1) < 0.6 ? 0.2 : kPi).toRotationMatrix();
    for (double& coordinate : shape.center) coordinate = Between(-0.3, 0.3);
    if (Between(0, 1) < 0.3) shape.center = (shape.center * 10).array().round() / 10;
    const bool solid = std::get<GroundKind>(GetParam()) >= GroundKind::kBox;
    shape.center.z() = 2;
    for (int step = 0; step < 200; ++step) {
      const GroundList contacts = ProbePosed(terrain_, shape, 0.5);
      const double excess = std::min(MinGap(contacts), 0.5) - gap;
      if (excess < 1e-13) break;
      const bool close_in = !contacts.empty() && (step > 6 || (solid && shape.center.z() < 0));
      const Vec3 way =
          close_in ? contacts[0].normal
                   : (solid && shape.center.z() < 0 ? shape.center.normalized() : Vec3::UnitZ());
      shape.center -= excess * way;
    }
    return shape;
  }

  std::mt19937_64 random_{7};
  std::vector<Triangle> triangles_;
  Terrain terrain_{Surface()};
};

TEST_P(RandomGround, TheNearestGapIsTheDistanceAndEachContactJoinsShapeAndGround) {
  for (int round = 0; round < Rounds(); ++round) {
    Scatter(round);
    const Posed shape = Approach(std::array{0.0, 1e-4, 0.01, 0.08, 0.0}[round % 5]);
    const GroundList contacts = ProbePosed(terrain_, shape, 0.1);
    SCOPED_TRACE(testing::Message() << "round " << round << Text(contacts));
    ASSERT_FALSE(contacts.empty());
    EXPECT_LE(contacts.size(), shape.kind == ShapeKind::kBox ? 12 : 8);
    EXPECT_TRUE(std::ranges::is_sorted(contacts, {}, &Ground::gap));
    EXPECT_NEAR(contacts[0].gap, BruteDistance(shape, triangles_), 1e-7);
    for (const Ground& at : contacts) {
      EXPECT_NEAR(at.normal.norm(), 1, 1e-9);
      EXPECT_NEAR(SignedDistance(shape, at.point + at.gap * at.normal), 0, 1e-8);
      const Posed ball{ShapeKind::kSphere, at.point, Mat3::Identity()};
      if (round % 8 != 0) continue;
      const double off = std::abs(BruteDistance(ball, triangles_) + kRadius);
      EXPECT_TRUE(
          IsOnOrJustUnder(terrain_, at.point, off, shape.kind == ShapeKind::kBox ? kRadius : 0));
    }
  }
}

TEST_P(RandomGround, TheNormalIsTheGradientOfTheGap) {
  int checked = 0;
  for (int round = 0; round < 4 * Rounds(); ++round) {
    Scatter(round);
    const Posed shape = Approach(round % 2 == 0 ? 1e-3 : 0.03);
    const GroundList contacts = ProbePosed(terrain_, shape, 0.1);
    ASSERT_FALSE(contacts.empty());
    if (contacts.size() > 1 && contacts[1].gap < contacts[0].gap + 1e-6) continue;
    Vec3 gradient;
    for (int axis = 0; axis < 3; ++axis) {
      Posed ahead = shape;
      Posed behind = shape;
      ahead.center[axis] += 1e-7;
      behind.center[axis] -= 1e-7;
      gradient[axis] =
          (MinGap(ProbePosed(terrain_, ahead, 0.1)) - MinGap(ProbePosed(terrain_, behind, 0.1))) /
          2e-7;
    }
    EXPECT_VECTOR_NEAR(gradient, contacts[0].normal, 1e-3) << ", round " << round << Text(contacts);
    ++checked;
  }
  EXPECT_GT(checked, 2 * Rounds());
}

TEST_P(RandomGround, APenetrationIsReportedAndNeverOverestimated) {
  for (int round = 0; round < 4 * Rounds(); ++round) {
    Scatter(round);
    Posed shape = Approach(0);
    const GroundList before = ProbePosed(terrain_, shape, 0.02);
    ASSERT_FALSE(before.empty());
    EXPECT_GT(before[0].gap, -1e-6) << "round " << round << Text(before);
    // At a corner, the way in along one normal may slide along another.
    const auto is_other_way = [&](const Ground& at) {
      return at.gap < 1e-3 && at.normal.dot(before[0].normal) < 0.999;
    };
    if (std::abs(before[0].gap) > 1e-9 || std::ranges::any_of(before, is_other_way)) continue;
    const double depth = std::array{1e-8, 1e-6, 1e-4, 5e-4, 1e-5}[round % 5];
    shape.center -= depth * before[0].normal;
    const GroundList after = ProbePosed(terrain_, shape, 0.02);
    EXPECT_NEAR(MinGap(after), -depth, 0.5 * depth + 2e-9)
        << "round " << round << Text(before) << "\n then" << Text(after);
  }
}

std::string NameOfCase(const testing::TestParamInfo<std::tuple<ShapeKind, GroundKind>>& info) {
  return std::string(
             std::array{"Cylinder", "Sphere", "Box"}[static_cast<int>(std::get<0>(info.param))]) +
         std::array{"OnGrid", "OnMesh", "OnBox",
                    "OnBoxMesh"}[static_cast<int>(std::get<1>(info.param))];
}

INSTANTIATE_TEST_SUITE_P(All, RandomGround,
                         testing::Combine(testing::Values(ShapeKind::kCylinder, ShapeKind::kSphere,
                                                          ShapeKind::kBox),
                                          testing::Values(GroundKind::kGrid, GroundKind::kMesh,
                                                          GroundKind::kBox, GroundKind::kBoxMesh)),
                         NameOfCase);

}  // namespace
}  // namespace rodasolo::test
