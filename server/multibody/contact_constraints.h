// Rigid contact with Coulomb friction. With n the normal and u' the next relative velocity:
//
//   λn ≥ 0,  u'·n ≥ -gap / h,  and one of the two is an equality;   |λt| ≤ μ·λn.
//
// A wheel's contact points on one surface form a manifold. Each point has its own normal
// row, but they share one pair of friction rows. With separate friction, the two rims of a turning
// wheel could not both roll, and would always slide.
#pragma once

#include <span>

#include "absl/functional/function_ref.h"
#include "multibody/constraint_builder.h"

namespace rodasolo {

// The slots of a manifold's rows count up from its index times these.
inline constexpr int kNormalSlotsPerManifold = 256;
inline constexpr int kFrictionSlotsPerManifold = 2;
// Friction acts at a weighted mean of the points with gaps within this many radii of the least.
inline constexpr double kManifoldBlend = 0.002;

struct ContactManifold {
  std::span<const Contact> points;  // In ascending order of gap.
  int index = 0;                    // Identifies it among its collider's, from step to step.
  ContactSite site;
  Vec3 arm;     // m from the link's origin to where friction acts.
  Vec3 normal;  // Unit, there.
};

// m from the origin of the collider's link to its own point of the contact.
inline Vec3 ArmOf(const MultibodyView& body, const Contact& contact) {
  return (contact.surface.point - body.state.base.position) -
         body.link(contact.collider->link).origin + contact.surface.gap * contact.surface.normal;
}

// Lets a tyre model change a manifold's two friction rows, which are the last ones, or add more.
using FrictionModifier = absl::FunctionRef<void(ConstraintBuilder&, const ContactManifold&)>;

// Adds the rows of all the workspace's contacts, and reorders those by collider and manifold.
void AddContactConstraints(ConstraintBuilder& builder, FrictionModifier modify_friction);

}  // namespace rodasolo
