#include "multibody/contact_constraints.h"

#include <algorithm>
#include <array>

#include "boundary/wheel_geometry.h"

namespace rodasolo {
namespace {

constexpr double kSameManifoldCosine = 0.985;  // The normals are within 10°.

bool InSameManifold(const Contact& a, const Contact& b) {
  return a.collider->is_wheel() && a.other == b.other && a.from_soil == b.from_soil &&
         a.surface.surface_id == b.surface.surface_id && a.surface.friction == b.surface.friction &&
         a.surface.normal.dot(b.surface.normal) > kSameManifoldCosine;
}

// An insertion sort, which is stable and does not allocate. The list is short and nearly sorted.
void SortByCollider(std::vector<Contact>& contacts) {
  const auto id = [](const Contact& contact) { return contact.collider->id; };
  for (auto it = std::ranges::is_sorted_until(contacts, {}, id); it != contacts.end(); ++it) {
    std::rotate(std::ranges::upper_bound(contacts.begin(), it, id(*it), {}, id), it, it + 1);
  }
}

ContactSite SiteOf(const MultibodyView& body, const Contact& contact) {
  const Ground& surface = contact.surface;
  ContactSite site{contact.collider, surface.velocity, contact.other, contact.from_soil, &contact};
  if (contact.collider->span) {
    site.on_belt = BeltPointOf(body, *contact.collider, surface.point, surface.normal);
  }
  return site;
}

void BlendFrictionPoint(const MultibodyView& body, ContactManifold& manifold) {
  const double nearest = manifold.points.front().surface.gap;
  const double blend = kManifoldBlend * manifold.site.collider->radius;
  manifold.arm = manifold.normal = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  double weights = 0;
  for (const Contact& contact : manifold.points) {
    const double weight = blend - (contact.surface.gap - nearest);
    if (weight <= 0) continue;
    manifold.arm += weight * ArmOf(body, contact);
    manifold.normal += weight * contact.surface.normal;
    velocity += weight * contact.surface.velocity;
    weights += weight;
  }
  manifold.arm /= weights;
  manifold.normal.normalize();
  manifold.site.surface_velocity = velocity / weights;
}

// Each point is keyed by its rim and its rank on that rim, so that the warm start finds the point
// that carried the load even while others come and go.
void AddNormalRows(ConstraintBuilder& builder, ContactManifold& manifold) {
  const Collider& collider = *manifold.site.collider;
  std::array<int, 2> ranks = {};
  for (const Contact& contact : manifold.points) {
    manifold.site.surface_velocity = contact.surface.velocity;
    manifold.site.rigid = &contact;
    const Vec3& arm = manifold.arm = ArmOf(builder.body, contact);
    const Vec3& normal = manifold.normal = contact.surface.normal;
    const bool on_left_rim =
        collider.is_wheel() && arm.dot(builder.body.link(collider.link).axis) > collider.width / 4;
    const int rim = on_left_rim ? 1 : 0;
    const ConstraintKey key{ConstraintKind::kNormal, collider.id,
                            kNormalSlotsPerManifold * manifold.index + 2 * ranks[rim]++ + rim};
    const Wrench push{normal, arm.cross(normal)};
    builder.AddContactRows(key, manifold.site, {&push, 1})
        ->SetHard(builder.body.model.HardSlope(), builder.ClosingVelocity(contact.surface.gap), 0,
                  kInfinity);
  }
}

void AddFrictionRows(ConstraintBuilder& builder, const ContactManifold& manifold, double friction) {
  const Collider& collider = *manifold.site.collider;
  const Kinematics::Link& link = builder.body.link(collider.link);

  const ContactFrame frame =
      FrameOf(collider.is_wheel() ? link.axis : Vec3(link.axes.col(1)), manifold.normal);
  const std::array<Wrench, 2> wrenches = {{{frame.heading, manifold.arm.cross(frame.heading)},
                                           {frame.side, manifold.arm.cross(frame.side)}}};
  ConstraintRow* pair = builder.AddContactRows(
      {ConstraintKind::kFriction, collider.id, kFrictionSlotsPerManifold * manifold.index},
      manifold.site, wrenches);
  pair[0].paired = true;
  for (ConstraintRow& row : std::span(pair, 2)) {
    row.SetHard(builder.body.model.HardSlope(), 0, -kInfinity, kInfinity);
    row.group = static_cast<int>(builder.rows.groups.size());
    row.ratio = friction;
  }
}

void AddManifold(ConstraintBuilder& builder, std::span<Contact> points, int index,
                 FrictionModifier modify_friction) {
  const bool several = points.size() > 1;
  const auto gap = [](const Contact& contact) { return contact.surface.gap; };
  if (several && !std::ranges::is_sorted(points, {}, gap)) std::ranges::sort(points, {}, gap);
  const int begin = builder.rows.size();
  ContactManifold manifold{points, index, SiteOf(builder.body, points.front())};
  AddNormalRows(builder, manifold);
  const double friction = *points.front().surface.friction;
  if (friction <= 1e-9) return;
  const int first_friction = builder.rows.size();
  if (several) BlendFrictionPoint(builder.body, manifold);
  AddFrictionRows(builder, manifold, friction);
  builder.rows.groups.emplace_back(begin, first_friction, builder.rows.size());
  modify_friction(builder, manifold);
}

}  // namespace

void AddContactConstraints(ConstraintBuilder& builder, FrictionModifier modify_friction) {
  std::vector<Contact>& contacts = builder.body.workspace.contacts;
  SortByCollider(contacts);
  int index = 0;
  for (auto begin = contacts.begin(); begin != contacts.end();) {
    const Collider* collider = begin->collider;
    auto end = begin + 1;
    for (auto it = end; it != contacts.end() && it->collider == collider; ++it) {
      if (!InSameManifold(*begin, *it)) continue;
      if (it != end) std::iter_swap(it, end);
      ++end;
    }
    AddManifold(builder, {begin, end}, index, modify_friction);
    index = end != contacts.end() && end->collider == collider ? index + 1 : 0;
    begin = end;
  }
}

}  // namespace rodasolo
