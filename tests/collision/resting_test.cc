// A solid at rest keeps every contact that holds it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "collision/solids.h"

namespace rodasolo::test {
namespace {

// A small rigid motion. `turn` is the rotation vector times the solid's radius, so both are in m.
struct Nudge {
  Vec3 shift = Vec3::Zero();
  Vec3 turn = Vec3::Zero();
};

Vec3 LeverOf(const PosedSolid& solid, const Ground& at) {
  return (at.point - solid.center).cross(at.normal) / solid.solid->radius();
}

double ForeseenGap(const PosedSolid& solid, const Ground& at, const Nudge& nudge) {
  return at.gap + at.normal.dot(nudge.shift) + LeverOf(solid, at).dot(nudge.turn);
}

// Moves it as far as its manifold allows, with no friction, by projected Gauss-Seidel. Returns by
// how much it then penetrates more deeply than that manifold foresaw; m.
double MoveAgainstContacts(const Terrain& terrain, Nudge nudge, PosedSolid& solid) {
  const double radius = solid.solid->radius();
  const GroundList contacts = Probe(terrain, solid, 0.05 * radius);
  std::vector<double> pushes(contacts.size());
  for (int sweep = 0; sweep < 30; ++sweep) {
    for (size_t i = 0; i < contacts.size(); ++i) {
      const Vec3 lever = LeverOf(solid, contacts[i]);
      const double push =
          std::max(-pushes[i], -ForeseenGap(solid, contacts[i], nudge) / (1 + lever.squaredNorm()));
      pushes[i] += push;
      nudge.shift += push * contacts[i].normal;
      nudge.turn += push * lever;
    }
  }
  double foreseen = 0;
  for (const Ground& at : contacts) foreseen = std::min(foreseen, ForeseenGap(solid, at, nudge));
  solid.center += nudge.shift;
  solid.axes = Eigen::AngleAxisd(nudge.turn.norm() / radius, nudge.turn.normalized()) * solid.axes;
  return foreseen - MinGap(Probe(terrain, solid, 0));
}

// A bowl, so that a solid with no friction comes to rest in it.
Terrain RoughBowl(SolidRandom& random, int kind) {
  if (kind == 2) {
    std::vector<TerrainBody> rubble;
    for (int i = 0; i < 25; ++i) {
      const int row = i / 5;
      const Vec2 at(0.25 * (i % 5 - 2), 0.25 * (row - 2));
      rubble.push_back(BoxAt({at.x(), at.y(), 0.5 * at.squaredNorm() - 0.2}, Vec3::Constant(0.35),
                             Quat(Eigen::AngleAxisd(random.Between(0, 0.5), random.Direction()))));
    }
    return Terrain({}, rubble);
  }
  const double cell = random.Between(0.08, 0.3);
  const double roughness = std::pow(10, random.Between(-2, -0.5));
  const HeightGrid grid = GridOf(static_cast<int>(2.5 / cell), cell, [&](double x, double y) {
    return 0.3 * (x * x + y * y) + roughness * cell * random.Between(-1, 1);
  });
  return kind == 0 ? Terrain(SurfaceOf(grid)) : Terrain({}, {MeshOf(TrianglesOf(grid))});
}

TEST(RestingSolid, ASmallMotionUncoversNoPenetrationThatItsManifoldDidNotForesee) {
  SolidRandom random;
  const int rounds = 9 * Rounds() / 2;
  int inexact = 0;
  for (int round = 0; round < rounds; ++round) {
    const Terrain terrain = RoughBowl(random, round % 3);
    const ConvexSolid shape(random.Shape(std::array{0, 2, 3}[round / 3 % 3]));
    const double radius = shape.radius();
    PosedSolid solid{&shape, Vec3(0, 0, 0.3 + radius) + 0.05 * random.Direction(), random.Axes()};
    while (MinGap(Probe(terrain, solid, 0.1 * radius)) == kInfinity) {
      solid.center.z() -= 0.09 * radius;
    }
    for (int step = 0; step < 150; ++step) {
      const double fall = 0.04 * radius * std::min(1.0, std::pow(0.9, step - 90));
      MoveAgainstContacts(terrain, {{0, 0, -fall}}, solid);
    }
    const double size = 1e-4 * radius;
    double worst = 0;
    for (int step = 0; step < 20; ++step) {
      const Nudge nudge{size * (random.Direction() - Vec3::UnitZ()), size * random.Direction()};
      worst = std::max(worst, MoveAgainstContacts(terrain, nudge, solid));
    }
    // Four points hold a cap that lies flat, so its rim can dip by 1 - cos 45° between them.
    const auto is_on_cap = [&](const Ground& at) {
      return std::holds_alternative<CylinderGeometry>(shape.geometry()) &&
             at.normal.cross(solid.axes.col(2)).norm() < 1e-3;
    };
    const bool lies_flat = std::ranges::count_if(Probe(terrain, solid, 10 * size), is_on_cap) >= 4;
    if (worst / size > (lies_flat ? 0.3 : 0.02)) ++inexact;
    EXPECT_LT(worst / size, 0.6) << "round " << round << ", ground " << round % 3 << ", "
                                 << kSolidNames[shape.geometry().index()] << " of radius " << radius
                                 << Text(Probe(terrain, solid, 0.05 * radius));
  }
  // A few are foreseen only in part, such as a hull that rocks on a face with many corners.
  EXPECT_LE(inexact, rounds / 100);
  RecordProperty("inexact", inexact);
}

TEST(RestingSolid, ABoxThatIsFlushOnAnEqualFixedOneKeepsItsFourCorners) {
  SolidRandom random;
  const ConvexSolid box(BoxGeometry{{0.2, 0.15, 0.1}});
  for (const Terrain& terrain : AsSolidsAndMesh({}, {BoxAt({0, 0, -0.1}, {0.4, 0.3, 0.2})})) {
    for (int round = 0; round < 100 * Rounds(); ++round) {
      const auto tiny = [&] { return std::pow(10, random.Between(-11, -6)); };
      const Vec3 aside = random.Direction().cwiseProduct(Vec3(1, 1, 0));
      PosedSolid solid{&box, Vec3(0, 0, 0.1) + tiny() * aside};
      solid.center += tiny() * random.Direction();
      const double angle = tiny();
      solid.axes = Eigen::AngleAxisd(angle, random.Direction()).toRotationMatrix();
      GroundList contacts = Probe(terrain, solid);
      const std::string all = Text(contacts);
      std::erase_if(contacts, [](const Ground& at) { return at.normal.z() < 0.99; });
      ASSERT_GT(SupportMargin(contacts, solid.center), 0.149) << round << all;
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
