// Writes triangles in each mesh format, and reads them back.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "io/terrain_files/mesh_file.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {

using Triangles = std::vector<Triangle>;

inline absl::StatusOr<Triangles> TrianglesIn(const std::string& name, const std::string& bytes,
                                             const MeshOptions& options = {.y_is_up = false}) {
  return MeshReader().ReadTriangles(WriteTempFile(name, bytes), options, kNoLimits);
}

template <typename Stored>
std::string BytesOf(std::initializer_list<Stored> numbers, bool is_big_endian = false) {
  std::string out;
  for (const Stored number : numbers) {
    auto bytes = std::bit_cast<std::array<char, sizeof(Stored)>>(number);
    if (is_big_endian) std::ranges::reverse(bytes);
    out.append(bytes.data(), bytes.size());
  }
  return out;
}

inline std::string PointText(const Vec3& point) {
  return absl::StrFormat("%.17g %.17g %.17g", point.x(), point.y(), point.z());
}

inline std::string ObjText(const Triangles& triangles) {
  std::string text;
  for (const Triangle& corners : triangles) {
    for (const Vec3& corner : corners) absl::StrAppend(&text, "v ", PointText(corner), "\n");
    text += "f -3 -2 -1\n";
  }
  return text;
}

inline std::string BinaryStl(const Triangles& triangles) {
  std::string bytes = "solid, as many binary files say";
  bytes.resize(80, ' ');
  bytes += BytesOf({static_cast<uint32_t>(triangles.size())});
  for (const Triangle& corners : triangles) {
    bytes.append(12, '\0');
    for (const Vec3& corner : corners) {
      for (const double x : corner) bytes += BytesOf({static_cast<float>(x)});
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

// `point` gives each node. Cells are split as a height grid's are.
inline Triangles GriddedMesh(int columns, int rows, const std::function<Vec3(int, int)>& point) {
  Triangles out;
  for (int j = 0; j + 1 < rows; ++j) {
    for (int i = 0; i + 1 < columns; ++i) {
      out.push_back({point(i, j), point(i + 1, j), point(i + 1, j + 1)});
      out.push_back({point(i, j), point(i + 1, j + 1), point(i, j + 1)});
    }
  }
  return out;
}

// Wound outward.
inline Triangles CuboidMesh(const Vec3& low, const Vec3& high) {
  Triangles out;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int side = face % 2;
    const Triangles quad = GriddedMesh(2, 2, [&](int i, int j) {
      Vec3 unit;
      unit[axis] = side;
      unit[(axis + 1) % 3] = side == 1 ? i : j;
      unit[(axis + 2) % 3] = side == 1 ? j : i;
      return Vec3(low + unit.cwiseProduct(high - low));
    });
    out.insert(out.end(), quad.begin(), quad.end());
  }
  return out;
}

inline Vec3 AreaVectorOf(const Triangle& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]) / 2;
}

inline Eigen::AlignedBox3d BoxAround(const Triangles& triangles) {
  Eigen::AlignedBox3d box;
  for (const Triangle& corners : triangles) {
    for (const Vec3& corner : corners) box.extend(corner);
  }
  return box;
}

}  // namespace rodasolo::test
