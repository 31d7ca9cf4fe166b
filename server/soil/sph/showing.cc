#include <algorithm>

#include "soil/sph/state.h"

namespace rodasolo::hybrid {
namespace {

constexpr double kShownDepth = 1.25;  // Spacings below the surface; deeper particles are hidden.

// Patches, by their tile, that are made when they are first touched.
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

  // With those of the map's that they do not replace.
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

}  // namespace

Deformation Show(const State& state, const RutMap& map, uint64_t since, double gravity) {
  const double spacing = map.cell();
  Patches patches(map);
  for (const auto& [cell, height] : state.heaps) patches.Raise(cell, height);
  for (const Plot& plot : state.plots) {
    for (size_t index = 0; index < plot.columns.size(); ++index) {
      const Column& column = plot.columns[index];
      if (column.layers > 0) patches.Raise(plot.CellOfColumn(index), -column.owed);
    }
    for (int i = 0; i < plot.particles.size(); ++i) {
      const Particle particle = plot.particles.At(i);
      const bool outside = plot.Find(plot.CellAt(particle[kX], particle[kY], spacing)) == nullptr;
      if (outside && IsFlying(particle, spacing, gravity)) continue;
      plot.Spread(particle, spacing,
                  [&](const Cell& cell, double height) { patches.Raise(cell, height); });
    }
  }

  Deformation shown;
  for (const Plot& plot : state.plots) {
    ParticleCloud& cloud = shown.particles.emplace_back(ParticleCloud{spacing, plot.origin});
    const Particles& all = plot.particles;
    for (int i = 0; i < all.size(); ++i) {
      const Cell cell = plot.CellAt(all[kX][i], all[kY][i], spacing);
      const Column* column = plot.Find(cell);
      if (column != nullptr && plot.origin.z() + all[kZ][i] <
                                   column->ground + patches.At(cell) - kShownDepth * spacing) {
        continue;
      }
      cloud.positions.insert(cloud.positions.end(), {all[kX][i], all[kY][i], all[kZ][i]});
      cloud.speeds.push_back(Eigen::Vector3f(all[kVx][i], all[kVy][i], all[kVz][i]).norm());
    }
  }
  shown.patches = patches.Take(since);
  return shown;
}

}  // namespace rodasolo::hybrid
