#include "soil/sph/layout.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rodasolo::hybrid {
namespace {

constexpr double kFurthestThrow = 1000;  // Spacings; a particle comes down here at the latest.
constexpr int kFurthestRoll = 32;        // Cells.

using Claims = std::vector<const Claim*>;

// Windows whose bounds come within two cells of each other are one body.
std::vector<Claims> GroupsOf(std::span<const Claim> claims, double spacing) {
  std::vector<Eigen::AlignedBox2d> bounds;
  std::vector<size_t> leader(claims.size());
  std::iota(leader.begin(), leader.end(), 0);
  for (size_t i = 0; i < claims.size(); ++i) {
    bounds.push_back(claims[i].window.Bounds());
    for (size_t j = 0; j < i; ++j) {
      if (leader[i] == leader[j] || bounds[i].exteriorDistance(bounds[j]) > 2 * spacing) continue;
      const auto [kept, joined] = std::minmax({leader[i], leader[j]});
      std::ranges::replace(leader, joined, kept);
    }
  }
  std::vector<Claims> groups(claims.size());
  for (size_t i = 0; i < claims.size(); ++i) groups[leader[i]].push_back(&claims[i]);
  std::erase(groups, Claims());
  return groups;
}

class Layout {
 public:
  Layout(const Seeder& seeder, std::vector<Plot>& plots)
      : seeder_(seeder), land_(seeder.land), spacing_(seeder.medium.spacing), plots_(plots) {}

  absl::Status Run(std::span<const Claim> claims, Backend& backend) {
    std::vector<Plot> old = std::exchange(plots_, {});
    std::vector<size_t> fresh;
    const std::vector<Claims> groups = GroupsOf(claims, spacing_);
    for (const Claims& group : groups) {
      const auto same = std::ranges::find_if(old, [&](const Plot& plot) {
        return std::ranges::equal(plot.wheels, group, {}, {}, &Claim::wheel);
      });
      if (same != old.end() && std::ranges::none_of(group, &Claim::moved)) {
        plots_.push_back(std::move(*same));
        old.erase(same);
      } else {
        fresh.push_back(plots_.size());
        plots_.push_back(EmptyPlot(group));
      }
    }
    for (const size_t p : fresh) Fill(plots_[p], groups[p], old);

    std::vector<Handover> handovers;
    handovers.reserve(old.size() + plots_.size());
    for (Plot& plot : old) handovers.push_back({&plot, HeirOf(plot)});
    for (size_t p = 0; p < plots_.size(); ++p) {
      if (!std::ranges::binary_search(fresh, p)) handovers.push_back({&plots_[p], &plots_[p]});
    }
    return backend.Relocate({handovers, plots_, spacing_, seeder_.gravity}, [&] {
      for (const Plot& plot : old) Dissolve(plot);
      for (Plot& plot : plots_) RehomeStrays(plot);
      for (const size_t p : fresh) HoldEdges(plots_[p], spacing_, seeder_.gravity);
    });
  }

 private:
  // The plot that its first wheel is in now, or null.
  Plot* HeirOf(const Plot& old) {
    const auto heir = std::ranges::find_if(plots_, [&](const Plot& plot) {
      return std::ranges::binary_search(plot.wheels, old.wheels[0]);
    });
    return heir == plots_.end() ? nullptr : &*heir;
  }

  Plot EmptyPlot(const Claims& group) const {
    Plot plot{.plane = group[0]->window.plane};
    Eigen::AlignedBox2d bounds;
    for (const Claim* claim : group) {
      plot.wheels.push_back(claim->wheel);
      bounds.extend(claim->window.Bounds());
    }
    plot.first = land_.map.IndexOf(bounds.min());
    const Cell last = land_.map.IndexOf(bounds.max());
    plot.size = {last[0] - plot.first[0] + 1, last[1] - plot.first[1] + 1};
    plot.origin = {plot.first[0] * spacing_, plot.first[1] * spacing_, group[0]->window.hub.z()};
    plot.columns.resize(static_cast<size_t>(plot.size[0]) * plot.size[1]);
    return plot;
  }

  // Takes over the columns that were in use, and seeds the rest.
  void Fill(Plot& plot, const Claims& group, std::vector<Plot>& old) const {
    for (size_t index = 0; index < plot.columns.size(); ++index) {
      const Cell cell = plot.CellOfColumn(index);
      double layers = 0;
      for (const Claim* claim : group) {
        if (claim->window.layers <= layers || !claim->window.Holds(land_.map.CenterOf(cell)))
          continue;
        layers = claim->window.layers;
        plot.plane = claim->window.plane;
      }
      if (layers == 0) continue;
      for (Plot& before : old) {
        if (Column* column = before.Find(cell)) plot.columns[index] = std::exchange(*column, {});
      }
      seeder_.Seed(plot, index, layers);
    }
  }

