// Ground and probes for the tests.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "collision/mesh/mesh.h"
#include "collision/terrain.h"

namespace rodasolo::test {

inline constexpr double kRadius = 0.25;
inline constexpr double kWidth = 0.2;

// A change to the geometry deserves a longer run: RODASOLO_TEST_ROUNDS=1000.
int Rounds();

// Centred on the origin.
HeightGrid GridOf(int nodes, double cell, const std::function<double(double, double)>& height);
Surface SurfaceOf(HeightGrid grid);

std::vector<Triangle> TrianglesOf(const HeightGrid& grid);
std::vector<Triangle> TrianglesOf(const OrientedBox& box);

TerrainBody BoxAt(const Vec3& center, const Vec3& size, const Quat& turn = Quat::Identity());
TerrainBody MeshOf(const std::vector<Triangle>& triangles);

// The same boxes as solids, and as one mesh.
std::vector<Terrain> AsSolidsAndMesh(const Surface& surface, const std::vector<TerrainBody>& boxes);

// Rolled about X, then pitched about Y, then headed about Z; rad.
Quat Rotation(double heading, double roll = 0, double pitch = 0);

WheelProbe WheelAt(const Vec3& hub, const Quat& turn = Quat::Identity(),
                   ProbeKind kind = ProbeKind::kCylinder, double margin = 0.05);

GroundList Probe(const Terrain& terrain, const WheelProbe& wheel, double time = 0);
GroundList Probe(const Terrain& terrain, const OrientedBox& box, double margin = 0.02);

// m; infinite if there is no contact.
double MinGap(const GroundList& contacts);

// Whether a contact's point, `distance` (m) from the ground, is on it. For a solid of this radius
// it may instead be where a feature extends under the ground.
bool IsOnOrJustUnder(const Terrain& terrain, const Vec3& point, double distance, double radius);

// m; the height at which the wheel, lowered from its own, first touches.
double RestingHeight(const Terrain& terrain, WheelProbe wheel);

std::string Text(const Vec3& vector);
std::string Text(const GroundList& contacts);

}  // namespace rodasolo::test

#define EXPECT_VECTOR_NEAR(actual, expected, tolerance) \
  EXPECT_LE(((actual) - (expected)).norm(), tolerance) << "it is " << ::rodasolo::test::Text(actual)
