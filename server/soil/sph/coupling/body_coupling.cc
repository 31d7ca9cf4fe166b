#include "soil/sph/coupling/body_coupling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "boundary/wheel_geometry.h"
#include "soil/sph/coupling/impedance.h"

namespace rodasolo::sph {
namespace {

constexpr int kMaxSurfaceSamples = 24;  // Along each side of a body.
// In spacings. A window opens before touchdown, and closes once the body is well clear.
constexpr double kOpeningClearance = 0.5;
constexpr double kClosingClearance = 1.5;
// Particles in contact that open a window, and that keep one open. Spray from a wheel opens none.
constexpr double kOpeningContact = 4;
constexpr double kKeepingContact = 0.1;
constexpr double kSettlingRatio = 6;     // The time for a heap to settle, over √(height / gravity).
constexpr double kEngagedDecayTime = 3;  // s.
// The share of a force by which its declared stiffness may change it, in steady travel.
constexpr double kMaxSpringBias = 0.005;

// A plate of width B stresses the soil to this × B below it, and B beside it. Under a wide plate,
// the soil fails only along the edges, so both are capped, in spacings.
constexpr double kBearingDepthRatio = 0.75;
constexpr double kMaxBearingSpacings = 6;
// The length of a passive wedge over its height is tan(45° + φ/2), and that of a heap is cot φ.
// Both are near this for sand.
constexpr double kWedgeRatio = 1.75;

}  // namespace

// A cone of sand is about 0.7 of the cube root of its volume high.
double BodyCoupling::HeapHeight() const { return std::max(engaged, 0.7 * std::cbrt(carried)); }

Window WindowFor(const Collider& collider, const Motion& motion, const Clearance& clearance,
                 double engaged, double dt, const Settings& settings) {
  Window window{.plane = clearance.plane};
  // A loose body tumbles, so its window keeps the world's axes.
  if (!collider.is_loose) {
    const Vec3 axle = motion.orientation * Vec3::UnitY();
    const Vec3 level = std::abs(axle.z()) < 0.9 ? axle : motion.orientation * Vec3::UnitX();
    window.heading = FrameOf(level, Vec3::UnitZ()).heading.head<2>();
  }
  const Quat turn(
      Eigen::AngleAxisd(std::atan2(window.heading.y(), window.heading.x()), Vec3::UnitZ()));
  const Eigen::AlignedBox3d box =
      BoundsAt(collider.geometry, {.orientation = turn.conjugate() * motion.orientation});

  const double spacing = settings.continuum.spacing;
  const double minimum = kMinWindowSpacings * spacing;
  const double width = box.sizes().head<2>().minCoeff();
  const bool is_aloft = clearance.distance > 2 * kClosingClearance * spacing;
  const double bearing = is_aloft ? 0 : std::min(width, kMaxBearingSpacings * spacing);
  const double depth = std::max(minimum, settings.depth.value_or(kBearingDepthRatio * bearing));
  const double margin =
      std::max({minimum, settings.margin.value_or(bearing), kWedgeRatio * engaged + spacing});
  Vec3 travel = motion.linear_velocity * (dt / 2);
  if (travel.norm() > collider.shape.radius) travel *= collider.shape.radius / travel.norm();
  window.hub = motion.position + turn * box.center() + travel;
  window.half = box.sizes().head<2>().array() / 2 + margin + spacing + travel.head<2>().norm();
  const double sunk = std::clamp(clearance.sunk, 0.0, collider.extents[0] + kMaxMapOffset);
  window.layers = 1 + std::ceil((depth + sunk) / spacing - 1e-6);
  return window;
}

void BodyQuery::Measure(const HeightMap& height_map) {
  const Geometry& geometry = collider->geometry;
  const Quat to_body = state->orientation.conjugate();
  const Vec3 lowest =
      state->position + state->orientation * SupportPoint(geometry, to_body * -Vec3::UnitZ());
  clearance = {.lowest = lowest.z()};
  if (state->ground) {
    clearance.plane = {state->ground->point, state->ground->normal};
  } else if (const std::optional<GroundPlane> plane = height_map.PlaneAt(lowest.head<2>())) {
    clearance.plane = *plane;
  } else if (coupling->window.IsOpen()) {
    clearance.plane = coupling->window.plane;
  } else {
    return;
  }
  const RutMap& map = height_map.map;
  clearance.sunk = height_map.Height(lowest.head<2>(), clearance.plane) - lowest.z();
  clearance.distance = -clearance.sunk - height_map.Offset(map.IndexOf(lowest.head<2>()));

  // The surface may be nearer elsewhere: on a slope, or at a heap beside the body.
  const Eigen::AlignedBox3d bounds = BoundsAt(geometry, *state);
  const Vec2 size = bounds.sizes().head<2>().array() + 2 * map.cell();
  const Eigen::Array2i samples =
      (size.array() / map.cell()).ceil().min(kMaxSurfaceSamples).cast<int>();
  for (int k = 0; k < samples.prod(); ++k) {
    const Eigen::Array2i index(k % samples.x(), k / samples.x());
    const Eigen::Array2d place = (index.cast<double>() + 0.5) / samples.cast<double>() - 0.5;
    const Vec2 at = bounds.center().head<2>().array() + place * size.array();
    const double z = height_map.Height(at, clearance.plane) + height_map.Offset(map.IndexOf(at));
    if (lowest.z() - z >= clearance.distance) continue;
    const Vec3 local = to_body * (Vec3(at.x(), at.y(), z) - state->position);
    clearance.distance = std::min(clearance.distance, DistanceTo(geometry, local).distance);
  }
}

double BodyQuery::Travel(double dt) const {
  return dt *
         (state->linear_velocity.norm() + state->angular_velocity.norm() * collider->shape.radius);
}

bool BodyQuery::NeedsWindow(double spacing, double dt) const {
  if (clearance.distance == kInfinity) return false;
  const double near = coupling->window.IsOpen() ? kClosingClearance : kOpeningClearance;
  return coupling->hold > 0 || clearance.distance < near * spacing + Travel(dt);
}

bool BodyQuery::MoveWindow(bool is_open, double dt, const Settings& settings) const {
  Window& window = coupling->window;
  coupling->hold = std::max(0.0, coupling->hold - dt);
  if (!is_open) {
    coupling->engaged = coupling->carried = 0;
    return std::exchange(window, {}).IsOpen();
  }
  coupling->has_opened = true;
  const double decay = kEngagedDecayTime / (kEngagedDecayTime + dt);
  coupling->engaged =
      std::min(std::max(coupling->engaged * decay, -clearance.distance), collider->extents[0]);
  if (clearance.distance < -settings.continuum.spacing) coupling->carried = 0;
  const Window needed =
      WindowFor(*collider, *state, clearance, coupling->HeapHeight(), dt, settings);
  if (IsCloseEnough(window, needed, settings.continuum.spacing)) return false;
  window = needed;
  return true;
}

void BodyQuery::AppendContacts(bool carries, double gravity,
                               std::vector<ContactResult>& contacts) const {
  const double dt = coupling->dt;
  const double spacing = continuum.spacing;
  Reaction whole;
  double held_area = 0;
  for (size_t p = 0; p < kPatches; ++p) {
    whole += patches[p];
    held_area += coupling->areas[p] = HeldArea(coupling->areas[p], patches[p].area / dt, dt);
  }
  if (whole.area == 0) return;

  const double touching = whole.area / dt / Square(spacing);
  if (touching >= kOpeningContact) {
    // Contacts that are spread evenly up a face have their centroid at half its height.
    const double height =
        2 * (state->position.z() + whole.arms.z() / whole.area - clearance.lowest);
    if (!carries) coupling->engaged = std::max(coupling->engaged, height);
    // It is bounded, since a jolt multiplies the weight.
    const double volume = std::min(-whole.impulse.force.z() / (dt * continuum.density * gravity),
                                   std::pow(collider->extents[0] * collider->extents[1], 1.5));
    if (carries) coupling->carried = std::max(coupling->carried, volume);
  }
  if (touching >= (coupling->window.IsOpen() ? kKeepingContact : kOpeningContact)) {
    const double fall = clearance.distance < kInfinity ? std::max(0.0, clearance.distance) : 0;
    coupling->hold =
        std::sqrt(2 * fall / gravity) +
        kSettlingRatio * std::sqrt(std::max(coupling->HeapHeight(), spacing) / gravity);
  }

  // On a heap of particles, or under a load of them, the depth is nominal.
  const double sinkage = clearance.distance < 0 ? -clearance.distance : spacing / 4;
  std::optional<double> layer;
  if (!carries) layer = (coupling->window.layers - 1) * spacing - std::max(0.0, clearance.sunk);
  const Impedance impedance(continuum, held_area, layer, dt);
  for (size_t p = 0; p < kPatches; ++p) {
    const Reaction& patch = patches[p];
    if (patch.area == 0) continue;
    const Vec3 force = patch.impulse.force / dt;
    Vec3 normal = -patch.normals;
    // Where faces oppose each other, their mean normal may point against the force.
    if (force.dot(normal) < 0 || normal.norm() < 0.1 * patch.area) normal = force;
    if (!(normal.norm() > 1e-20)) continue;
    const ContactFrame frame = FrameOf(state->Axle(), normal.normalized());
    const double share = coupling->areas[p] / held_area;
    const double strength =
        std::max(continuum.friction, collider->friction) * force.dot(frame.normal) +
        continuum.cohesion * coupling->areas[p];
    const auto along = [&](const Vec3& axis) {
      const double damping = impedance.shearing + impedance.pressing * patch.FabricAlong(axis);
      return TangentialResponse(force.dot(axis), share * damping, strength);
    };
    // A stiffness k adds k dt u to the force of a face that advances steadily at u.
    AxisResponse pressing = impedance.Normal(share);
    const Vec3 point = state->position + patch.arms / patch.area;
    const Vec3& up = clearance.plane.normal;
    const Vec3 velocity = state->VelocityAt(point);
    const double advance = std::abs(frame.normal.dot(velocity - velocity.dot(up) * up)) * dt;
    if (*pressing.stiffness * advance > kMaxSpringBias * force.norm()) {
      pressing.stiffness = kMaxSpringBias * force.norm() / advance;
    }
    contacts.push_back({.force = force,
                        .torque = patch.impulse.torque / dt,
                        .point = point,
                        .normal = frame.normal,
                        .sinkage = sinkage,
                        .in_contact = true,
                        .response = {.normal = pressing,
                                     .traction = along(frame.heading),
                                     .side = along(frame.side)},
                        .body_id = state->id});
  }
}

}  // namespace rodasolo::sph