  void Dissolve(const Plot& old) {
    for (size_t index = 0; index < old.columns.size(); ++index) {
      const Column& column = old.columns[index];
      if (column.layers > 0) land_.heaps[old.CellOfColumn(index)] -= column.owed;
    }
    Plot* const heir = HeirOf(old);
    for (int i = 0; i < old.particles.size(); ++i) Place(old.particles.At(i), old, heir);
  }

  void RehomeStrays(Plot& plot) {
    Particles& particles = plot.particles;
    for (int i = particles.size() - 1; i >= 0; --i) {
      const Column* column = plot.Find(plot.CellAt(particles[kX][i], particles[kY][i], spacing_));
      if (column != nullptr && IsOverFloor(*column, plot.origin.z() + particles[kZ][i])) continue;
      const Particle particle = particles.At(i);
      particles.Remove(i);
      Place(particle, plot, &plot);
    }
  }

  bool IsOverFloor(const Column& column, double z) const { return z > column.Bottom(spacing_); }

  // `heir` keeps a particle that is flying over no plot.
  void Place(Particle particle, const Plot& from, Plot* heir) {
    const Cell cell = from.CellAt(particle[kX], particle[kY], spacing_);
    const Vec3 at(particle[kX], particle[kY], particle[kZ]);
    const double z = from.origin.z() + at.z();
    Plot* home = heir != nullptr && heir->Find(cell) != nullptr ? heir : PlotOver(cell);
    if (home != nullptr) {
      if (!IsOverFloor(*home->Find(cell), z)) home = nullptr;
    } else if (IsFlying(particle, spacing_, seeder_.gravity)) {
      const bool flies_on = heir != nullptr && z > TopOf(cell, from) &&
                            (at + from.origin - heir->origin).norm() < kFurthestThrow * spacing_;
      if (flies_on) {
        home = heir;
      } else {
        RollDownhill(particle, from);
      }
    }
    if (home == nullptr) return Fold(particle, from);
    for (int axis = 0; axis < 3; ++axis) {
      const double shift = from.origin[axis] - home->origin[axis];
      for (const int field : {kX + axis, kSiteX + axis}) {
        particle[field] = static_cast<float>(particle[field] + shift);
      }
    }
    home->particles.Add(particle);
  }

  // m, world z.
  double TopOf(const Cell& cell, const Plot& near) const {
    return land_.Height(land_.map.CenterOf(cell), near.plane) + land_.Offset(cell);
  }

  // Soil that lands outside the plots would otherwise pile up in spires.
  void RollDownhill(Particle& particle, const Plot& from) {
    for (int step = 0; step < kFurthestRoll; ++step) {
      const Cell cell = from.CellAt(particle[kX], particle[kY], spacing_);
      double steepest = seeder_.medium.ResidualFriction();
      Vec2 way = Vec2::Zero();
      for (int k = 0; k < 9; ++k) {
        const Cell by = {k % 3 - 1, k / 3 - 1};
        const Cell next = {cell[0] + by[0], cell[1] + by[1]};
        if (next == cell || PlotOver(next) != nullptr) continue;
        const Vec2 move = Vec2(by[0], by[1]) * spacing_;
        const double slope = (TopOf(cell, from) - TopOf(next, from)) / move.norm();
        if (slope <= steepest) continue;
        steepest = slope;
        way = move;
      }
      if (way.isZero(0)) return;
      particle[kX] += static_cast<float>(way.x());
      particle[kY] += static_cast<float>(way.y());
    }
  }

  void Fold(const Particle& particle, const Plot& from) {
    from.Spread(particle, spacing_, [&](const Cell& cell, double height) {
      if (Plot* plot = PlotOver(cell)) {
        plot->Find(cell)->owed -= height;
      } else {
        land_.heaps[cell] += height;
      }
    });
  }

  Plot* PlotOver(const Cell& cell) {
    const auto found =
        std::ranges::find_if(plots_, [&](const Plot& plot) { return plot.Find(cell) != nullptr; });
    return found == plots_.end() ? nullptr : &*found;
  }

  const Seeder& seeder_;
  const Land& land_;
  double spacing_;  // m.
  std::vector<Plot>& plots_;
};

}  // namespace

absl::Status LayOut(std::span<const Claim> claims, const Seeder& seeder, Backend& backend,
                    std::vector<Plot>& plots) {
  return Layout(seeder, plots).Run(claims, backend);
}

}  // namespace rodasolo::hybrid
