// Constraints at the velocity level. Motors, joint limits, contacts and the soil's forces all take
// one form: an impulse λ that falls linearly with the row's velocity u' = J·v' at the end of the
// step, between two bounds:
//
//   λ = clamp(λ₀ - s·(u' - u*), lower, upper).
//
// The slope s is the inverse of the compliance. A soft constraint's slope is physical. A hard one's
// is very steep, and its λ₀ includes the impulse of the previous step, as in an augmented
// Lagrangian, so a steady load leaves no drift. Impulses are in N·s and velocities in m/s, or in
// N·m·s and rad/s.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vec6.h"

namespace rodasolo {

// The first six degrees of freedom (DOFs) of a problem are those of a floating base. Nearly every
// contact acts on all six, so they are stored densely. The remaining DOFs are sparse.
inline constexpr int kBaseDofs = 6;

enum class ConstraintKind : uint8_t {
  kStop,
  kServo,
  kCoupling,
  kTrack,
  kClutch,
  kAntiRoll,
  kTilt,
  kMotor,
  kBrake,
  kNormal,
  kFriction,
  kSoil,
  kFloor,
  kJointFriction,
};

// Identifies a row from one step to the next, for the warm start.
struct ConstraintKey {
  ConstraintKind kind = ConstraintKind::kStop;
  int index = 0;  // Of the joint, motor or collider.
  int slot = 0;   // Among the rows of that kind and index.

  auto operator<=>(const ConstraintKey&) const = default;
};

enum class ConstraintMode : uint8_t {
  kFree,           // Between its bounds.
  kBounded,        // At `lower` or `upper`.
  kFrictionBound,  // At `ratio` times its group's load, so it is sliding.
};

struct ConstraintRow {
  // A defaulted constructor would zero the whole of each new row first.
  ConstraintRow() {}  // NOLINT(modernize-use-equals-default)

  // The Jacobian J is this, if `has_base`, plus the entries [begin, end) of the ConstraintSet.
  Vec6 base_jacobian;
  ConstraintKey key;
  int begin = 0;
  int end = 0;
  bool has_base = false;
  // This row and the next act on the same DOFs, and are bounded together by a friction ellipse.
  bool paired = false;
  double velocity = 0;  // u, at the start of the step, relative to the other body.

  double target = 0;             // u*.
  double impulse_at_target = 0;  // λ₀.
  double slope = 0;              // s.
  double lower = -kInfinity;
  double upper = kInfinity;
  double multiplier_share = 0;  // The share of the previous impulse that is added to λ₀.

  int group = -1;    // The FrictionGroup whose load N also bounds it, if any: |λ| ≤ ratio·N.
  double ratio = 0;  // The friction coefficient.

  // The solution. Before the solve, these hold the warm start.
  double next_velocity = 0;
  double impulse = 0;
  ConstraintMode mode = ConstraintMode::kBounded;
  double tangent;  // -dλ/du' at the solution.
  double cross;    // The same with respect to the next row's velocity, if paired.

  void SetHard(double hard_slope, double target_velocity, double min, double max) {
    slope = hard_slope;
    multiplier_share = 1;
    target = target_velocity;
    lower = min;
    upper = max;
  }

  // For a hard constraint on something that is moving anyway, where a tiny velocity error causes no
  // visible creep. Wheels that once pushed against each other then share the load evenly again.
  void DropMultiplier() { multiplier_share = 0; }

