#include "soil/bekker/bodies/solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "boundary/speculative_margin.h"
#include "soil/bekker/earthworks/bucket.h"
#include "soil/bekker/earthworks/marks.h"
#include "soil/bekker/earthworks/wheel_ground.h"
#include "soil/bekker/steady.h"

namespace rodasolo::bekker {
namespace {

// m. On hard ground, a body that would sink further than this still gets the soft law.
constexpr double kMaxHardSinkage = 1e-4;

// A soil is hard ground for bodies if it is so for this wheel of a small rover.
WheelState TypicalWheel() {
  WheelState wheel;
  wheel.radius = wheel.width = 0.15;
  wheel.carried_mass = 20;
  return wheel;
}

bool HasJumped(const BodyFootprint& last, const BodyState& body, double radius, bool new_epoch) {
  const Motion& before = last.motion;
  const auto reach = [&](const Motion& motion) {
    return motion.linear_velocity.norm() + radius * motion.angular_velocity.norm();
  };
  double moved = (body.position - before.position).norm();
  if (new_epoch) moved += radius * body.orientation.angularDistance(before.orientation);
  return moved > 2 * std::max(reach(before), reach(body)) * last.dt +
                     (new_epoch ? std::min(0.02 * radius, 1e-3) : radius);
}

// Forgets the soil that it touched.
void LiftOff(BodyFootprint& state) {
  if (!state.is_near) return;
  state = {.dt = state.dt,
           .elapsed = state.elapsed,
           .motion = state.motion,
           .plane = state.plane,
           .on_terrain = state.on_terrain,
           .unwritten = 1};
}

Earthworks& EarthworksUnder(const BodyFootprint& state, BekkerMemory& memory) {
  if (!memory.earthworks) {
    memory.earthworks = {.map = RutMap(memory.map.cell()), .plane = state.plane, .dt = state.dt};
  }
  return *memory.earthworks;
}

}  // namespace

BodySolver::BodySolver(const SoilSetup& setup, std::vector<Material> soils, SoilMap soil_map,
                       bool moves_soil)
    : terrain_(setup.surface),
      soils_(std::move(soils)),
      soil_map_(std::move(soil_map)),
      moves_soil_(moves_soil) {
  for (const Material& soil : soils_) {
    hard_frictions_.push_back(HardGroundFriction(soil, TypicalWheel()));
  }
  for (const ColliderShape& shape : setup.bodies) {
    colliders_[shape.id] = {shape, BoundingRadius(shape.geometry)};
    links_[shape.link].push_back(shape.id);
  }
}

const FacetMesh& BodySolver::MeshOf(Collider& collider, const BekkerMemory& memory) {
  const double cell = memory.map.cell();
  if (std::exchange(collider.mesh_cell, cell) != cell)
    collider.mesh.emplace(collider.shape.geometry, cell);
  return *collider.mesh;
}

SoilSurface BodySolver::SurfaceUnder(const BodyFootprint& state, const BekkerMemory& memory) const {
  return {state.on_terrain ? &terrain_ : nullptr, state.plane, &memory.map,
          memory.earthworks ? &*memory.earthworks : nullptr};
}

bool BodySolver::IsNear(const Collider& collider, const BodyState& body, const BodyFootprint& state,
                        const BekkerMemory& memory) const {
  const Vec2 place = body.position.head<2>();
  const bool by_earthworks = memory.earthworks && memory.earthworks->IsNear(place, collider.radius);
  const double speed = body.linear_velocity.norm() + collider.radius * body.angular_velocity.norm();
  const double travel = TravelBound(speed, state.dt, soils_[0].gravity);
  if (body.ground) return by_earthworks || body.ground->gap < travel + kMaxBermHeight;
  if (!by_earthworks && std::isnan(TerrainHeight(terrain_, place))) return false;

  const SoilSurface surface = SurfaceUnder(state, memory);
  const double reach = travel + (by_earthworks ? memory.earthworks->highest + kMaxBermHeight : 0);
  const Vec3 ground(place.x(), place.y(), surface.Height(place));
  if (body.position.z() - ground.z() > reach + 2 * collider.radius) return false;
  const Vec3 up = surface.Normal(place, collider.radius / 2);
  return -PosedShape(collider.shape.geometry, body).Extent(-up) - ground.dot(up) < reach;
}

std::optional<double> BodySolver::HardFriction(const Collider& collider,
                                               const BodyState& body) const {
  const size_t index = SoilAt(body.position);
  if (!hard_frictions_[index]) return std::nullopt;
  const Material& soil = soils_[index];
  const double bearing =
      Square(collider.radius) * soil.Modulus(collider.radius) * std::pow(kMaxHardSinkage, soil.n);
  if (body.carried_mass * soil.gravity > bearing) return std::nullopt;
  return std::min(*hard_frictions_[index],
                  collider.shape.is_belt ? kInfinity : collider.shape.friction);
}

const BeltSlip* BodySolver::Upstream(const Collider& collider, const BodyState& body,
                                     const BekkerMemory& memory) const {
  if (!collider.shape.is_belt) return nullptr;
  const auto& bodies = memory.bodies.bodies;
  const Motion& own = bodies.at(body.id).committed.motion;
  const Vec3 upstream = own.orientation * Vec3(body.belt_speed > 0 ? 1 : -1, 0, 0);
  const BeltSlip* slip = nullptr;
  double nearest = kInfinity;
  for (const uint32_t id : links_.at(collider.shape.link)) {
    const auto other = bodies.find(id);
    if (id == body.id || other == bodies.end()) continue;
    const BodyFootprint& span = other->second.committed;
    const double distance = (span.motion.position - own.position).dot(upstream);
    if (distance <= 0 || distance >= nearest) continue;
    nearest = distance;
    slip = &span.belt_slip;
  }
  return slip;
}

// The load's weight, and its inertia as a damper: f = m g − m (u' − u) / dt.
void BodySolver::AnswerLoad(const Collider& collider, const BodyState& body, double dt,
                            const BekkerMemory& memory,
                            std::vector<ContactResult>& contacts) const {
  const auto link = memory.bodies.links.find(collider.shape.link);
  if (link == memory.bodies.links.end() || !(link->second.mass > 0)) return;
  if (links_.at(collider.shape.link).front() != body.id) return;
  const double mass = link->second.mass;
  const AxisResponse inertia{.stiffness = 0, .damping = mass / dt};
  contacts.push_back({.force = Vec3(0, 0, -mass * soils_[0].gravity),
                      .point = body.position + body.orientation * link->second.center,
                      .normal = -Vec3::UnitZ(),
                      .sinkage = 0,
                      .response = {.normal = inertia, .traction = inertia, .side = inertia},
                      .body_id = body.id});
}

absl::Status BodySolver::Answer(const BodyState& body, double dt, BekkerMemory& memory,
                                std::vector<ContactResult>& contacts) {
  const auto found = colliders_.find(body.id);
  if (found == colliders_.end()) {
    return Invalid("got body ", body.id, ", which was not among the bodies of its set-up");
  }
  Collider& collider = found->second;
  BodyMemory& remembered = memory.bodies.bodies[body.id];
  memory.bodies.queried.push_back(body.id);
  BodyFootprint& state = remembered.pending = remembered.committed;

  relative_ = body;
  if (body.ground) relative_.linear_velocity -= body.ground->velocity;
  const bool is_placed = state.dt == 0 || HasJumped(state, body, collider.radius, memory.new_epoch);
  state.elapsed = is_placed ? 0 : state.dt;
  state.dt = dt;
  state.motion = body;
  if (body.ground) {
    state.plane = {body.ground->point, body.ground->normal};
    state.on_terrain = body.ground->surface_id == 0;
  }
  AnswerLoad(collider, body, dt, memory, contacts);

  const std::optional<double> hard_friction = HardFriction(collider, body);
  const bool is_near = !hard_friction && IsNear(collider, body, state, memory);
  if (is_placed || !is_near) LiftOff(state);
  if (hard_friction && body.ground) {
    const auto answer = [&](Ground ground) {
      ground.friction = ground.friction.value_or(*hard_friction);
      contacts.push_back({.rigid = ground, .body_id = body.id});
    };
    answer(*body.ground);
    std::ranges::for_each(body.more_ground, answer);
  }
  if (!is_near) return absl::OkStatus();

  const SoilSurface surface = SurfaceUnder(state, memory);
  state.is_near = true;
  state.motion = relative_;
  state.up = surface.Normal(body.position.head<2>(), collider.radius / 2);
  TurnHeading(collider.shape, relative_, state);
  const PlacedBody placed(collider.shape, MeshOf(collider, memory), state, surface, vertices_);
  AdvanceBodyFootprint(
      {soils_[SoilAt(body.position)], relative_, placed, Upstream(collider, body, memory)},
      integrator_, state, contacts);
  return absl::OkStatus();
}

void BodySolver::Begin(bool commits, double dt, BekkerMemory& memory) {
  BodiesMemory& bodies = memory.bodies;
  if (commits) {
    changed_links_.clear();
    for (const uint32_t id : bodies.queried) {
      const auto collider = colliders_.find(id);
      const auto body = bodies.bodies.find(id);
      if (collider == colliders_.end() || body == bodies.bodies.end()) continue;
      BodyFootprint& state = body->second.committed = body->second.pending;
      const uint32_t link = collider->second.shape.link;
      if (state.is_near || bodies.links.contains(link)) {
        changed_links_.emplace_back(link, state.unwritten >= 1 || state.elapsed == 0);
      }
      Mark(collider->second, state, memory);
    }
    std::ranges::sort(changed_links_, std::greater());
    for (size_t i = 0; i < changed_links_.size(); ++i) {
      const auto [link, has_moved] = changed_links_[i];
      if (i == 0 || link != changed_links_[i - 1].first) UpdateLink(link, has_moved, memory);
    }
    if (memory.earthworks) SlumpEarthworks(memory);
  }
  bodies.queried.clear();
  if (memory.earthworks) memory.earthworks->dt = dt;
}

void BodySolver::Mark(Collider& collider, BodyFootprint& state, BekkerMemory& memory) {
  const bool is_due = state.unwritten >= 1;
  if (is_due) state.unwritten = 0;
  if (!state.is_near || 2 * collider.radius > kMaxMarkCells * memory.map.cell()) return;

  const auto is_pushing = [](const BodyContact& wall) {
    return wall.max_force > 0 && wall.slip > RutMap::kUnit;
  };
  if (moves_soil_ && !collider.shape.is_belt && std::ranges::any_of(state.walls, is_pushing)) {
    Earthworks& earthworks = EarthworksUnder(state, memory);
    const SoilSurface surface = SurfaceUnder(state, memory);
    CutSoil(PlacedBody(collider.shape, MeshOf(collider, memory), state, surface, vertices_), state,
            earthworks, memory.map);
  }
  if (is_due && state.supported > 0) {
    const double kept = 1 - 1 / soils_[SoilAt(state.motion.position)].unloading_ratio;
    PressImprint(collider.shape.geometry, state, SurfaceUnder(state, memory), kept,
                 memory.bodies.links[collider.shape.link]);
  }
}

void BodySolver::UpdateLink(uint32_t link, bool has_moved, BekkerMemory& memory) {
  const std::vector<uint32_t>& ids = links_.at(link);
  footprints_.clear();
  shapes_.clear();
  for (const uint32_t id : ids) {
    const auto body = memory.bodies.bodies.find(id);
    if (body == memory.bodies.bodies.end() || body->second.committed.dt == 0) continue;
    footprints_.push_back(&body->second.committed);
    shapes_.emplace_back(colliders_.at(id).shape.geometry, body->second.committed.motion);
  }
  LinkMemory& shared = memory.bodies.links[link];
  if (has_moved) ReleaseImprint(footprints_, shared, memory.map);

  const bool is_bucket = moves_soil_ && ids.size() > 1 && shapes_.size() == ids.size() &&
                         !colliders_.at(ids.front()).shape.is_belt;
  if (!is_bucket) return;
  const BodyFootprint& first = *footprints_.front();
  const bool is_digging = std::ranges::any_of(footprints_, [](const BodyFootprint* state) {
    constexpr double kMinSpeed = 1e-3;  // m/s.
    return state->is_near && state->motion.linear_velocity.norm() > kMinSpeed;
  });
  const auto touching = std::ranges::find_if(footprints_, [](const BodyFootprint* state) {
    const auto is_loaded = [](const BodyContact& wall) { return wall.force > 0; };
    return !state->half_size.isZero(0) || std::ranges::any_of(state->walls, is_loaded);
  });
  const BodyFootprint& lowest = touching != footprints_.end() ? **touching : first;
  SoilSurface surface = SurfaceUnder(lowest, memory);
  const Bucket bucket{shapes_, first.motion, soils_[SoilAt(first.motion.position)],
                      surface, is_digging,   shared};
  const bool fills = is_digging && touching != footprints_.end() && IsInSoil(bucket);
  if (!fills && shared.volume == 0) return;
  Earthworks& earthworks = EarthworksUnder(lowest, memory);
  surface.earthworks = &earthworks;
  if (fills) FillBucket(bucket, earthworks, memory.map);
  if (shared.volume > 0) PourBucket(bucket, first.dt, earthworks, memory.map);
}

void BodySolver::SlumpEarthworks(BekkerMemory& memory) {
  const auto tan_friction = [&](const Vec2& point) {
    return soils_[soil_map_.At(point)].tan_friction;
  };
  const auto obstacles = [&](const Eigen::AlignedBox2d& region) {
    obstacles_.clear();
    for (const auto& [id, body] : memory.bodies.bodies) {
      const BodyFootprint& state = body.committed;
      const auto collider = state.is_near ? colliders_.find(id) : colliders_.end();
      if (collider == colliders_.end()) continue;
      if (region.exteriorDistance(state.motion.position.head<2>()) > collider->second.radius)
        continue;
      const PosedShape shape(collider->second.shape.geometry, state.motion);
      obstacles_.push_back({shape, shape.Bounds()});
    }
    return std::span<const SlumpObstacle>(obstacles_);
  };
  Slump(terrain_, {tan_friction, obstacles}, *memory.earthworks, memory.map);
}

const WheelState* BodySolver::OnEarthworks(const WheelState& wheel,
                                           std::span<const BodyState> bodies,
                                           const BekkerMemory& memory) {
  if (!memory.earthworks || !PlaceOnEarthworks(wheel, terrain_, *memory.earthworks, reshaped_)) {
    return nullptr;
  }
  // A track's road wheel has its hub in a span of the belt, which meets the ground in its place.
  const auto holds_hub = [&](const BodyState& body) {
    const auto collider = colliders_.find(body.id);
    if (collider == colliders_.end() || !collider->second.shape.is_belt) return false;
    const Vec3 hub = body.orientation.conjugate() * (wheel.position - body.position);
    return DistanceTo(collider->second.shape.geometry, hub).distance < wheel.radius / 4;
  };
  return !wheel.ground && std::ranges::any_of(bodies, holds_hub) ? nullptr : &reshaped_;
}

}  // namespace rodasolo::bekker
