// A spatial vector (a twist or a wrench), with its linear part first, held in three SIMD registers.
#pragma once

#include <array>
#include <cstring>

#include "base/math.h"

namespace rodasolo {

// One SSE2 or NEON register.
using Double2 = double __attribute__((vector_size(16)));

struct Vec6 {
  static Vec6 Of(const Vec3& linear, const Vec3& angular) {
    return {Double2{linear.x(), linear.y()}, Double2{linear.z(), angular.x()},
            Double2{angular.y(), angular.z()}};
  }

  static Vec6 Load(const double* from) {
    Vec6 vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
  }

  void Store(double* to) const { std::memcpy(to, this, sizeof *this); }

  Vec3 linear() const { return {a[0], a[1], b[0]}; }
  Vec3 angular() const { return {b[1], c[0], c[1]}; }
  double operator[](int i) const { return (i < 2 ? a : i < 4 ? b : c)[i & 1]; }

  double Dot(const Vec6& other) const {
    const Double2 sum = a * other.a + b * other.b + c * other.c;
    return sum[0] + sum[1];
  }

  friend Vec6 operator*(double scale, const Vec6& x) {
    return {scale * x.a, scale * x.b, scale * x.c};
  }
  friend Vec6 operator+(const Vec6& x, const Vec6& y) { return {x.a + y.a, x.b + y.b, x.c + y.c}; }
  friend Vec6 operator-(const Vec6& x, const Vec6& y) { return {x.a - y.a, x.b - y.b, x.c - y.c}; }
  void operator+=(const Vec6& other) { *this = *this + other; }
  void operator-=(const Vec6& other) { *this = *this - other; }

  Double2 a;
  Double2 b;
  Double2 c;
};

// Adds x·yᵀ to the lower triangle of a 6 × 6 matrix. The upper triangle becomes undefined.
inline void AddOuterProduct(const Vec6& x, const Vec6& y, std::array<Vec6, 6>& rows) {
#pragma GCC unroll 6
  for (int i = 0; i < 6; ++i) {
    rows[i].a += x[i] * y.a;
    if (i >= 2) rows[i].b += x[i] * y.b;
    if (i >= 4) rows[i].c += x[i] * y.c;
  }
}

}  // namespace rodasolo
