// Highway compiles this file once for each SIMD target.
#include "soil/sph/cpu/kernels.h"

#include <algorithm>
#include <cctype>

// A block has eight lanes, so wider targets would gain nothing, and scalable vectors cannot be held
// in arrays. The scalar target is always built, as the baseline.
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_SCALAR))

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soil/sph/cpu/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rodasolo::sph::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlock>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Floats()));

HWY_INLINE V All(float value) { return hn::Set(Floats(), value); }
HWY_INLINE V Get(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void Put(V value, float* to) { hn::StoreU(value, Floats(), to); }

struct V3 {
  V x, y, z;
};
struct V4 {
  V x, y, z, w;
};

HWY_INLINE V3 Zero3() { return {All(0), All(0), All(0)}; }
HWY_INLINE V3 Plus(const V3& a, const V3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE V3 Minus(const V4& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 Times(const V3& a, V b) { return {a.x * b, a.y * b, a.z * b}; }
HWY_INLINE V Dot(const V3& a, const V3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE V3 Get3(float* const* from, int i) {
  return {Get(from[0] + i), Get(from[1] + i), Get(from[2] + i)};
}
HWY_INLINE void Put3(const V3& value, float* const* to, int i) {
  Put(value.x, to[0] + i);
  Put(value.y, to[1] + i);
  Put(value.z, to[2] + i);
}
HWY_INLINE V3 GradientOf(const Pairs& pairs, int lane) {
  return {Get(&pairs.gradient[0][lane]), Get(&pairs.gradient[1][lane]),
          Get(&pairs.gradient[2][lane])};
}

// Each lane gets quads[stride × its index]. Loading and transposing whole quads is several times
// faster than the hardware's gather.
template <size_t stride>
HWY_INLINE V4 Gather(const Quad* quads, const int32_t* index) {
  const auto quad = [&](int lane) HWY_ATTR {
    return quads[stride * static_cast<uint32_t>(index[lane])].values.data();
  };
#if HWY_TARGET == HWY_SCALAR
  return {All(quad(0)[0]), All(quad(0)[1]), All(quad(0)[2]), All(quad(0)[3])};
#else
  const Floats d;
  const auto row = [&](int lane) HWY_ATTR {
#if HWY_TARGET == HWY_AVX2
    const hn::Half<Floats> half;
    return hn::Combine(d, hn::Load(half, quad(lane + 4)), hn::Load(half, quad(lane)));
#else
    return hn::Load(d, quad(lane));
#endif
  };
  const V a = row(0);
  const V b = row(1);
  const V c = row(2);
  const V e = row(3);
  const V low_ac = hn::InterleaveLower(d, a, c);
  const V low_be = hn::InterleaveLower(d, b, e);
  const V high_ac = hn::InterleaveUpper(d, a, c);
  const V high_be = hn::InterleaveUpper(d, b, e);
  return {hn::InterleaveLower(d, low_ac, low_be), hn::InterleaveUpper(d, low_ac, low_be),
          hn::InterleaveLower(d, high_ac, high_be), hn::InterleaveUpper(d, high_ac, high_be)};
#endif
}

HWY_INLINE void Scatter(const V4& value, Quad* to) {
  hn::StoreInterleaved4(value.x, value.y, value.z, value.w, Floats(), to->values.data());
}

// For each mask, the indices of its set lanes, followed by their count. Highway 1.0's CompressStore
// would copy such a table on every call.
constexpr auto kSetLanes = [] {
  std::array<std::array<int32_t, kLanes + 1>, 1 << kLanes> table = {};
  for (int mask = 0; mask < 1 << kLanes; ++mask) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][table[mask][kLanes]++] = lane;
    }
  }
  return table;
}();

using NeighbourList = std::array<int32_t, kMaxNeighbours + kBlock>;

// Returns the neighbour count. Here the lanes are candidates, from three adjacent cells.
HWY_INLINE int ListNeighbours(const KernelData& data, int i, NeighbourList& list) {
  const float* x = data.fields[kRefX];
  const float* y = data.fields[kRefY];
  const float* z = data.fields[kRefZ];
  const V3 ref = {All(x[i]), All(y[i]), All(z[i])};
  const V squared_radius = All(kSearchRadius * data.spacing * kSearchRadius * data.spacing);
  int count = 0;
  for (int row = 0; row < 9; ++row) {
    const int cell =
        data.cell_of[i] + (row / 3 - 1) * data.y_stride + (row % 3 - 1) * data.z_stride;
    const int end = data.cell_start[cell + 2];
    for (int j = data.cell_start[cell - 1]; j < end; j += kLanes) {
      const V3 apart = {Get(x + j) - ref.x, Get(y + j) - ref.y, Get(z + j) - ref.z};
      const V square = Dot(apart, apart);
      std::array<uint8_t, 8> bits;
      hn::StoreMaskBits(Floats(), hn::And(hn::Lt(square, squared_radius), hn::Gt(square, All(0))),
                        bits.data());
      const auto& lanes = kSetLanes[bits[0] & ((1U << std::min(kLanes, end - j)) - 1)];
      hn::StoreU(hn::LoadU(Ints(), lanes.data()) + hn::Set(Ints(), j), Ints(), &list[count]);
      count = std::min(count + lanes[kLanes], kMaxNeighbours);
    }
  }
  return count;
}

// Evaluates Wendland's C2 kernel for each pair, with q = distance / (2 × spacing):
//   W = kKernelScale (1 − q)⁴ (1 + 4q),   |∇W| = kGradientScale q (1 − q)³ / spacing
// The sum Σ Vj Wij gives the density correction, and overlaps give the particle shifting.
HWY_INLINE void EvaluateKernel(const KernelData& data, int i, int lane, Pairs* begin, Pairs* end) {
  const V3 ref = Get3(&data.fields[kRefX], i);
  const V to_q = All(0.5F / data.spacing);
  const V scale = All(kGradientScale / data.spacing);
  const V shift_distance = All(kShiftDistance * data.spacing);
  V3 gradient_sum = Zero3();
  V3 overlap = Zero3();
  V packing = Get(data.fields[kVolume] + i);
  for (Pairs* pairs = begin; pairs != end; ++pairs) {
    const V4 other = Gather<1>(data.refs, &pairs->other[lane]);
    const V3 apart = Minus(other, ref);
    const V distance = hn::Sqrt(Dot(apart, apart) + All(1e-20F));
    const V3 toward = Times(apart, All(1) / distance);
    // The gradient is held at its peak for close pairs, which prevents the pairing instability.
    const V q = hn::Max(distance * to_q, All(0.25F));
    const V rest = All(1) - q;
    const V3 gradient = Times(toward, scale * q * (rest * rest * rest));
    Put(gradient.x, &pairs->gradient[0][lane]);
    Put(gradient.y, &pairs->gradient[1][lane]);
    Put(gradient.z, &pairs->gradient[2][lane]);
    const V weight = other.w * (rest * rest) * (rest * rest) * (All(1) + All(4) * q);
    packing = packing + hn::IfThenElseZero(distance > All(1e-9F), weight);
    gradient_sum = Plus(gradient_sum, Times(gradient, other.w));
    overlap = Plus(overlap, Times(toward, hn::Max(shift_distance - distance, All(0))));
  }
  Put3(gradient_sum, data.gradient_sum.data(), i);
  const V3 normal = Get3(&data.fields[kSxx], i);
  const V explained =
      All(1 + kDensityTolerance) - (normal.x + normal.y + normal.z) * All(1 / (3 * data.bulk));
  Put(All(kExpansionRate * data.sound_speed / data.spacing) *
          hn::Max(packing * All(kKernelScale) - explained, All(0)),
      data.expansion + i);
  const V3 shift = Times(overlap, All(-kShiftShare) * Get(data.fields[kFree] + i));
  Put3(Plus(Get3(&data.fields[kX], i), shift), &data.fields[kX], i);
}

void FindPairsIn(const KernelData& data, Chunk& chunk) {
  chunk.start[0] = 0;
  for (int block = 0; block < chunk.blocks; ++block) {
    const int first = chunk.first + block * kBlock;
    std::array<NeighbourList, kBlock> lists;
    int longest = 0;
    for (int lane = 0; lane < kBlock; ++lane) {
      const int i = first + lane;
      const auto self = hn::Set(Ints(), i);
      NeighbourList& list = lists[lane];
      for (int k = 0; k < kMaxNeighbours; k += kLanes) hn::StoreU(self, Ints(), &list[k]);
      const int count = i < data.count ? ListNeighbours(data, i, list) : 0;
      hn::StoreU(self, Ints(), &list[count]);
      longest = std::max(longest, count);
    }
    const int end = chunk.start[block + 1] = chunk.start[block] + longest;
    if (static_cast<int>(chunk.pairs.size()) < end) chunk.pairs.resize(end + kMaxNeighbours);
    Pairs* pairs = chunk.pairs.data() + chunk.start[block];
    for (int k = 0; k < longest; ++k) {
      HWY_UNROLL(8)
      for (int lane = 0; lane < kBlock; ++lane) pairs[k].other[lane] = lists[lane][k];
    }
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      EvaluateKernel(data, first + lane, lane, pairs, pairs + longest);
    }
  }
}

