#include "multibody/contact_constraints.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <variant>

#include "boundary/wheel_geometry.h"

namespace rodasolo {
namespace {

constexpr double kSameManifoldCosine = 0.985;  // The normals are within 10°.

bool InSameManifold(const Contact& a, const Contact& b) {
  return a.other == b.other && a.from_soil == b.from_soil &&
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
        ->SetHard(builder.ContactSlope(manifold.site), builder.ClosingVelocity(contact.surface.gap),
                  0, kInfinity);
  }
}

void AddFrictionRows(ConstraintBuilder& builder, const ContactManifold& manifold, double friction) {
  const Collider& collider = *manifold.site.collider;
  const Kinematics::Link& link = builder.body.link(collider.link);

  ContactFrame frame =
      FrameOf(collider.is_wheel() ? link.axis : Vec3(link.axes.col(1)), manifold.normal);
  if (collider.grip) {
    frame.heading = collider.grip->x() * frame.heading + collider.grip->y() * frame.side;
    frame.side = manifold.normal.cross(frame.heading);
  }
  const std::array<Wrench, 2> wrenches = {{{frame.heading, manifold.arm.cross(frame.heading)},
                                           {frame.side, manifold.arm.cross(frame.side)}}};
  ConstraintRow* pair = builder.AddContactRows(
      {ConstraintKind::kFriction, collider.id, kFrictionSlotsPerManifold * manifold.index},
      manifold.site, wrenches);
  pair[0].paired = true;
  for (ConstraintRow& row : std::span(pair, 2)) {
    row.SetHard(builder.ContactSlope(manifold.site), 0, -kInfinity, kInfinity);
    row.group = static_cast<int>(builder.rows.groups.size());
    row.ratio = friction;
  }
}

// A wheel or a chassis meets the terrain in a few manifolds, which their order identifies. Others
// are many, and their order changes with their gaps.
bool IsKnownByOrder(const Contact& contact) {
  return !contact.other && (contact.collider->is_wheel() || contact.collider->is_envelope);
}

// A hash of what a contact touches and, unless its collider rolls, of the cell of the collider that
// it lies in. A contact that moves to another cell only loses its warm start.
int HashedIndexOf(const MultibodyView& body, const Contact& contact) {
  constexpr int kFirstIndex = 1024;  // Above those of the manifolds that are known by their order.
  constexpr int kBits = 22;          // So that every slot fits an int.
  constexpr double kCellsPerRadius = 4.3;
  uint64_t hash = contact.surface.surface_id;
  const auto mix = [&](int64_t value) {
    hash = ((hash ^ (hash >> 32)) + static_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15;
  };
  mix(contact.other ? contact.other->multibody : -1);
  mix(contact.other ? contact.other->collider->id : 0);
  const Collider& collider = *contact.collider;
  if (!collider.is_wheel() && !std::holds_alternative<SphereGeometry>(collider.solid->geometry())) {
    const Vec3 place = body.link(collider.link).axes.transpose() * ArmOf(body, contact);
    for (int axis = 0; axis < 3; ++axis)
      mix(std::llround(kCellsPerRadius * place[axis] / collider.solid->radius()));
  }
  return kFirstIndex + static_cast<int>(hash >> (64 - kBits));
}

// The first index from there on that no recent manifold of the collider has. Those with the same
// obstacle are adjacent.
int UnusedIndex(const ConstraintSet& set, int first_row, int index) {
  constexpr int kRecentRows = 32;
  const auto recent = std::span(set.rows).subspan(std::max(first_row, set.size() - kRecentRows));
  const auto has_it = [&](const ConstraintRow& row) {
    return row.key.kind == ConstraintKind::kNormal &&
           row.key.slot / kNormalSlotsPerManifold == index;
  };
  while (std::ranges::any_of(recent, has_it)) ++index;
  return index;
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
  int order = 0;
  int first_row = builder.rows.size();
  for (auto begin = contacts.begin(); begin != contacts.end();) {
    const Collider* collider = begin->collider;
    auto end = begin + 1;
    for (auto it = end; collider->is_wheel() && it != contacts.end() && it->collider == collider;
         ++it) {
      if (!InSameManifold(*begin, *it)) continue;
      if (it != end) std::iter_swap(it, end);
      ++end;
    }
    const int index = IsKnownByOrder(*begin) ? order++
                                             : UnusedIndex(builder.rows, first_row,
                                                           HashedIndexOf(builder.body, *begin));
    AddManifold(builder, {begin, end}, index, modify_friction);
    if (end != contacts.end() && end->collider != collider) {
      order = 0;
      first_row = builder.rows.size();
    }
    begin = end;
  }
}

}  // namespace rodasolo
