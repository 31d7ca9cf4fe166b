#include "soil/bekker/bodies/state.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "soil/saved/archive.h"

namespace rodasolo::bekker {
namespace {

constexpr double kMaxSavedMagnitude = 1e100;

template <size_t kCount>
void BindContacts(Archive& io, const std::string& name, std::array<BodyContact, kCount>& contacts,
                  bool in_use) {
  std::vector<BodyContact> list;
  if (in_use && !io.loading()) list.assign(contacts.begin(), contacts.end());
  io(name, list);
  io.Require(list.size() == (in_use ? kCount : 0));
  if (io.ok()) std::ranges::copy(list, contacts.begin());
}

void BindOrientation(Archive& io, Quat& orientation) {
  io("orientation", orientation.coeffs());
  io.Require(std::abs(orientation.norm() - 1) < 0.1);
}

}  // namespace

void Bind(Archive& io, BodyContact& contact) {
  io("arm", contact.arm, "normal", contact.normal, "depth", contact.depth, "load", contact.load);
  io("gap", contact.gap, "force", contact.force, "yield_force", contact.yield_force);
  io("stiffness", contact.stiffness, "lag", contact.lag, "feed_speed", contact.feed_speed);
  io("line_force", contact.line_force, "force_per_speed", contact.per_speed);
  io("max_force", contact.max_force, "shear", contact.shear);
  io("shear_stiffness", contact.shear_stiffness, "max_shear", contact.max_shear);
  io("slip", contact.slip);
  io.Require(contact.max_force >= 0 && contact.max_shear >= 0);
}

void Bind(Archive& io, BodyFootprint& state) {
  io("dt", state.dt, "elapsed", state.elapsed, "position", state.motion.position);
  BindOrientation(io, state.motion.orientation);
  io("linear_velocity", state.motion.linear_velocity);
  io("angular_velocity", state.motion.angular_velocity);
  io("ground_point", state.plane.point, "ground_normal", state.plane.normal);
  io("on_terrain", state.on_terrain, "is_near", state.is_near, "up", state.up);
  io("heading", state.heading, "center", state.center, "half_size", state.half_size);
  BindContacts(io, "quadrants", state.quadrants, state.is_near);
  BindContacts(io, "walls", state.walls, state.is_near);
  io("pressed", state.pressed, "supported", state.supported, "unwritten", state.unwritten);
  io("travel_sign", state.travel_sign, "belt_slip", state.belt_slip);
}

void Bind(Archive& io, BodyMemory& body) {
  io.LimitMagnitude(kMaxSavedMagnitude);
  io("committed", body.committed, "pending", body.pending);
}

void Bind(Archive& io, LinkMemory& link) {
  io.LimitMagnitude(kMaxSavedMagnitude);
  std::vector<std::pair<RutMap::Index, double>> cells(link.imprint.begin(), link.imprint.end());
  std::ranges::sort(cells);
  std::vector<int32_t> xs;
  std::vector<int32_t> ys;
  std::vector<double> depths;
  for (const auto& [cell, depth] : cells) {
    xs.push_back(cell[0]);
    ys.push_back(cell[1]);
    depths.push_back(depth);
  }
  io("imprint_x", xs, "imprint_y", ys, "imprint_depths", depths);
  io("volume", link.volume, "mass", link.mass, "capacity", link.capacity, "center", link.center);
  BindOrientation(io, link.orientation);
  io.Require(xs.size() == depths.size() && ys.size() == depths.size());
  io.Require(link.volume >= 0 && link.mass >= 0);
  if (!io.loading() || !io.ok()) return;
  for (size_t i = 0; i < depths.size(); ++i) link.imprint[{xs[i], ys[i]}] = depths[i];
}

}  // namespace rodasolo::bekker