// A symmetric tensor.
struct Stress {
  V3 normal;  // xx, yy, zz.
  V xy, xz, yz;
};

HWY_INLINE V3 Apply(const Stress& s, const V3& v) {
  return {Dot({s.normal.x, s.xy, s.xz}, v), Dot({s.xy, s.normal.y, s.yz}, v),
          Dot({s.xz, s.yz, s.normal.z}, v)};
}

// The elastic predictor: Hooke's law with the Jaumann rate, where D and Ω are the symmetric and
// skew parts of the substep's displacement gradient, whose rows are `u`, `v` and `w`:
//   Δσ = K tr(D) I + 2G dev(D) + Ωσ − σΩ
HWY_INLINE Stress TrialStress(const KernelData& data, const Stress& s, const V3& u, const V3& v,
                              const V3& w) {
  const V shear = All(data.shear);
  const V volumetric = All(data.bulk - data.shear * 2 / 3) * (u.x + v.y + w.z);
  const V xy = All(0.5F) * (u.y - v.x);
  const V xz = All(0.5F) * (u.z - w.x);
  const V yz = All(0.5F) * (v.z - w.y);
  const V3& n = s.normal;
  return {{n.x + volumetric + All(2) * (shear * u.x + xy * s.xy + xz * s.xz),
           n.y + volumetric + All(2) * (shear * v.y - xy * s.xy + yz * s.yz),
           n.z + volumetric + All(2) * (shear * w.z - xz * s.xz - yz * s.yz)},
          s.xy + shear * (u.y + v.x) + xy * (n.y - n.x) + xz * s.yz + yz * s.xz,
          s.xz + shear * (u.z + w.x) + xz * (n.z - n.x) + xy * s.yz - yz * s.xy,
          s.yz + shear * (v.z + w.y) + yz * (n.z - n.y) - xy * s.xz - xz * s.xy};
}

