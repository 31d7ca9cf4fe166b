// Small OBJ files whose shapes are known exactly.
#pragma once

#include <cmath>
#include <string>

#include "absl/strings/str_format.h"
#include "base/math.h"

namespace rodasolo::test {

// A box from the origin to `corner`.
inline std::string BoxObj(const Vec3& corner) {
  std::string text;
  for (int i = 0; i < 8; ++i) {
    absl::StrAppendFormat(&text, "v %.9g %.9g %.9g\n", (i & 1) * corner.x(),
                          (i >> 1 & 1) * corner.y(), (i >> 2) * corner.z());
  }
  return text + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
}

struct PrismShape {
  double radius = 0.1;
  double width = 0.08;
  int sides = 24;
  int axle = 1;  // 0, 1 or 2, for X, Y or Z.
  Vec3 center = Vec3::Zero();
};

// Four triangles a side, facing outward. Each has its own vertices, as in an STL file, and the seam
// differs by rounding.
inline std::string PrismObj(const PrismShape& shape) {
  std::string text;
  const auto point = [&](int side, double radius, double end) {
    Vec3 at;
    at[shape.axle] = end * shape.width / 2;
    at[(shape.axle + 1) % 3] = radius * std::cos(2 * kPi * side / shape.sides);
    at[(shape.axle + 2) % 3] = radius * std::sin(2 * kPi * side / shape.sides);
    at += shape.center;
    return absl::StrFormat("v %.9g %.9g %.9g\n", at.x(), at.y(), at.z());
  };
  const double r = shape.radius;
  for (int i = 0; i < shape.sides; ++i) {
    text += point(0, 0, 1) + point(i, r, 1) + point(i + 1, r, 1) + "f -3 -2 -1\n";
    text += point(0, 0, -1) + point(i + 1, r, -1) + point(i, r, -1) + "f -3 -2 -1\n";
    text += point(i, r, -1) + point(i + 1, r, -1) + point(i + 1, r, 1) + "f -3 -2 -1\n";
    text += point(i, r, -1) + point(i + 1, r, 1) + point(i, r, 1) + "f -3 -2 -1\n";
  }
  return text;
}

}  // namespace rodasolo::test
