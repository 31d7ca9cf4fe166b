#include "multibody/constraint_builder.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Extends a row by the other body's DOFs. `wrench` is about the base of the builder's multibody.
[[gnu::noinline]] void PushReaction(ConstraintBuilder& builder, const BodyId& other, Vec6 wrench,
                                    ConstraintRow& row) {
  const MultibodyView& body = builder.all_bodies[other.multibody];
  const int offset = builder.all_offsets[other.multibody];
  const Vec3 arm = builder.body.state.base.position - body.state.base.position;
  const Vec3 force = wrench.linear();
  const Vec6 reaction = Vec6::Of(-force, -wrench.angular() - arm.cross(force));
  builder.rows.PushBase(row, offset, reaction);
  if (other.link == kBase) return;
  for (const int j : body.model.joints[other.link].chain) {
    builder.rows.Push(row, offset + kBaseDofs + j, body.link(j).motion.Dot(reaction));
  }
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
    contact.obstacle.is_multibody = site.obstacle.is_multibody;
    contact.obstacle.id = site.obstacle.id;
    const Vec6 about_base = Vec6::Of(force, torque + origin.cross(force));
    if (other_offset < offset) PushReaction(*this, *site.other, about_base, row);
    rows.PushBase(row, offset, about_base);

    // A round collider's gap does not depend on its spin, which is the last joint of the chain.
    const int count =
        std::max(0, static_cast<int>(chain.size()) - (is_normal && !collider.box ? 1 : 0));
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