// The sine of three times the Lode angle, -(3 √3 / 2) J3, of a deviator whose J2 is 1. It is 1 in
// triaxial compression, 0 in pure shear and -1 in triaxial extension.
HWY_INLINE V LodeParameter(const V3& normal, const V3& across) {
  const V determinant = normal.x * normal.y * normal.z + All(2) * across.x * across.y * across.z -
                        normal.x * across.z * across.z - normal.y * across.y * across.y -
                        normal.z * across.x * across.x;
  return hn::Min(hn::Max(All(-2.598F) * determinant, All(-1)), All(1));
}

// Returns the stress radially to the Drucker-Prager yield surface, at constant volume:
//   √J2 ≤ μ p / (1 - e sin 3θ) + c,   p ≥ 0
// p is the pressure, θ the Lode angle and e its weight. μ and c soften with the damage. Tension is
// cut off, and becomes opening strain.
HWY_INLINE Stress ReturnMap(const KernelData& data, const Stress& s, V& opening, V& damage) {
  const V mean = (s.normal.x + s.normal.y + s.normal.z) * All(1.0F / 3);
  const V3 deviator = {s.normal.x - mean, s.normal.y - mean, s.normal.z - mean};
  const V tension = mean + All(data.bulk) * opening;
  const V pressure = hn::Max(hn::Neg(tension), All(0));
  opening = hn::Min(hn::Max(tension, All(0)) * All(1 / data.bulk), All(kMaxOpening));
  const V intact = hn::Max(All(1) - opening * All(1 / kCrackOpening), All(0));
  const V friction =
      All(data.friction) + hn::Max(damage, All(0)) * All(data.residual_friction - data.friction);
  const V cohesion =
      All(data.cohesion) + hn::Abs(damage) * All(data.residual_cohesion - data.cohesion);
  const V3 across = {s.xy, s.xz, s.yz};
  const V load = hn::Sqrt(All(0.5F) * Dot(deviator, deviator) + Dot(across, across) + All(1e-12F));
  const V per_load = All(1) / load;
  const V lode = LodeParameter(Times(deviator, per_load), Times(across, per_load));
  const V strength =
      friction * pressure / (All(1) - All(data.lode_weight) * lode) + cohesion * intact;
  const V slip = hn::Max(load - strength, All(0)) * All(1 / (kSofteningStrain * data.shear));
  damage = hn::IfThenElse(damage < All(0), damage, hn::Min(damage + slip, All(1)));
  const V kept = hn::Min(strength * per_load, All(1));
  return {
      {kept * deviator.x - pressure, kept * deviator.y - pressure, kept * deviator.z - pressure},
      kept * s.xy,
      kept * s.xz,
      kept * s.yz};
}

