// Random numbers that have the same bits on every platform, which the standard distributions do
// not.
#pragma once

#include <cmath>
#include <cstdint>

namespace rodasolo {

// The finaliser of SplitMix64.
inline uint64_t Mix64(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

inline double ToUnitInterval(uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

// Each kind of feature has a stream of its own, so that adding rocks does not move the craters.
class RandomStream {
 public:
  RandomStream(uint64_t seed, uint64_t stream) : key_(Mix64(Mix64(seed) + stream)) {}

  uint64_t Next() { return Mix64(key_ + ++count_); }
  double Uniform(double low, double high) { return low + (high - low) * ToUnitInterval(Next()); }

  // A power law, N(>d) ∝ d⁻², from a fifth of `largest` up to it.
  double Diameter(double largest) { return largest / std::sqrt(Uniform(1, 25)); }

 private:
  uint64_t key_;
  uint64_t count_ = 0;
};

}  // namespace rodasolo
