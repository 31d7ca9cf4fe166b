#include "multibody/constraint_builder.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Extends a row by the other body's DOFs. `wrench` is about the base of the builder's multibody.
[[gnu::noinline]] void PushReaction(ConstraintBuilder& builder, const ColliderRef& other,
                                    Vec6 wrench, ConstraintRow& row) {
  const MultibodyView& body = builder.all_bodies[other.multibody];
  const int offset = builder.all_offsets[other.multibody];
  const Vec3 arm = builder.body.state.base.position - body.state.base.position;
  const Vec3 force = wrench.linear();
  const Vec6 reaction = Vec6::Of(-force, -wrench.angular() - arm.cross(force));
  builder.rows.PushBase(row, offset, reaction);
  if (other.collider->link == kBase) return;
  for (const int j : body.model.joints[other.collider->link].chain) {
    builder.rows.Push(row, offset + kBaseDofs + j, body.link(j).motion.Dot(reaction));
  }
}

// Adds to the last row's weight for a DOF. Its entries from `first` on stay in ascending order,
// with one for each DOF.
void AddWeight(ConstraintSet& set, int dof, double weight, int first, ConstraintRow& row) {
  JacobianEntry* const end = set.entries.data() + row.end;
  JacobianEntry* const at =
      std::ranges::lower_bound(set.entries.data() + first, end, dof, {}, &JacobianEntry::dof);
  if (at != end && at->dof == dof) {
    at->weight += weight;
    row.velocity += weight * set.start_velocity[dof];
  } else {
    set.Push(row, dof, weight);
    std::rotate(at, end, end + 1);
  }
}

// The same for each joint between the base and a link.
void AddBranch(ConstraintBuilder& builder, int link, const Vec6& wrench, int first,
               ConstraintRow& row) {
  ConstraintSet& set = builder.rows;
  for (int j = link; j != kBase; j = builder.body.model.joints[j].parent) {
    AddWeight(set, builder.offset + kBaseDofs + j, builder.body.link(j).motion.Dot(wrench), first,
              row);
  }
}

// The Jacobian of a contact that acts on two branches of one multibody. In a contact with itself,
// the two get opposite wrenches. A belt's span shares the wrench between the carriers of its
// wheels, as a beam on two supports does, and its tension turns the front wheel.
[[gnu::noinline]] void PushBranches(ConstraintBuilder& builder, const ContactSite& site,
                                    Vec6 wrench, ConstraintRow& row) {
  const MultibodyModel& model = builder.body.model;
  const int other_offset = site.other ? builder.all_offsets[site.other->multibody] : builder.offset;
  const bool is_self = site.other && other_offset == builder.offset;
  if (other_offset < builder.offset) PushReaction(builder, *site.other, wrench, row);
  if (!is_self) builder.rows.PushBase(row, builder.offset, wrench);
  const int first = row.end;
  if (site.on_belt) {
    const int front = model.colliders[site.collider->span->front].link;
    const int rear = model.colliders[site.collider->span->rear].link;
    const double share = site.on_belt->front_share;
    AddBranch(builder, model.joints[front].parent, share * wrench, first, row);
    AddBranch(builder, model.joints[rear].parent, (1 - share) * wrench, first, row);
    AddWeight(builder.rows, builder.offset + kBaseDofs + front,
              wrench.linear().dot(site.on_belt->drive), first, row);
  } else {
    AddBranch(builder, site.collider->link, wrench, first, row);
  }
  if (is_self) AddBranch(builder, site.other->collider->link, -1 * wrench, first, row);
  if (other_offset > builder.offset) PushReaction(builder, *site.other, wrench, row);
  if (!site.other) row.velocity -= wrench.linear().dot(site.surface_velocity);
}

}  // namespace

// A gap g ≥ 0 may close in one step h, at -g / h. Penetration is removed more gently, at
//   min(-g / 2h, √(-0.2·gravity·g)),
// because that speed stays as kinetic energy. At the second, a body coasts a tenth of -g higher.
double ConstraintBuilder::ClosingVelocity(double gap, double lever) const {
  if (gap >= 0) return -gap / dt;
  return std::min(-0.5 * gap / dt, std::sqrt(-0.2 * settings.ScaleGravity() * gap / lever));
}

ConstraintRow& ConstraintBuilder::AddJointRow(const ConstraintKey& key, int first,
                                              double first_weight, int second,
                                              double second_weight) {
  if (second < first) {
    std::swap(first, second);
    std::swap(first_weight, second_weight);
  }
  ConstraintRow& row = AddJointRow(key, first, first_weight);
  rows.Push(row, offset + kBaseDofs + second, second_weight);
  return row;
}

// For a unit wrench w about the base's origin, the Jacobian is w for the base, and S·w for each
// joint between the base and the link, where S is that joint's motion subspace.
ConstraintRow* ConstraintBuilder::AddContactRows(const ConstraintKey& key, const ContactSite& site,
                                                 std::span<const Wrench> wrenches) {
  const Collider& collider = *site.collider;
  const Kinematics::Link* links = &body.link(kBase) + 1;
  const Vec3& origin = links[collider.link].origin;
  std::span<const int> chain;
  if (collider.link != kBase) chain = body.model.joints[collider.link].chain;
  const int other_offset = site.other ? all_offsets[site.other->multibody] : offset;
  const bool has_two_branches = site.on_belt || (site.other && other_offset == offset);
  const int first_row = rows.size();
  const int first_joint = offset + kBaseDofs;
  const double* rates = rows.start_velocity.data() + first_joint;

  for (int i = 0; i < std::ssize(wrenches); ++i) {
    const bool is_normal = i == 0 && key.kind != ConstraintKind::kFriction;
    ConstraintRow& row = rows.Add({key.kind, key.index, key.slot + i});
    const auto& [force, torque] = wrenches[i];
    // Field by field, because copying a struct that was only just written stalls the processor.
    ContactRow& contact = contact_rows.emplace_back();
    contact.wrench = Vec6::Of(force, torque);
    contact.row = first_row + i;
    contact.collider_id = collider.id;
    contact.is_normal = is_normal;
    contact.from_soil = site.from_soil;
    contact.rigid = site.rigid;
    const Vec6 about_base = Vec6::Of(force, torque + origin.cross(force));
    if (has_two_branches) {
      PushBranches(*this, site, about_base, row);
      continue;
    }
    if (other_offset < offset) PushReaction(*this, *site.other, about_base, row);
    rows.PushBase(row, offset, about_base);

    // A wheel's gap does not depend on its spin, which is the last joint of the chain.
    const int count =
        std::max(0, static_cast<int>(chain.size()) - (is_normal && collider.is_wheel() ? 1 : 0));
    JacobianEntry* entries = rows.entries.data() + rows.entry_count;
    double velocity = site.other ? 0 : -force.dot(site.surface_velocity);
    for (int k = 0; k < count; ++k) {
      const double weight = links[chain[k]].motion.Dot(about_base);
      entries[k] = {first_joint + chain[k], weight};
      velocity += weight * rates[chain[k]];
    }
    row.velocity += velocity;
    row.end = rows.entry_count += count;
    if (other_offset > offset) PushReaction(*this, *site.other, about_base, row);
  }
  return &rows.rows[first_row];
}

}  // namespace rodasolo
