// Sines and cosines for the step's rotations, at a third of the C library's cost.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/math.h"
#include "dynamics/head.h"

namespace rodasolo {

// The cosine and the sine, each within 2⁻⁵² of the true one.
inline Vec2 CosineAndSine(double angle) {
  if (!(std::abs(angle) < 1e6)) return {std::cos(angle), std::sin(angle)};
  // The nearest whole number of quarter turns comes off in two parts. The first has 33 bits, so its
  // product is exact.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kQuarterHigh = 0x1.921fb544p0;
  constexpr double kQuarterLow = 0x1.0b4611a626331p-34;
  const double rounded = angle * (2 / kPi) + kRounder;
  const double quarters = rounded - kRounder;
  const double x = angle - quarters * kQuarterHigh - quarters * kQuarterLow;

  // Taylor's series in x², of cos x and of (sin x) / x.
  constexpr auto kTerms = [] {
    std::array<std::array<double, 2>, 9> terms{{{1, 1}}};
    for (int i = 1; i < 9; ++i) {
      terms[i][0] = -terms[i - 1][1] / (2 * i);
      terms[i][1] = terms[i][0] / (2 * i + 1);
    }
    return terms;
  }();
  const auto term = [&](int i) { return Lanes{kTerms[i][0], kTerms[i][1]}; };
  const Lanes x2 = {x * x, x * x};
  const Lanes x4 = x2 * x2;
  const Lanes low = term(1) + x2 * term(2) + x4 * (term(3) + x2 * term(4));
  const Lanes high = term(5) + x2 * term(6) + x4 * (term(7) + x2 * term(8));
  const Lanes lead = {1, x};
  const Lanes both = lead + lead * x2 * (low + x4 * x4 * high);

  const auto quadrant = std::bit_cast<uint64_t>(rounded);
  const Vec2 turned = (quadrant & 1) != 0 ? Vec2(-both[1], both[0]) : Vec2(both[0], both[1]);
  return (quadrant & 2) != 0 ? Vec2(-turned) : turned;
}

// About a unit axis.
inline Quat TurnAbout(const Vec3& axis, double angle) {
  const Vec2 half = CosineAndSine(angle / 2);
  return {half.x(), half.y() * axis.x(), half.y() * axis.y(), half.y() * axis.z()};
}

}  // namespace rodasolo
