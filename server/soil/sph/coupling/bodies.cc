#include "soil/sph/coupling/bodies.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "soil/sph/resolution.h"

namespace rodasolo::sph {
namespace {

// A loose body's speed over √(gravity × its radius). It takes particles above the first, which is
// the speed after a fall of half its radius, and leaves them once it has been under the second.
constexpr double kFastFroude = 1;
constexpr double kStillFroude = 0.02;
constexpr double kUnrestTime = 2;  // s.

// A smaller body would slip between the particles.
bool IsResolved(const Collider& collider, double spacing) {
  return collider.extents[1] >= 2 * spacing;
}

}  // namespace

absl::Status CheckBodies(std::span<const BodyState> bodies, const Colliders& colliders,
                         double spacing) {
  for (const BodyState& body : bodies) {
    const auto collider = colliders.find(body.id);
    if (collider == colliders.end()) {
      return Invalid("cannot carry body ", body.id, ", which is not in the set-up's bodies");
    }
    const double speed = body.linear_velocity.norm() + std::abs(body.belt_speed) +
                         body.angular_velocity.norm() * collider->second.shape.radius;
    if (!(speed < kMaxPartSpeed)) {
      return Invalid("cannot carry body ", body.id, ", whose surface moves at over ", kMaxPartSpeed,
                     " m/s");
    }
    const double max_distance = kMaxPartCell * spacing;
    if (!(body.position.norm() + collider->second.shape.radius < max_distance) ||
        (body.ground && !(body.ground->point.norm() < max_distance))) {
      return Invalid("cannot carry body ", body.id, ", which is over ", max_distance,
                     " m from the origin");
    }
  }
  return absl::OkStatus();
}

Bodies::Bodies(const Context& context, std::span<const BodyState> bodies, BodyCouplings& couplings)
    : context_(context) {
  std::set<uint32_t> queried;
  for (const BodyState& body : bodies) {
    if (!queried.insert(body.id).second) continue;
    BodyCoupling& coupling = couplings[body.id];
    coupling.position = body.position;
    coupling.orientation = body.orientation;
    queries_.push_back({.state = &body,
                        .collider = &context.colliders.at(body.id),
                        .coupling = &coupling,
                        .continuum = context.settings.continuum});
  }
  for (auto& [id, coupling] : couplings) {
    if (queried.contains(id)) continue;
    // A rover's collider is missing only when it is clear of the soil.
    const auto collider = context.colliders.find(id);
    const bool sleeps = collider != context.colliders.end() && collider->second.is_loose &&
                        IsResolved(collider->second, context.settings.continuum.spacing);
    // A sleeper keeps its window while its soil settles, so a brief sleep loses no stress.
    const double hold = sleeps ? std::max(0.0, coupling.hold - context.dt) : 0;
    coupling = {.position = coupling.position,
                .orientation = coupling.orientation,
                .window = hold > 0 ? coupling.window : Window{},
                .hold = hold,
                .engaged = hold > 0 ? coupling.engaged : 0,
                .unrest = coupling.unrest,
                .has_opened = coupling.has_opened};
    if (!sleeps) continue;
    sleepers_.push_back(
        {&collider->second, {coupling.position, coupling.orientation}, &coupling.window});
  }
}

bool Bodies::IsInsideBelt(const WheelState& wheel) const {
  return std::ranges::any_of(queries_, [&](const BodyQuery& body) {
    if (!body.collider->is_belt) return false;
    const Vec3 hub = body.state->orientation.conjugate() * (wheel.position - body.state->position);
    return DistanceTo(body.collider->geometry, hub).distance < wheel.width / 4;
  });
}

void Bodies::MoveWindows(const HeightMap& height_map, std::vector<WindowRequest>& requests) {
  for (BodyQuery& body : queries_) {
    if (body.collider->is_loose) continue;
    body.Measure(height_map);
    MoveWindow(body, body.NeedsWindow(height_map.map.cell(), context_.dt), requests);
  }
  MoveLooseWindows(height_map, requests);
  FollowPaths();
}

void Bodies::MoveWindow(BodyQuery& body, bool is_open, std::vector<WindowRequest>& requests) const {
  const bool moved = body.MoveWindow(is_open, context_.dt, context_.settings);
  if (!is_open) return;
  requests.push_back(
      {.id = body.state->id, .window = body.coupling->window, .moved = moved, .is_body = true});
}

// Only a rover's window draws a loose body in, so particles cannot spread from rock to rock.
void Bodies::MoveLooseWindows(const HeightMap& height_map, std::vector<WindowRequest>& requests) {
  const double spacing = height_map.map.cell();
  const auto rover_windows = static_cast<ptrdiff_t>(requests.size());
  auto room = kMaxLooseWindows - std::ranges::count_if(queries_, [](const BodyQuery& body) {
                return body.collider->is_loose && body.coupling->window.IsOpen();
              });
  for (const Sleeper& sleeper : sleepers_) {
    if (!sleeper.window->IsOpen()) continue;
    requests.push_back({.id = sleeper.collider->id, .window = *sleeper.window, .is_body = true});
    --room;
  }
  for (BodyQuery& body : queries_) {
    if (!body.collider->is_loose) continue;
    const double radius = body.collider->shape.radius;
    const double froude = body.Travel(1) / std::sqrt(ScaleGravity(context_.gravity) * radius);
    const bool was_open = body.coupling->window.IsOpen();
    const bool by_rover =
        std::any_of(requests.begin(), requests.begin() + rover_windows, [&](const auto& request) {
          return request.window.Contains(body.state->position.head<2>(), radius);
        });
    double& unrest = body.coupling->unrest;
    // One that fell asleep on particles wakes on them, or it would sink again in its own crater.
    const bool starts = froude > kFastFroude || (body.coupling->dt == 0 && unrest > 0);
    unrest = std::max(0.0, unrest - context_.dt);
    if (by_rover || (was_open ? froude > kStillFroude : starts && room > 0)) {
      unrest = kUnrestTime;
    } else if (!was_open) {
      unrest = 0;
    }
    bool is_open = unrest > 0 && IsResolved(*body.collider, spacing);
    if (is_open) {
      body.Measure(height_map);
      is_open = body.NeedsWindow(spacing, context_.dt);
    }
    // In a rover's window it may lie on a heap of particles, which the height map does not show.
    body.on_particles = is_open || (by_rover && IsResolved(*body.collider, spacing));
    if (is_open && !was_open) --room;
    MoveWindow(body, is_open, requests);
  }
}

// The colliders of a link share one correction, that of the deepest, so that no gap opens between
// them.
void Bodies::FollowPaths() {
  struct Correction {
    double clearance = kInfinity;  // m.
    Vec3 velocity = Vec3::Zero();  // m/s.
  };
  std::map<uint32_t, Correction> links;
  for (const BodyQuery& body : queries_) {
    const auto& [distance, lowest, sunk, plane] = body.clearance;
    const double excess = body.coupling->ExcessSinking(
        -body.state->linear_velocity.dot(plane.normal), distance, context_.dt);
    if (distance == kInfinity) continue;
    Correction& link = links[body.collider->link];
    if (distance < link.clearance) link = {distance, excess * plane.normal};
  }
  for (BodyQuery& body : queries_) {
    const auto link = links.find(body.collider->link);
    const double size = std::max(std::sqrt(body.collider->link_area), body.continuum.spacing);
    body.path = body.coupling->Follow(*body.state, context_.dt, context_.step_dt,
                                      context_.new_epoch ? 0 : size / 2,
                                      link == links.end() ? Vec3::Zero() : link->second.velocity);
  }
}

std::vector<Obstacle> Bodies::Obstacles() const {
  std::vector<Obstacle> obstacles;
  const auto add = [&](const Collider& collider, const Motion& pose) {
    obstacles.push_back({&collider.geometry, collider.shape.radius, pose});
  };
  for (const BodyQuery& body : queries_) {
    const bool is_boundary =
        !body.collider->is_loose || IsResolved(*body.collider, body.continuum.spacing);
    if (is_boundary) add(*body.collider, body.path);
  }
  for (const Sleeper& sleeper : sleepers_) add(*sleeper.collider, sleeper.pose);
  return obstacles;
}

void Bodies::AddBoundaries(const Backend& backend, DomainStep& step) {
  const size_t index = steps_++;
  if (queries_.empty() && sleepers_.empty()) return;
  const Domain& domain = *step.domain;
  const Settings& settings = context_.settings;
  const double spacing = settings.continuum.spacing;
  const Eigen::AlignedBox3d soil = backend.BoundsOf(domain).cast<double>().translate(domain.origin);
  const auto stiffen = [&](const Collider& collider, double mass) {
    if (!std::ranges::binary_search(domain.bodies, collider.id)) return;
    step.continuum.stiffness = std::max(step.continuum.stiffness,
                                        StiffnessUnder(collider, mass, settings, context_.gravity));
  };
  const auto add = [&](const Collider& collider, Motion path, double travel, double belt_speed) {
    const double reach = travel + 2 * spacing;
    if (soil.exteriorDistance(path.position) > collider.shape.radius + reach ||
        soil.exteriorDistance(BoundsAt(collider.geometry, path)) > reach) {
      return false;
    }
    path.position -= domain.origin;
    step.boundaries.emplace_back(collider, collider.shape, path, belt_speed, settings);
    return true;
  };
  for (BodyQuery& body : queries_) {
    const Collider& collider = *body.collider;
    if (collider.is_loose && !IsResolved(collider, spacing)) continue;
    stiffen(collider, body.state->carried_mass);
    if (add(collider, body.path, body.Travel(context_.dt), body.state->belt_speed)) {
      sources_.push_back({&body, index, step.boundaries.size() - 1});
      if (body.coupling->carried > 0 && body.clearance.distance > 0) {
        Eigen::AlignedBox3d load = BoundsAt(collider.geometry, body.path);
        load.max().z() += collider.extents[0];
        step.lifted.extend(load.translate(-domain.origin).cast<float>());
      }
    }
  }
  for (const Sleeper& sleeper : sleepers_) {
    stiffen(*sleeper.collider, 0);
    add(*sleeper.collider, sleeper.pose, 0, 0);
  }
}

void Bodies::CollectReactions(std::span<const DomainStep> steps) {
  for (const auto& [body, step, boundary] : sources_) {
    const PatchReactions& patches = steps[step].boundaries[boundary].patches;
    for (size_t p = 0; p < kPatches; ++p) {
      if (patches[p].area > 0) body->continuum = steps[step].continuum;
      body->patches[p] += patches[p];
    }
  }
}

void Bodies::AppendContacts(std::vector<ContactResult>& contacts) const {
  struct Link {
    double lift = 0;               // N·s.
    double clearance = kInfinity;  // m.
  };
  std::map<uint32_t, Link> links;
  for (const BodyQuery& body : queries_) {
    if (!body.on_particles) continue;
    Link& link = links[body.collider->link];
    link.clearance = std::min(link.clearance, body.clearance.distance);
    for (const Reaction& patch : body.patches) link.lift += patch.impulse.force.z();
  }
  for (const BodyQuery& body : queries_) {
    if (!body.on_particles) continue;
    const Link& link = links[body.collider->link];
    body.AppendContacts(link.lift < 0 && link.clearance > 0, ScaleGravity(context_.gravity),
                        contacts);
  }
}

}  // namespace rodasolo::sph