// The SPH velocity gradient, and the artificial viscosity:
//   ∇vi = Σ Vj (vj − vi) ⊗ ∇Wij,   ai = kViscosity c spacing Σ Vj min(0, (vj − vi)·∇Wij) ∇Wij
HWY_INLINE void StressLanes(const KernelData& data, int i, int lane, const Pairs* begin,
                            const Pairs* end) {
  const V3 velocity = Get3(&data.fields[kVx], i);
  V3 u = Zero3();
  V3 v = Zero3();
  V3 w = Zero3();
  V3 drag = Zero3();
  for (const Pairs* pairs = begin; pairs != end; ++pairs) {
    const V4 other = Gather<1>(data.velocities, &pairs->other[lane]);
    const V3 relative = Times(Minus(other, velocity), other.w);
    const V3 gradient = GradientOf(*pairs, lane);
    u = Plus(u, Times(gradient, relative.x));
    v = Plus(v, Times(gradient, relative.y));
    w = Plus(w, Times(gradient, relative.z));
    // Viscosity acts only on approaching pairs, or it would hold loose soil together.
    drag = Plus(drag, Times(gradient, hn::Min(Dot(relative, gradient), All(0))));
  }
  Put3(Times(drag, All(kViscosity * data.sound_speed * data.spacing)), data.drag.data(), i);

  const auto& f = data.fields;
  const V dt = All(data.dt);
  const Stress old = {Get3(&f[kSxx], i), Get(f[kSxy] + i), Get(f[kSxz] + i), Get(f[kSyz] + i)};
  V opening = Get(f[kOpening] + i) - dt * Get(data.expansion + i);
  V damage = Get(f[kDamage] + i);
  const Stress now = ReturnMap(
      data, TrialStress(data, old, Times(u, dt), Times(v, dt), Times(w, dt)), opening, damage);
  Put(damage, f[kDamage] + i);
  Put(opening, f[kOpening] + i);
  Put3(now.normal, &f[kSxx], i);
  Put3({now.xy, now.xz, now.yz}, &f[kSxy], i);

  const V volume = Get(f[kVolume] + i);
  const auto damped = [&](V from, V to)
                          HWY_ATTR { return volume * (to + All(kDampingTime) * (to - from)); };
  std::array<std::array<Quad, kLanes>, 2> halves;
  Scatter({damped(old.normal.x, now.normal.x), damped(old.normal.y, now.normal.y),
           damped(old.normal.z, now.normal.z), damped(old.xy, now.xy)},
          halves[0].data());
  Scatter({damped(old.xz, now.xz), damped(old.yz, now.yz), All(0), All(0)}, halves[1].data());
  Quad* out = data.stresses + 2 * static_cast<size_t>(i);
  for (int k = 0; k < kLanes; ++k) {
    *out++ = halves[0][k];
    *out++ = halves[1][k];
  }
}

HWY_INLINE Stress StressOf(const KernelData& data, const int32_t* index) {
  const V4 a = Gather<2>(data.stresses, index);
  const V4 b = Gather<2>(data.stresses + 1, index);
  return {{a.x, a.y, a.z}, a.w, b.x, b.y};
}

