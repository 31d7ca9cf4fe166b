#include <algorithm>
#include <cmath>
#include <ranges>

#include "soil/saved/archive.h"
#include "soil/sph/state.h"

namespace rodasolo::sph {
namespace {

constexpr double kMaxInWindow = 5e7;  // Particles; more than the deepest wheel that set-up allows.
constexpr double kMaxMagnitude = 1e15;  // Far above any real value, and its square fits a float.

// In the order of Field.
constexpr auto kFieldNames = std::to_array(
    {"x",    "y",     "z",   "ref_x", "ref_y", "ref_z", "vx",      "vy",     "vz",
     "sxx",  "syy",   "szz", "sxy",   "sxz",   "syz",   "opening", "volume", "contact_radius",
     "free", "damage"});
static_assert(kFieldNames.size() == kFields);

bool IsValid(const Domain& domain, double spacing) {
  const auto is_near = [&](float metres) { return std::abs(metres) <= 1e6 * spacing; };
  for (int field = kX; field <= kRefZ; ++field) {
    if (!std::ranges::all_of(domain.particles.fields[field], is_near)) return false;
  }
  const auto is_volume = [](float volume) { return volume >= 0.1F && volume <= 10; };
  const auto is_cell = [](double cell) { return std::abs(cell) < 2e9; };
  return std::ranges::all_of(domain.particles.fields[kVolume], is_volume) &&
         std::ranges::all_of(domain.first, is_cell) &&
         !(domain.wheels.empty() && domain.bodies.empty()) && domain.size[0] > 0 &&
         int64_t{domain.size[0]} * domain.size[1] == std::ssize(domain.columns);
}

// The next query seeds a restored window as it is, so its size must be bounded.
bool IsValid(const Window& window, double spacing) {
  const double columns = (2 * window.half.array().abs() / spacing + 1).prod();
  return columns * std::max(window.layers, 1.0) <= kMaxInWindow;
}

}  // namespace

void Bind(Archive& io, Window& window) {
  io("hub", window.hub, "heading", window.heading, "half_size", window.half);
  io("layers", window.layers, "point", window.plane.point, "normal", window.plane.normal);
}

void Bind(Archive& io, AdaptiveSwitch& mode) {
  io("share", mode.share, "slip", mode.slip, "hold", mode.hold, "force", mode.force);
  io("failed_normal", mode.failed_normal, "failed_pull", mode.failed_pull, "travel", mode.travel);
}

void Bind(Archive& io, ParticleCoupling& wheel) {
  io("dt", wheel.dt, "ground_shift", wheel.ground_shift, "window", wheel.window, "hub", wheel.hub);
  io("spin", wheel.spin, "turn_lag", wheel.turn_lag, "sinking_speed", wheel.sinking_speed);
  io("area", wheel.area, "adaptive", wheel.adaptive);
}

void Bind(Archive& io, Tyre& tyre) { io("deflection", tyre.deflection, "rate", tyre.rate); }

void Bind(Archive& io, BodyCoupling& body) {
  io("dt", body.dt, "path_end", body.hub, "spin", body.spin, "turn_lag", body.turn_lag);
  io("sinking_speed", body.sinking_speed, "position", body.position);
  io("orientation", body.orientation.coeffs(), "window", body.window, "hold", body.hold);
  io("engaged", body.engaged, "unrest", body.unrest, "has_opened", body.has_opened);
  io("carried", body.carried, "areas", body.areas);
  io.Require(std::abs(body.orientation.norm() - 1) < 0.01 && std::ranges::min(body.areas) >= 0);
}

void Bind(Archive& io, Particles& particles) {
  for (int field = 0; field < kFields; ++field) {
    io(kFieldNames[field], particles.fields[field]);
    io.Require(std::ssize(particles.fields[field]) == particles.size());
  }
}

void Bind(Archive& io, Domain& domain) {
  io("wheels", domain.wheels, "bodies", domain.bodies);
  io("origin", domain.origin, "particles", domain.particles);
  io("first_cell", domain.first, "size", domain.size);
  io("point", domain.plane.point, "normal", domain.plane.normal);
  if (io.loading()) domain.columns.resize(io.SizeOf("ground"));
  io("ground", std::views::transform(domain.columns, &Column::ground));
  io("withdrawn", std::views::transform(domain.columns, &Column::withdrawn));
  io("layers", std::views::transform(domain.columns, &Column::layers));
}

void Bind(Archive& io, State& state) {
  io.LimitMagnitude(kMaxMagnitude);
  std::vector<std::pair<Cell, double>> list(state.deposits.begin(), state.deposits.end());
  if (io.loading()) list.resize(io.SizeOf("deposit_heights"));
  io("wheels", state.couplings, "tyres", state.tyres);
  io("bodies", state.bodies, "domains", state.domains);
  io("deposit_heights", list | std::views::values);
  io("deposit_x", list | std::views::keys | std::views::elements<0>);
  io("deposit_y", list | std::views::keys | std::views::elements<1>);
  if (io.loading()) state.deposits = {list.begin(), list.end()};
}

void Bind(Archive& io, Memory& memory) {
  io("bekker", memory.bekker, "committed", memory.committed, "pending", memory.pending);
  if (!io.loading() || !io.ok()) return;
  const double spacing = memory.bekker.map.cell();
  io.Require(spacing < kMaxMagnitude);
  for (const State* state : {&memory.committed, &memory.pending}) {
    for (const auto& [id, wheel] : state->couplings) io.Require(IsValid(wheel.window, spacing));
    for (const auto& [id, body] : state->bodies) io.Require(IsValid(body.window, spacing));
    for (const Domain& domain : state->domains) io.Require(IsValid(domain, spacing));
  }
}

}  // namespace rodasolo::sph