  // Turns it into a damper that gives `at_impulse` at `at_velocity`, unless it is already softer.
  void Soften(double at_impulse, double at_velocity) {
    if (at_impulse >= slope * at_velocity) return;
    slope = at_impulse / at_velocity;
    DropMultiplier();
  }
};

// The total impulse of the normal rows [begin, first_friction) bounds the friction rows
// [first_friction, end).
struct FrictionGroup {
  int begin = 0;
  int first_friction = 0;
  int end = 0;
  double load = 0;         // N·s; the estimate of that total which the bounds are using.
  int active_normals = 0;  // How many normal rows were free in the last iteration.
  int handovers = 0;       // How often the load has moved between normal rows in this solve.
};

struct JacobianEntry {
  int dof = 0;
  double weight = 0;
};

struct ConstraintSet {
  std::vector<double> start_velocity;  // v, for every DOF.
  std::vector<ConstraintRow> rows;
  std::vector<JacobianEntry> entries;  // Within a row, in ascending order of DOF.
  int entry_count = 0;                 // How many are in use.
  int grow_above = -1;                 // Up to this count, any further row is sure to fit.
  std::vector<FrictionGroup> groups;

  int size() const { return static_cast<int>(rows.size()); }

  void Clear() {
    rows.clear();
    groups.clear();
    entry_count = 0;
    grow_above = -1;
  }

  // The reference is valid until the next row is added.
  [[gnu::always_inline]] ConstraintRow& Add(const ConstraintKey& key) {
    if (entry_count > grow_above) Grow();
    ConstraintRow& row = rows.emplace_back();
    row.key = key;
    row.begin = row.end = entry_count;
    return row;
  }

  // Makes room for a row that acts on every DOF.
  [[gnu::noinline]] void Grow() {
    const int dofs = static_cast<int>(start_velocity.size());
    entries.resize(std::max<size_t>(entries.size(), 2 * static_cast<size_t>(entry_count + dofs)));
    grow_above = static_cast<int>(entries.size()) - dofs;
  }

  // Extends the Jacobian of the last row by one sparse DOF.
  void Push(ConstraintRow& row, int dof, double weight) {
    entries[entry_count++] = {dof, weight};
    row.end = entry_count;
    row.velocity += weight * start_velocity[dof];
  }

  // The same, for the six DOFs of the floating base that starts at `dof`.
  void PushBase(ConstraintRow& row, int dof, const Vec6& weights) {
    if (dof == 0) {
      row.base_jacobian = weights;
      row.has_base = true;
      row.velocity += weights.Dot(Vec6::Load(start_velocity.data()));
    } else {
      PushSparseBase(row, dof, weights);
    }
  }

  [[gnu::noinline]] void PushSparseBase(ConstraintRow& row, int dof, Vec6 weights) {
    for (int i = 0; i < kBaseDofs; ++i) Push(row, dof + i, weights[i]);
  }

  int CountFree(int begin, int end) const {
    int count = 0;
    for (int i = begin; i < end; ++i) count += rows[i].mode == ConstraintMode::kFree ? 1 : 0;
    return count;
  }

  // Whether the group's load bounds any of its rows.
  bool Slides(const FrictionGroup& group) const {
    for (int i = group.first_friction; i < group.end; ++i) {
      if (rows[i].mode == ConstraintMode::kFrictionBound) return true;
    }
    return false;
  }

  double FrictionLimit(const ConstraintRow& row) const {
    return row.group < 0 ? kInfinity : row.ratio * groups[row.group].load;
  }

  std::span<const JacobianEntry> EntriesOf(const ConstraintRow& row) const {
    return {entries.data() + row.begin, entries.data() + row.end};
  }

  // J·x.
  double Dot(const ConstraintRow& row, std::span<const double> x) const {
    double sum = row.has_base ? row.base_jacobian.Dot(Vec6::Load(x.data())) : 0;
    for (const auto& [dof, weight] : EntriesOf(row)) sum += weight * x[dof];
    return sum;
  }

  // x += Jᵀ·impulse.
  void ApplyImpulse(const ConstraintRow& row, double impulse, std::span<double> x) const {
    if (row.has_base) (Vec6::Load(x.data()) + impulse * row.base_jacobian).Store(x.data());
    for (const auto& [dof, weight] : EntriesOf(row)) x[dof] += weight * impulse;
  }
};

}  // namespace rodasolo
