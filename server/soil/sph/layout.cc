#include "soil/sph/layout.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "soil/sph/slump.h"

namespace rodasolo::sph {
namespace {

constexpr double kMaxFlight = 1000;  // Spacings; a particle that flies further is deposited.
constexpr int kMaxRoll = 32;         // Cells.

using Requests = std::vector<const WindowRequest*>;

// Windows whose bounds come within two cells of each other form one domain.
std::vector<Requests> GroupsOf(std::span<const WindowRequest> requests, double spacing) {
  std::vector<Eigen::AlignedBox2d> bounds;
  std::vector<size_t> leader(requests.size());
  std::iota(leader.begin(), leader.end(), 0);
  for (size_t i = 0; i < requests.size(); ++i) {
    bounds.push_back(requests[i].window.Bounds());
    for (size_t j = 0; j < i; ++j) {
      if (leader[i] == leader[j] || bounds[i].exteriorDistance(bounds[j]) > 2 * spacing) continue;
      const auto [kept, joined] = std::minmax({leader[i], leader[j]});
      std::ranges::replace(leader, joined, kept);
    }
  }
  std::vector<Requests> groups(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) groups[leader[i]].push_back(&requests[i]);
  std::erase(groups, Requests());
  return groups;
}

std::vector<uint32_t> IdsOf(const Requests& group, bool of_bodies) {
  std::vector<uint32_t> ids;
  for (const WindowRequest* request : group) {
    if (request->is_body == of_bodies) ids.push_back(request->id);
  }
  return ids;
}

class Layout {
 public:
  Layout(const Seeder& seeder, std::vector<Domain>& domains)
      : seeder_(seeder),
        height_map_(seeder.height_map),
        spacing_(seeder.continuum.spacing),
        domains_(domains) {}

  absl::Status Run(std::span<const WindowRequest> requests, Backend& backend) {
    std::vector<Domain> old = std::exchange(domains_, {});
    std::vector<size_t> fresh;
    const std::vector<Requests> groups = GroupsOf(requests, spacing_);
    for (const Requests& group : groups) {
      const std::vector<uint32_t> wheels = IdsOf(group, false);
      const std::vector<uint32_t> bodies = IdsOf(group, true);
      const auto same = std::ranges::find_if(old, [&](const Domain& domain) {
        return domain.wheels == wheels && domain.bodies == bodies;
      });
      if (same != old.end() && std::ranges::none_of(group, &WindowRequest::moved)) {
        domains_.push_back(std::move(*same));
        old.erase(same);
      } else {
        fresh.push_back(domains_.size());
        domains_.push_back(EmptyDomain(group));
      }
    }
    for (const size_t p : fresh) Fill(domains_[p], groups[p], old);

    std::vector<Succession> successions;
    successions.reserve(old.size() + domains_.size());
    for (Domain& domain : old) successions.push_back({&domain, SuccessorOf(domain)});
    for (size_t p = 0; p < domains_.size(); ++p) {
      if (!std::ranges::binary_search(fresh, p))
        successions.push_back({&domains_[p], &domains_[p]});
    }
    return backend.Relocate({successions, domains_, spacing_, seeder_.gravity}, [&] {
      for (const Domain& domain : old) Release(domain);
      for (Domain& domain : domains_) MoveMigrants(domain);
      SlumpHeaps(std::move(worked_), height_map_, worked_plane_, seeder_.continuum, seeder_.gravity,
                 [&](const Cell& cell) { return DomainOver(cell) != nullptr; });
      for (const size_t p : fresh) FixBoundary(domains_[p], spacing_, seeder_.gravity);
    });
  }

 private:
  // The domain that now has the old one's first wheel, or else its first body; or null.
  Domain* SuccessorOf(const Domain& old) {
    const auto successor = std::ranges::find_if(domains_, [&](const Domain& domain) {
      return old.wheels.empty() ? std::ranges::binary_search(domain.bodies, old.bodies[0])
                                : std::ranges::binary_search(domain.wheels, old.wheels[0]);
    });
    return successor == domains_.end() ? nullptr : &*successor;
  }

  Domain EmptyDomain(const Requests& group) const {
    Domain domain{.wheels = IdsOf(group, false),
                  .bodies = IdsOf(group, true),
                  .plane = group[0]->window.plane};
    Eigen::AlignedBox2d bounds;
    for (const WindowRequest* request : group) bounds.extend(request->window.Bounds());
    domain.first = height_map_.map.IndexOf(bounds.min());
    const Cell last = height_map_.map.IndexOf(bounds.max());
    domain.size = {last[0] - domain.first[0] + 1, last[1] - domain.first[1] + 1};
    domain.origin = {domain.first[0] * spacing_, domain.first[1] * spacing_,
                     group[0]->window.hub.z()};
    domain.columns.resize(static_cast<size_t>(domain.size[0]) * domain.size[1]);
    return domain;
  }

