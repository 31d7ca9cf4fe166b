// Particles, as a structure of arrays.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace rodasolo::sph {

// World axes. Positions are relative to the domain's origin, so floats are precise enough.
enum Field : uint8_t {
  // m.
  kX,
  kY,
  kZ,
  // m; the reference position, at which the kernel is evaluated. It lags the position slightly.
  kRefX,
  kRefY,
  kRefZ,
  // m/s.
  kVx,
  kVy,
  kVz,
  // Pa; stress, positive in tension.
  kSxx,
  kSyy,
  kSzz,
  kSxy,
  kSxz,
  kSyz,
  kOpening,        // Opening strain, which must close before it carries pressure.
  kVolume,         // In cubed spacings; constant.
  kContactRadius,  // m; its radius against a wheel.
  kFree,           // 1, or 0 if it is fixed as part of a floor or a wall.
  kDamage,         // From 0 when seeded, to 1 at the residual strength; or kPoured.
  kFields,
};

using Particle = std::array<float, kFields>;

struct Particles {
  std::array<std::vector<float>, kFields> fields;

  int size() const { return static_cast<int>(fields[kX].size()); }
  float* operator[](int field) { return fields[field].data(); }
  const float* operator[](int field) const { return fields[field].data(); }

  void Resize(int count) {
    for (std::vector<float>& field : fields) field.resize(count);
  }
  Particle At(int i) const {
    Particle particle;
    for (int f = 0; f < kFields; ++f) particle[f] = fields[f][i];
    return particle;
  }
  void Add(const Particle& particle) {
    for (int f = 0; f < kFields; ++f) fields[f].push_back(particle[f]);
  }
  // Swaps with the last particle.
  void Remove(int i) {
    for (std::vector<float>& field : fields) {
      field[i] = field.back();
      field.pop_back();
    }
  }
};

}  // namespace rodasolo::sph
