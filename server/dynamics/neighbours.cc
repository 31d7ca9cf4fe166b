#include "dynamics/neighbours.h"

#include <algorithm>
#include <ranges>

#include "dynamics/perception.h"

namespace rodasolo {
namespace {

auto AllOf(std::span<const Rover> rovers) {
  return std::views::iota(0, static_cast<int>(rovers.size()));
}

}  // namespace

// Sweeps along x or y, whichever the rovers are spread further on. Each pair is visited once, until
// `visit` returns false.
template <typename Indices, typename Visit>
void Neighbours::ForEachNearPair(std::span<const Rover> rovers, const Indices& chosen, double dt,
                                 Visit visit) {
  extents_.resize(rovers.size());
  Eigen::AlignedBox3d all;
  for (const int i : chosen) {
    const Rover& rover = rovers[i];
    // Links can swing a wheel somewhat further out than it is at rest.
    const double radius = 1.3 * rover.model->radius + 2 * dt * TopSpeed(rover, Vec3::Zero());
    extents_[i] = {rover.state.chassis.position, radius};
    all.extend(rover.state.chassis.position);
  }
  const int axis = all.sizes().y() > all.sizes().x() ? 1 : 0;
  starts_.clear();
  for (const int i : chosen) {
    if (rovers[i].state.out_of_bounds) continue;
    starts_.emplace_back(extents_[i].center[axis] - extents_[i].radius, i);
  }
  std::ranges::sort(starts_);
  for (auto a = starts_.begin(); a != starts_.end(); ++a) {
    const Extent& first = extents_[a->second];
    for (auto b = a + 1; b != starts_.end() && b->first < a->first + 2 * first.radius; ++b) {
      const Extent& second = extents_[b->second];
      if ((first.center - second.center).squaredNorm() > Square(first.radius + second.radius)) {
        continue;
      }
      if (!visit(std::min(a->second, b->second), std::max(a->second, b->second))) return;
    }
  }
}

bool Neighbours::ProbeAgainst(Rover& rover, const Rover& other, int other_index, double reach,
                              bool with_box) {
  if (!other.model->box_collides) return false;
  const size_t before = rover.rigid_contacts.size();
  const OrientedBox obstacle = BoxOf(other);
  const auto keep = [&](int wheel, double friction) {
    for (Ground& ground : found_) {
      ground.friction = friction;
      ground.velocity = other.state.chassis.VelocityAt(ground.point);
      rover.rigid_contacts.push_back({wheel, ground, other_index});
      if (wheel != kChassis && !rover.state.wheels[wheel].footing) {
        rover.state.wheels[wheel].footing = {ground.normal, ground.velocity};
      }
    }
    found_.clear();
  };
  found_.clear();
  for (int w = 0; w < static_cast<int>(rover.wheels.size()); ++w) {
    const WheelModel& wheel = rover.model->wheels[w];
    const double extension = wheel.strut ? rover.state.positions[*wheel.strut] : 0;
    ProbeWheelOnBox(ProbeOf(rover, w, reach + 0.1 * wheel.radius + extension), obstacle, found_);
    keep(w, other.model->box_friction);
  }
  if (with_box && rover.model->box_collides) {
    ProbeBoxOnBox(BoxOf(rover), reach + 0.01 * rover.model->length, obstacle, found_);
    keep(kChassis, std::min(rover.model->box_friction, other.model->box_friction));
  }
  return rover.rigid_contacts.size() > before;
}

const RoverPairs& Neighbours::Probe(std::span<Rover> rovers, std::span<const int> chosen,
                                    const DynamicsSettings& settings, double dt) {
  touching_.clear();
  ForEachNearPair(rovers, chosen, dt, [&](int a, int b) {
    if (std::ranges::binary_search(excused_, std::pair(a, b))) return true;
    const Vec3& frame = rovers[b].state.chassis.linear_velocity;
    const double reach =
        Travel(TopSpeed(rovers[a], frame) + TopSpeed(rovers[b], frame), dt, settings);
    const bool first = ProbeAgainst(rovers[a], rovers[b], b, reach, true);
    const bool second = ProbeAgainst(rovers[b], rovers[a], a, reach, false);
    if (first || second) touching_.emplace_back(a, b);
    return true;
  });
  return touching_;
}

bool Neighbours::HasMoreNearPairsThan(size_t limit, std::span<const Rover> rovers) {
  size_t count = 0;
  ForEachNearPair(rovers, AllOf(rovers), 0, [&](int /*a*/, int /*b*/) { return ++count <= limit; });
  return count > limit;
}

const RoverPairs& Neighbours::ExcuseOverlaps(std::span<const Rover> rovers) {
  excused_.clear();
  ForEachNearPair(rovers, AllOf(rovers), 0, [&](int a, int b) {
    if (!rovers[a].model->box_collides || !rovers[b].model->box_collides) return true;
    found_.clear();
    ProbeBoxOnBox(BoxOf(rovers[a]), 0, BoxOf(rovers[b]), found_);
    if (std::ranges::any_of(found_, [](const Ground& ground) { return ground.gap < -1e-3; })) {
      excused_.emplace_back(a, b);
    }
    return true;
  });
  std::ranges::sort(excused_);
  return excused_;
}

}  // namespace rodasolo
