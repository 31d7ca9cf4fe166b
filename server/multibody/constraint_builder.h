// Adds one multibody's constraints to a problem, and works out their Jacobians.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "multibody/collision/placement.h"
#include "multibody/workspace.h"
#include "solver/constraint.h"

namespace rodasolo {

// A contact is hard for a load of up to this many times its lighter body's mass. The factorisation
// loses as many digits as this ratio has.
inline constexpr double kMaxMassRatio = 1e5;

// What all the rows of one contact have in common.
struct ContactSite {
  const Collider* collider = nullptr;
  Vec3 surface_velocity = Vec3::Zero();  // m/s; used only if there is no `other`.
  std::optional<ColliderRef> other;
  bool from_soil = false;
  const Contact* rigid = nullptr;  // The contact, unless it is a soil's force.
  std::optional<BeltPoint> on_belt;
};

// Ties a row to its contact, so that the solution can be reported as wrenches on colliders.
struct ContactRow {
  Vec6 wrench;  // For a unit impulse, about the origin of the collider's link.
  const Contact* rigid = nullptr;
  int row = 0;
  int collider_id = 0;
  bool is_normal = false;
  bool from_soil = false;
};

struct ConstraintBuilder {
  // The target velocity of a unilateral constraint with that gap (m, or rad at `lever`).
  double ClosingVelocity(double gap, double lever = 1) const;

  // The slope of a rigid contact's rows. The contact may carry the island's heaviest member.
  double ContactSlope(const ContactSite& site) const {
    const MultibodyModel* lighter = &body.model;
    if (site.other && all_bodies[site.other->multibody].model.mass < lighter->mass)
      lighter = &all_bodies[site.other->multibody].model;
    if (lighter->mass == heaviest_mass) return lighter->HardSlope();
    return lighter->HardSlope() * std::min(kMaxMassRatio, heaviest_mass / lighter->mass);
  }

  [[gnu::always_inline]] ConstraintRow& AddJointRow(const ConstraintKey& key, int joint,
                                                    double weight) {
    ConstraintRow& row = rows.Add(key);
    rows.Push(row, offset + kBaseDofs + joint, weight);
    return row;
  }
  ConstraintRow& AddJointRow(const ConstraintKey& key, int first, double first_weight, int second,
                             double second_weight);

  // Adds a row for each unit wrench, which acts on the collider's link about its origin, and in
  // reverse on the other body. Their slots count up from the key's. Unless they are friction rows,
  // the first is along the normal. Returns the first.
  ConstraintRow* AddContactRows(const ConstraintKey& key, const ContactSite& site,
                                std::span<const Wrench> wrenches);

  const MultibodyView body;
  int offset = 0;  // Of its DOFs in the problem.
  double dt = 0;   // s.
  const DynamicsSettings& settings;
  ConstraintSet& rows;
  std::vector<ContactRow>& contact_rows;
  std::span<const MultibodyView> all_bodies;
  std::span<const int> all_offsets;
  double heaviest_mass = 0;  // kg, of any multibody in the island.
};

}  // namespace rodasolo
