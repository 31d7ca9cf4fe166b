// Solids for the tests, and brute-force distances that share no code with the probes.
#pragma once

#include <random>
#include <vector>

#include "collision/convex/hull.h"
#include "collision/scenes.h"

namespace rodasolo::test {

class SolidRandom {
 public:
  double Between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  Vec3 Direction();

  // Many are right angles, or very nearly, where ties and parallel lines test the tolerances.
  Mat3 Axes();

  // `kind` is an index of Geometry.
  Geometry Shape(size_t kind);
  Geometry Rock(int points, const Vec3& half_size);

 private:
  std::mt19937_64 random_{11};
};

inline constexpr std::array kSolidNames = {"Box", "Sphere", "Cylinder", "Hull"};

std::vector<Vec3> CornersOfBox(const Vec3& half_size);
Geometry HullOfBox(const Vec3& half_size);

// A regular prism about Z.
Geometry Prism(int sides, double radius, double half_length);

std::vector<Triangle> TrianglesOf(const PosedSolid& hull);

double DistanceToTriangles(const Vec3& point, const std::vector<Triangle>& triangles);

// m from a point to the solid's surface.
double DistanceToSurface(const PosedSolid& solid, const Vec3& point);

// m; the gap between their extremes along a unit normal out of the obstacle.
double GapBetween(const PosedSolid& solid, const PosedSolid& obstacle, const Vec3& normal);

// m from `center` to the nearest side of the contacts' polygon, seen along Z; negative outside it.
double SupportMargin(const GroundList& contacts, const Vec3& center);

GroundList Probe(const PosedSolid& solid, const PosedSolid& obstacle, double margin = 0.02);
GroundList Probe(const Terrain& terrain, const PosedSolid& solid, double margin = 0.02);

}  // namespace rodasolo::test
