#include "collision/scenes.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "collision/heightfield/grid.h"

namespace rodasolo::test {

int Rounds() {
  const char* rounds = std::getenv("RODASOLO_TEST_ROUNDS");
  return rounds != nullptr ? std::stoi(rounds) : 40;
}

HeightGrid GridOf(int nodes, double cell, const std::function<double(double, double)>& height) {
  HeightGrid grid{.columns = nodes, .rows = nodes, .cell = Vec2(cell, cell)};
  CenterGrid(grid);
  grid.heights.resize(static_cast<size_t>(nodes) * nodes);
  ForEachNode(grid, [&](double x, double y, double& z) { z = height(x, y); });
  return grid;
}

Surface SurfaceOf(HeightGrid grid) { return std::make_shared<const HeightGrid>(std::move(grid)); }

std::vector<Triangle> TrianglesOf(const HeightGrid& grid) {
  std::vector<Triangle> triangles;
  for (int row = 0; row + 1 < grid.rows; ++row) {
    for (int column = 0; column + 1 < grid.columns; ++column) {
      for (const Vec3& third : {NodeAt(grid, column + 1, row), NodeAt(grid, column, row + 1)}) {
        const Triangle corners = {NodeAt(grid, column, row), third,
                                  NodeAt(grid, column + 1, row + 1)};
        if (!std::isnan(corners[0].z() + third.z() + corners[2].z())) triangles.push_back(corners);
      }
    }
  }
  return triangles;
}

std::vector<Triangle> TrianglesOf(const OrientedBox& box) {
  std::vector<Triangle> triangles;
  for (int face = 0; face < 6; ++face) {
    const auto corner = [&](double u, double v) {
      Vec3 signs;
      signs[face % 3] = face < 3 ? -1 : 1;
      signs[(face + 1) % 3] = u;
      signs[(face + 2) % 3] = v;
      return Vec3(box.center + box.axes * signs.cwiseProduct(box.half_size));
    };
    triangles.push_back({corner(-1, -1), corner(1, -1), corner(1, 1)});
    triangles.push_back({corner(-1, -1), corner(1, 1), corner(-1, 1)});
  }
  return triangles;
}

TerrainBody BoxAt(const Vec3& center, const Vec3& size, const Quat& turn) {
  return {.shape = BoxGeometry{size / 2}, .motion = {.position = center, .orientation = turn}};
}

TerrainBody MeshOf(const std::vector<Triangle>& triangles) {
  return {.shape = std::make_shared<const TriangleMesh>(triangles)};
}

std::vector<Terrain> AsSolidsAndMesh(const Surface& surface,
                                     const std::vector<TerrainBody>& boxes) {
  std::vector<Triangle> all;
  for (const TerrainBody& box : boxes) {
    const std::vector<Triangle> own =
        TrianglesOf({box.motion.position, box.motion.orientation.toRotationMatrix(),
                     std::get<BoxGeometry>(box.shape).half_size});
    all.insert(all.end(), own.begin(), own.end());
  }
  return {Terrain(surface, boxes), Terrain(surface, {MeshOf(all)})};
}

Quat Rotation(double heading, double roll, double pitch) {
  return Eigen::AngleAxisd(heading, Vec3::UnitZ()) * Eigen::AngleAxisd(pitch, Vec3::UnitY()) *
         Eigen::AngleAxisd(roll, Vec3::UnitX());
}

WheelProbe WheelAt(const Vec3& hub, const Quat& turn, ProbeKind kind, double margin) {
  return {kind, hub, turn * Vec3::UnitY(), turn * -Vec3::UnitZ(), kRadius, kWidth, margin};
}

GroundList Probe(const Terrain& terrain, const WheelProbe& wheel, double time) {
  GroundList contacts;
  terrain.ProbeWheel(wheel, time, contacts);
  return contacts;
}

GroundList Probe(const Terrain& terrain, const OrientedBox& box, double margin) {
  GroundList contacts;
  terrain.ProbeBox(box, margin, 0, contacts);
  return contacts;
}

double MinGap(const GroundList& contacts) {
  double smallest = kInfinity;
  for (const Ground& contact : contacts) smallest = std::min(smallest, contact.gap);
  return smallest;
}

bool IsOnOrJustUnder(const Terrain& terrain, const Vec3& point, double distance, double radius) {
  return distance < 1e-6 ||
         (distance < 0.1 * radius && terrain.TopAt(point.head<2>(), 0) > point.z());
}

double RestingHeight(const Terrain& terrain, WheelProbe wheel) {
  for (int step = 0; step < 10000; ++step) {
    const double gap = std::min(MinGap(Probe(terrain, wheel)), wheel.margin);
    if (gap < 1e-12) break;
    wheel.hub.z() -= gap;
  }
  return wheel.hub.z();
}

std::string Text(const Vec3& vector) {
  return absl::StrFormat("(%.9g, %.9g, %.9g)", vector.x(), vector.y(), vector.z());
}

std::string Text(const GroundList& contacts) {
  std::string text;
  for (const Ground& at : contacts) {
    absl::StrAppendFormat(&text, "\n  gap %.9g at %s along %s, surface %d, feature %x", at.gap,
                          Text(at.point), Text(at.normal), at.surface_id, at.feature_id);
  }
  return text;
}

}  // namespace rodasolo::test