// The momentum equation, by symplectic Euler:
//   dvi/dt = Σ Vj (σi + σj) ∇Wij / ρ + g + ai
// The sum is the adjoint of ∇v, so pairs conserve momentum and create no energy. Returns each
// particle's squared distance from its reference position.
HWY_INLINE V MotionLanes(const KernelData& data, int i, int lane, const Pairs* begin,
                         const Pairs* end) {
  const auto& f = data.fields;
  const V volume = Get(f[kVolume] + i);
  std::array<int32_t, kLanes> self;
  hn::StoreU(hn::Iota(Ints(), i), Ints(), self.data());
  V3 force =
      Apply(StressOf(data, self.data()), Times(Get3(data.gradient_sum.data(), i), All(1) / volume));
  for (const Pairs* pairs = begin; pairs != end; ++pairs) {
    force = Plus(force, Apply(StressOf(data, &pairs->other[lane]), GradientOf(*pairs, lane)));
  }
  const V3 gravity = {All(data.gravity[0]), All(data.gravity[1]), All(data.gravity[2])};
  const V3 pull =
      Plus(Plus(Times(force, All(1 / data.density)), gravity), Get3(data.drag.data(), i));
  V3 velocity = Plus(Get3(&f[kVx], i), Times(pull, All(data.dt)));
  const V max_speed = All(kMaxStepLength * data.spacing / data.dt);
  velocity = Times(velocity, Get(f[kFree] + i) * max_speed /
                                 hn::Max(hn::Sqrt(Dot(velocity, velocity)), max_speed));
  const V3 position = Plus(Get3(&f[kX], i), Times(velocity, All(data.dt)));
  Put3(velocity, &f[kVx], i);
  Put3(position, &f[kX], i);
  Scatter({velocity.x, velocity.y, velocity.z, volume}, data.velocities + i);
  const V3 drift = Plus(position, Times(Get3(&f[kRefX], i), All(-1)));
  return Dot(drift, drift);
}

void UpdateStressIn(const KernelData& data, const Chunk& chunk) {
  const Pairs* pairs = chunk.pairs.data();
  for (int block = 0; block < chunk.blocks; ++block) {
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      StressLanes(data, chunk.first + block * kBlock + lane, lane, pairs + chunk.start[block],
                  pairs + chunk.start[block + 1]);
    }
  }
}

void UpdateMotionIn(const KernelData& data, Chunk& chunk) {
  const Pairs* pairs = chunk.pairs.data();
  V drift = All(0);
  for (int block = 0; block < chunk.blocks; ++block) {
    for (int lane = 0; lane < kBlock; lane += kLanes) {
      drift =
          hn::Max(drift, MotionLanes(data, chunk.first + block * kBlock + lane, lane,
                                     pairs + chunk.start[block], pairs + chunk.start[block + 1]));
    }
  }
  chunk.drift = hn::GetLane(hn::MaxOfLanes(Floats(), drift));
}

int64_t TargetIn() { return HWY_TARGET; }

}  // namespace
}  // namespace rodasolo::sph::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rodasolo::sph {
namespace {

HWY_EXPORT(FindPairsIn);
HWY_EXPORT(UpdateStressIn);
HWY_EXPORT(UpdateMotionIn);
HWY_EXPORT(TargetIn);

std::string NameOfTarget(int64_t target) {
  std::string name = hwy::TargetName(target);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

// Cached before any target is pinned.
const std::vector<int64_t>& RunnableTargets() {
  static const auto* const kTargets = new std::vector(hwy::SupportedAndGeneratedTargets());
  return *kTargets;
}

}  // namespace

void FindPairs(const KernelData& data, Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(FindPairsIn)(data, chunk);
}

void UpdateStress(const KernelData& data, const Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(UpdateStressIn)(data, chunk);
}

void UpdateMotion(const KernelData& data, Chunk& chunk) {
  HWY_DYNAMIC_DISPATCH(UpdateMotionIn)(data, chunk);
}

std::vector<std::string> SimdTargets() {
  std::vector<std::string> names;
  for (const int64_t target : RunnableTargets()) names.push_back(NameOfTarget(target));
  return names;
}

std::string CurrentSimdTarget() { return NameOfTarget(HWY_DYNAMIC_DISPATCH(TargetIn)()); }

bool UseSimdTarget(const std::string& name) {
  const auto target = std::ranges::find(RunnableTargets(), name, NameOfTarget);
  if (target == RunnableTargets().end()) return false;
  hwy::GetChosenTarget().Update(*target);
  return true;
}

}  // namespace rodasolo::sph
#endif
