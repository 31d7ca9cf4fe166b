#include <algorithm>
#include <numeric>

#include "soil/sph/state.h"

namespace rodasolo::sph {
namespace {

constexpr double kVisibleDepth = 1.25;  // Spacings below the surface; deeper particles are hidden.
// Spacings. A column of stirred soil has smaller gaps, where its particles lie in the next columns.
constexpr double kAloftGap = 5;

// Patches are created on first access.
class Patches {
 public:
  explicit Patches(const RutMap& map) : map_(map) {}

  float& At(const Cell& cell) {
    constexpr int kSide = RutMap::kTileSide;
    const Cell corner = {cell[0] & -kSide, cell[1] & -kSide};
    if (last_ == nullptr || last_->first != corner) last_ = &*patches_.try_emplace(corner).first;
    SurfacePatch& patch = last_->second;
    if (patch.offsets.empty()) {
      patch = {kSide, kSide, Vec2::Constant(map_.cell()), map_.CenterOf(corner)};
      for (int i = 0; i < kSide * kSide; ++i) {
        patch.offsets.push_back(
            static_cast<float>(-map_.At({corner[0] + i % kSide, corner[1] + i / kSide}).depth));
      }
    }
    return patch.offsets[(cell[1] - corner[1]) * kSide + cell[0] - corner[0]];
  }

  void Raise(const Cell& cell, double height) { At(cell) += static_cast<float>(height); }

  // Also returns the map's changed patches that these do not replace.
  std::vector<SurfacePatch> Take(uint64_t since) {
    std::vector<SurfacePatch> all = map_.ChangedSince(since);
    std::erase_if(all, [&](const SurfacePatch& patch) {
      return patches_.contains(map_.IndexOf(patch.corner));
    });
    for (auto& [corner, patch] : patches_) all.push_back(std::move(patch));
    return all;
  }

 private:
  const RutMap& map_;
  std::map<Cell, SurfacePatch> patches_;
  std::pair<const Cell, SurfacePatch>* last_ = nullptr;  // The next cell is usually in it too.
};

// For each particle, whether a body holds it above the ground, or it is falling from one. In each
// column, those are the particles above a gap of several spacings.
std::vector<bool> ParticlesAloft(const Domain& domain, double spacing) {
  const Particles& particles = domain.particles;
  std::vector<bool> aloft(particles.size());
  if (domain.bodies.empty()) return aloft;
  std::vector<int> order(particles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return particles[kZ][i]; });
  std::vector<double> tops(domain.columns.size(), kInfinity);
  for (const int i : order) {
    const Column* column = domain.Find(domain.CellAt(particles[kX][i], particles[kY][i], spacing));
    if (column == nullptr) continue;
    double& top = tops[column - domain.columns.data()];
    aloft[i] = particles[kZ][i] > top + kAloftGap * spacing;
    if (!aloft[i]) top = particles[kZ][i];
  }
  return aloft;
}

}  // namespace

Deformation DeformationOf(const State& state, const RutMap& map, uint64_t since, double gravity) {
  const double spacing = map.cell();
  Patches patches(map);
  for (const auto& [cell, height] : state.deposits) patches.Raise(cell, height);
  for (const Domain& domain : state.domains) {
    for (size_t index = 0; index < domain.columns.size(); ++index) {
      const Column& column = domain.columns[index];
      if (column.layers > 0) patches.Raise(domain.CellOfColumn(index), -column.withdrawn);
    }
    const std::vector<bool> aloft = ParticlesAloft(domain, spacing);
    for (int i = 0; i < domain.particles.size(); ++i) {
      if (aloft[i]) continue;
      const Particle particle = domain.particles.At(i);
      const bool outside =
          domain.Find(domain.CellAt(particle[kX], particle[kY], spacing)) == nullptr;
      if (outside && IsFlying(particle, spacing, gravity)) continue;
      domain.Spread(particle, spacing,
                    [&](const Cell& cell, double height) { patches.Raise(cell, height); });
    }
  }

  Deformation shown;
  for (const Domain& domain : state.domains) {
    ParticleCloud& cloud = shown.particles.emplace_back(ParticleCloud{spacing, domain.origin});
    const Particles& all = domain.particles;
    for (int i = 0; i < all.size(); ++i) {
      const Cell cell = domain.CellAt(all[kX][i], all[kY][i], spacing);
      const Column* column = domain.Find(cell);
      if (column != nullptr && domain.origin.z() + all[kZ][i] <
                                   column->ground + patches.At(cell) - kVisibleDepth * spacing) {
        continue;
      }
      cloud.positions.insert(cloud.positions.end(), {all[kX][i], all[kY][i], all[kZ][i]});
      cloud.speeds.push_back(Eigen::Vector3f(all[kVx][i], all[kVy][i], all[kVz][i]).norm());
    }
  }
  shown.patches = patches.Take(since);
  return shown;
}

}  // namespace rodasolo::sph
