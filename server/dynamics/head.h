// The first six degrees of freedom of a problem: a chassis's velocity and spin. Every contact and
// every joint of its rover acts on all six, so they are kept dense, and worked on in pairs. The
// others are the tail, which is sparse.
#pragma once

#include <array>
#include <cstring>

#include "base/math.h"

namespace rodasolo {

inline constexpr int kHeadDofs = 6;

// One register of SSE2 or NEON, which every 64-bit processor has.
using Lanes = double __attribute__((vector_size(16)));

struct Head {
  static Head Of(const Vec3& first, const Vec3& second) {
    return {Lanes{first.x(), first.y()}, Lanes{first.z(), second.x()},
            Lanes{second.y(), second.z()}};
  }

  static Head Load(const double* from) {
    Head head;
    std::memcpy(&head, from, sizeof head);
    return head;
  }

  void Store(double* to) const { std::memcpy(to, this, sizeof *this); }

  Vec3 first() const { return {a[0], a[1], b[0]}; }
  Vec3 second() const { return {b[1], c[0], c[1]}; }
  double operator[](int i) const { return (i < 2 ? a : i < 4 ? b : c)[i & 1]; }

  double Dot(const Head& other) const {
    const Lanes sum = a * other.a + b * other.b + c * other.c;
    return sum[0] + sum[1];
  }

  friend Head operator*(double scale, const Head& head) {
    return {scale * head.a, scale * head.b, scale * head.c};
  }
  friend Head operator+(const Head& x, const Head& y) { return {x.a + y.a, x.b + y.b, x.c + y.c}; }
  friend Head operator-(const Head& x, const Head& y) { return {x.a - y.a, x.b - y.b, x.c - y.c}; }
  void operator+=(const Head& other) { *this = *this + other; }
  void operator-=(const Head& other) { *this = *this - other; }

  Lanes a;
  Lanes b;
  Lanes c;
};

// Adds x·yᵀ to the lower triangle of six rows. What lies above it then has no meaning.
inline void AddOuterProduct(const Head& x, const Head& y, std::array<Head, kHeadDofs>& rows) {
#pragma GCC unroll 6
  for (int i = 0; i < kHeadDofs; ++i) {
    rows[i].a += x[i] * y.a;
    if (i >= 2) rows[i].b += x[i] * y.b;
    if (i >= 4) rows[i].c += x[i] * y.c;
  }
}

}  // namespace rodasolo
