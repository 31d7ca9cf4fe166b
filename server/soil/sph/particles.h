// Particles, as one array of floats for each of their numbers.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace rodasolo::hybrid {

// Axes are the world's. Positions are from an origin nearby, so that floats are enough.
enum Field : uint8_t {
  // m.
  kX,
  kY,
  kZ,
  // m; where its neighbours take it to be. It trails the position by a small part of the spacing.
  kSiteX,
  kSiteY,
  kSiteZ,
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
  kSlack,   // The strain by which it has come apart, and must close before it bears again.
  kVolume,  // Cubes of the spacing. It never changes.
  kReach,   // m from its centre at which it touches a wheel.
  kFree,    // 1, or 0 if it is held still as part of a floor or a wall.
  kWear,    // 0 as it was seeded, to 1 once it has sheared to its residual strength.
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
  // The last takes its place.
  void Remove(int i) {
    for (std::vector<float>& field : fields) {
      field[i] = field.back();
      field.pop_back();
    }
  }
};

}  // namespace rodasolo::hybrid
