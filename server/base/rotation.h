// Sines and cosines for the step's rotations, at a third of the C library's cost.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/math.h"
#include "base/vec6.h"

namespace rodasolo {

// The cosine and the sine, each within 2⁻⁵² of the true one.
inline Vec2 CosineAndSine(double angle) {
  if (!(std::abs(angle) < 1e6)) return {std::cos(angle), std::sin(angle)};
  // Cody-Waite argument reduction: subtract the nearest multiple of π/2 in two parts. The first
  // part has 33 bits, so its product is exact.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kQuarterHigh = 0x1.921fb544p0;
  constexpr double kQuarterLow = 0x1.0b4611a626331p-34;
  const double rounded = angle * (2 / kPi) + kRounder;
  const double quarters = rounded - kRounder;
  const double x = angle - quarters * kQuarterHigh - quarters * kQuarterLow;

  // Taylor series in x², of cos x and of (sin x) / x.
  constexpr auto kTerms = [] {
    std::array<std::array<double, 2>, 9> terms{{{1, 1}}};
    for (int i = 1; i < 9; ++i) {
      terms[i][0] = -terms[i - 1][1] / (2 * i);
      terms[i][1] = terms[i][0] / (2 * i + 1);
    }
    return terms;
  }();
  const auto term = [&](int i) { return Double2{kTerms[i][0], kTerms[i][1]}; };
  const Double2 x2 = {x * x, x * x};
  const Double2 x4 = x2 * x2;
  const Double2 low = term(1) + x2 * term(2) + x4 * (term(3) + x2 * term(4));
  const Double2 high = term(5) + x2 * term(6) + x4 * (term(7) + x2 * term(8));
  const Double2 lead = {1, x};
  const Double2 result = lead + lead * x2 * (low + x4 * x4 * high);

  const auto quadrant = std::bit_cast<uint64_t>(rounded);
  const Vec2 rotated =
      (quadrant & 1) != 0 ? Vec2(-result[1], result[0]) : Vec2(result[0], result[1]);
  return (quadrant & 2) != 0 ? Vec2(-rotated) : rotated;
}

// The axis must be a unit vector.
inline Quat RotationAbout(const Vec3& axis, double angle) {
  const Vec2 half = CosineAndSine(angle / 2);
  return {half.x(), half.y() * axis.x(), half.y() * axis.y(), half.y() * axis.z()};
}

}  // namespace rodasolo