  // Takes over the columns that were in use, and seeds the rest.
  void Fill(Domain& domain, const Requests& group, std::vector<Domain>& old) const {
    for (size_t index = 0; index < domain.columns.size(); ++index) {
      const Cell cell = domain.CellOfColumn(index);
      double layers = 0;
      for (const WindowRequest* request : group) {
        if (request->window.layers <= layers ||
            !request->window.Contains(height_map_.map.CenterOf(cell)))
          continue;
        layers = request->window.layers;
        domain.plane = request->window.plane;
      }
      if (layers == 0) continue;
      for (Domain& before : old) {
        if (Column* column = before.Find(cell)) domain.columns[index] = std::exchange(*column, {});
      }
      seeder_.Seed(domain, index, layers);
    }
  }

  void Release(const Domain& old) {
    for (size_t index = 0; index < old.columns.size(); ++index) {
      const Column& column = old.columns[index];
      if (column.layers > 0) height_map_.deposits[old.CellOfColumn(index)] -= column.withdrawn;
    }
    Domain* const successor = SuccessorOf(old);
    for (int i = 0; i < old.particles.size(); ++i) Place(old.particles.At(i), old, successor);
  }

  void MoveMigrants(Domain& domain) {
    Particles& particles = domain.particles;
    for (int i = particles.size() - 1; i >= 0; --i) {
      const Column* column =
          domain.Find(domain.CellAt(particles[kX][i], particles[kY][i], spacing_));
      if (column != nullptr && IsOverFloor(*column, domain.origin.z() + particles[kZ][i])) continue;
      const Particle particle = particles.At(i);
      particles.Remove(i);
      Place(particle, domain, &domain);
    }
  }

  bool IsOverFloor(const Column& column, double z) const { return z > column.Bottom(spacing_); }

  // A particle that is airborne outside every domain stays with `successor`.
  void Place(Particle particle, const Domain& from, Domain* successor) {
    const Cell cell = from.CellAt(particle[kX], particle[kY], spacing_);
    const Vec3 at(particle[kX], particle[kY], particle[kZ]);
    const double z = from.origin.z() + at.z();
    Domain* home =
        successor != nullptr && successor->Find(cell) != nullptr ? successor : DomainOver(cell);
    if (home != nullptr) {
      if (!IsOverFloor(*home->Find(cell), z)) home = nullptr;
    } else if (IsFlying(particle, spacing_, seeder_.gravity)) {
      const bool flies_on = successor != nullptr && z > TopOf(cell, from) &&
                            (at + from.origin - successor->origin).norm() < kMaxFlight * spacing_;
      if (flies_on) {
        home = successor;
      } else {
        RollDownhill(particle, from);
      }
    }
    if (home == nullptr) return Deposit(particle, from);
    for (int axis = 0; axis < 3; ++axis) {
      const double shift = from.origin[axis] - home->origin[axis];
      for (const int field : {kX + axis, kRefX + axis}) {
        particle[field] = static_cast<float>(particle[field] + shift);
      }
    }
    home->particles.Add(particle);
  }

  // World z of the surface, in m.
  double TopOf(const Cell& cell, const Domain& near) const {
    return height_map_.Height(height_map_.map.CenterOf(cell), near.plane) +
           height_map_.Offset(cell);
  }

  // Moves a landed particle down any slope above the angle of repose, or it would build spires.
  void RollDownhill(Particle& particle, const Domain& from) {
    for (int step = 0; step < kMaxRoll; ++step) {
      const Cell cell = from.CellAt(particle[kX], particle[kY], spacing_);
      double steepest = seeder_.continuum.ResidualFriction();
      Vec2 step_down = Vec2::Zero();
      for (int k = 0; k < 9; ++k) {
        const Cell by = {k % 3 - 1, k / 3 - 1};
        const Cell next = {cell[0] + by[0], cell[1] + by[1]};
        if (next == cell || DomainOver(next) != nullptr) continue;
        const Vec2 move = Vec2(by[0], by[1]) * spacing_;
        const double slope = (TopOf(cell, from) - TopOf(next, from)) / move.norm();
        if (slope <= steepest) continue;
        steepest = slope;
        step_down = move;
      }
      if (step_down.isZero(0)) return;
      particle[kX] += static_cast<float>(step_down.x());
      particle[kY] += static_cast<float>(step_down.y());
    }
  }

  void Deposit(const Particle& particle, const Domain& from) {
    from.Spread(particle, spacing_, [&](const Cell& cell, double height) {
      if (Domain* domain = DomainOver(cell)) {
        domain->Find(cell)->withdrawn -= height;
      } else {
        height_map_.deposits[cell] += height;
        if (from.bodies.empty()) return;
        worked_.insert(cell);
        worked_plane_ = from.plane;
      }
    });
  }

  Domain* DomainOver(const Cell& cell) {
    const auto found = std::ranges::find_if(
        domains_, [&](const Domain& domain) { return domain.Find(cell) != nullptr; });
    return found == domains_.end() ? nullptr : &*found;
  }

  const Seeder& seeder_;
  const HeightMap& height_map_;
  double spacing_;  // m.
  std::vector<Domain>& domains_;
  // The cells that took soil from a domain with a body. Its walls may have held up a heap.
  std::set<Cell> worked_;
  GroundPlane worked_plane_;
};

}  // namespace

absl::Status LayOut(std::span<const WindowRequest> requests, const Seeder& seeder, Backend& backend,
                    std::vector<Domain>& domains) {
  return Layout(seeder, domains).Run(requests, backend);
}

}  // namespace rodasolo::sph
