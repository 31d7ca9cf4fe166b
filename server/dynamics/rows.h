// Everything that pushes on a rover in a step, but for gravity and its springs, is a row: an
// impulse that falls linearly with one velocity, between two bounds. A soft row's slope is
// physical. A hard row's is so steep that it is a constraint, and its line passes through its last
// impulse, so that a steady load leaves no error.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"
#include "dynamics/head.h"

namespace rodasolo {

enum class RowKind : uint8_t {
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
};

// Finds a row again in the next step.
struct RowKey {
  RowKind kind = RowKind::kStop;
  int index = 0;  // Of the joint, motor or wheel.
  int slot = 0;   // Among the rows of that kind and index.

  bool operator==(const RowKey&) const = default;
};

enum class RowMode : uint8_t {
  kFree,       // Between its bounds.
  kBounded,    // At `lower` or `upper`.
  kLoadBound,  // At `ratio` times its group's load.
};

// impulse = clamp(impulse_at_target - slope·(next_velocity - target), lower, upper).
// Impulses are N·s and velocities m/s, or N·m·s and rad/s.
struct Row {
  // Not defaulted, which would have each new row cleared whole first.
  Row() {}  // NOLINT(modernize-use-equals-default)

  Head head;  // Its Jacobian: this, if `has_head`, and the entries [begin, end) of the RowSet.
  RowKey key;
  int begin = 0;
  int end = 0;
  bool has_head = false;
  // It and the next row share an ellipse as their bound, and have the same degrees of freedom.
  bool paired = false;
  double velocity = 0;  // At the start of the step, relative to the ground.

  double target = 0;
  double impulse_at_target = 0;
  double slope = 0;
  double lower = -kInfinity;
  double upper = kInfinity;
  double hardness = 0;  // The share of its last impulse that joins impulse_at_target; 1 if hard.

  int group = -1;    // If set, |impulse| is also at most `ratio` times that group's load.
  double ratio = 0;  //

  // The solution; before it, a guess.
  double next_velocity = 0;
  double impulse = 0;
  RowMode mode = RowMode::kBounded;
  double tangent;  // -d(impulse)/d(velocity) there,
  double cross;    // and the same for the next row's velocity, if paired.

  void SetHard(double hard_slope, double target_velocity, double least, double most) {
    slope = hard_slope;
    hardness = 1;
    target = target_velocity;
    lower = least;
    upper = most;
  }

  // For a hard row on something that moves anyway, where an error of a micrometre a second is no
  // creep. Wheels that once pushed against each other then share the load evenly again.
  void ForgetLastImpulse() { hardness = 0; }

  // Makes it a damper that gives `at_impulse` at `at_velocity`, unless it is softer already.
  void Soften(double at_impulse, double at_velocity) {
    if (at_impulse >= slope * at_velocity) return;
    slope = at_impulse / at_velocity;
    ForgetLastImpulse();
  }
};

// The rows [begin, loaded) push along a normal, and their sum bounds the rows [loaded, end).
struct RowGroup {
  int begin = 0;
  int loaded = 0;
  int end = 0;
  double load = 0;  // N·s; that sum, as the bounds now have it.
  int pushing = 0;  // How many of the first were free in the last iteration,
  int passes = 0;   // and how often the load has been passed from one to another in this solve.
};

struct JacobianEntry {
  int dof = 0;
  double weight = 0;
};

struct RowSet {
  std::vector<double> start_velocity;  // Of every degree of freedom.
  std::vector<Row> rows;
  std::vector<JacobianEntry> entries;  // Of the tail; within a row, by rising degree of freedom.
  int entry_count = 0;                 // Those in use.
  int last_roomy_count = -1;           // Up to this, any further row fits.
  std::vector<RowGroup> groups;

  int size() const { return static_cast<int>(rows.size()); }

  void Clear() {
    rows.clear();
    groups.clear();
    entry_count = 0;
    last_roomy_count = -1;
  }

  // The reference holds until the next row is added.
  [[gnu::always_inline]] Row& Add(const RowKey& key) {
    if (entry_count > last_roomy_count) Grow();
    Row& row = rows.emplace_back();
    row.key = key;
    row.begin = row.end = entry_count;
    return row;
  }

  // Makes room for rows on every degree of freedom.
  [[gnu::noinline]] void Grow() {
    const int dofs = static_cast<int>(start_velocity.size());
    entries.resize(std::max<size_t>(entries.size(), 2 * static_cast<size_t>(entry_count + dofs)));
    last_roomy_count = static_cast<int>(entries.size()) - dofs;
  }

  // Extends the Jacobian of the last row by one degree of freedom of the tail.
  void Push(Row& row, int dof, double weight) {
    entries[entry_count++] = {dof, weight};
    row.end = entry_count;
    row.velocity += weight * start_velocity[dof];
  }

  // The same, by a chassis's six.
  void PushSix(Row& row, int dof, const Head& weights) {
    if (dof == 0) {
      row.head = weights;
      row.has_head = true;
      row.velocity += weights.Dot(Head::Load(start_velocity.data()));
    } else {
      PushSixOfTail(row, dof, weights);
    }
  }

  [[gnu::noinline]] void PushSixOfTail(Row& row, int dof, Head weights) {
    for (int i = 0; i < kHeadDofs; ++i) Push(row, dof + i, weights[i]);
  }

  int CountFree(int begin, int end) const {
    int count = 0;
    for (int i = begin; i < end; ++i) count += rows[i].mode == RowMode::kFree ? 1 : 0;
    return count;
  }

  // Whether the group's load bounds any of its rows.
  bool Slides(const RowGroup& group) const {
    for (int i = group.loaded; i < group.end; ++i) {
      if (rows[i].mode == RowMode::kLoadBound) return true;
    }
    return false;
  }

  std::span<const JacobianEntry> EntriesOf(const Row& row) const {
    return {entries.data() + row.begin, entries.data() + row.end};
  }

  double Dot(const Row& row, std::span<const double> x) const {
    double sum = row.has_head ? row.head.Dot(Head::Load(x.data())) : 0;
    for (const auto& [dof, weight] : EntriesOf(row)) sum += weight * x[dof];
    return sum;
  }

  // x += Jᵀ·impulse.
  void Spread(const Row& row, double impulse, std::span<double> x) const {
    if (row.has_head) (Head::Load(x.data()) + impulse * row.head).Store(x.data());
    for (const auto& [dof, weight] : EntriesOf(row)) x[dof] += weight * impulse;
  }
};

}  // namespace rodasolo
