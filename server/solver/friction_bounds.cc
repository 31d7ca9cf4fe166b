#include "solver/friction_bounds.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rodasolo {
namespace {

double NormalImpulse(const ConstraintSet& set, const FrictionGroup& group) {
  double load = 0;
  for (int i = group.begin; i < group.first_friction; ++i) load += set.rows[i].impulse;
  return load;
}

// The square of the smallest load that allows the group's friction impulses.
double SquaredLoadNeeded(const ConstraintSet& set, const FrictionGroup& group) {
  double load = 0;
  for (int i = group.first_friction; i < group.end; ++i) {
    const ConstraintRow& row = set.rows[i];
    double square = Square(row.impulse / row.ratio);
    if (row.paired) {
      ++i;
      square += Square(set.rows[i].impulse / set.rows[i].ratio);
    }
    load = std::max(load, square);
  }
  return load;
}

// Gauss-Jordan elimination of an n × (n + 1) augmented matrix, in place. It does not pivot: a small
// pivot means that friction is jamming, where the linear model is of no use, so it returns false.
bool SolveUnlessJammed(std::span<double> system, size_t n) {
  for (size_t k = 0; k < n; ++k) {
    double* pivot_row = &system[k * (n + 1)];
    if (!(pivot_row[k] > 0.05)) return false;
    const double inverse = 1 / pivot_row[k];
    for (size_t j = k; j <= n; ++j) pivot_row[j] *= inverse;
    for (size_t i = 0; i < n; ++i) {
      double* row = &system[i * (n + 1)];
      const double factor = i == k ? 0 : row[k];
      for (size_t j = k; j <= n; ++j) row[j] -= factor * pivot_row[j];
    }
  }
  return true;
}

// The normal impulse after a full step along the direction, if no row changes its mode.
double PredictedLoad(const ConstraintSet& set, const FrictionGroup& group,
                     std::span<const double> direction) {
  double load = NormalImpulse(set, group);
  for (int i = group.begin; i < group.first_friction; ++i) {
    if (set.rows[i].tangent != 0) load -= set.rows[i].tangent * set.Dot(set.rows[i], direction);
  }
  return load;
}

}  // namespace

void FrictionBounds::Begin(Problem& problem) {
  initial_loads_.clear();
  for (FrictionGroup& group : problem.rows.groups) {
    group.load = std::max(group.load, problem.MinLoad());
    initial_loads_.push_back(group.load);
    group.handovers = 0;
    group.active_normals = problem.rows.CountFree(group.begin, group.first_friction);
  }
}

void FrictionBounds::Restart(Problem& problem) {
  for (size_t i = 0; i < initial_loads_.size(); ++i)
    problem.rows.groups[i].load = initial_loads_[i];
  errors_.assign(initial_loads_.size(), 0);
}

double FrictionBounds::Error(const Problem& problem) {
  const ConstraintSet& set = problem.rows;
  double error = 0;
  for (const FrictionGroup& group : set.groups) {
    const double load = NormalImpulse(set, group);
    if (set.Slides(group)) {
      error = std::max(error, std::abs(group.load - load));
    } else if (load < group.load) {  // Otherwise friction is within the true limit too.
      const double square = SquaredLoadNeeded(set, group);
      if (load < 0 || square > load * load) error = std::max(error, std::sqrt(square) - load);
    }
  }
  return error;
}

bool FrictionBounds::Oscillates(const Problem& problem) {
  const ConstraintSet& set = problem.rows;
  double agreement = 0;
  for (size_t g = 0; g < set.groups.size(); ++g) {
    const double error = NormalImpulse(set, set.groups[g]) - set.groups[g].load;
    agreement += error * std::exchange(errors_[g], error);
  }
  return agreement < 0;
}

// Sliding friction changes the normal impulses that bound it, strongly so on the face of a step. So
// the sliding groups are solved together. With H the Hessian, fⱼ = Jᵀ·λ / Nⱼ the friction of group
// j for a unit load, and nᵢ the Jacobian of group i's normal rows times their slopes:
//   Σⱼ (δᵢⱼ + nᵢ·H⁻¹·fⱼ)·ΔNⱼ = predicted Nᵢ - Nᵢ.
void FrictionBounds::Update(Problem& problem, const TreeLdlt& hessian, double share,
                            std::span<double> direction) {
  ConstraintSet& set = problem.rows;
  sliding_.clear();
  for (size_t g = 0; g < set.groups.size(); ++g) {
    const FrictionGroup& group = set.groups[g];
    if (set.Slides(group) &&
        (group.load > problem.MinLoad() || set.CountFree(group.begin, group.first_friction) > 0)) {
      sliding_.push_back(static_cast<int>(g));
    }
  }

  const size_t n = sliding_.size();
  const size_t dofs = direction.size();
  if (n > 0) {
    responses_.assign(n * dofs, 0);
    system_.resize(n * (n + 1));
  }
  const auto response = [&](size_t j) { return std::span(responses_).subspan(j * dofs, dofs); };
  for (size_t j = 0; j < n; ++j) {
    const FrictionGroup& group = set.groups[sliding_[j]];
    for (int r = group.first_friction; r < group.end; ++r) {
      const ConstraintRow& row = set.rows[r];
      if (row.mode == ConstraintMode::kFrictionBound)
        set.ApplyImpulse(row, row.impulse / group.load, response(j));
    }
    hessian.Solve(response(j));
    for (size_t i = 0; i < n; ++i) {
      const FrictionGroup& affected = set.groups[sliding_[i]];
      double coefficient = i == j ? 1 : 0;
      for (int r = affected.begin; r < affected.first_friction; ++r) {
        if (set.rows[r].tangent != 0) {
          coefficient += set.rows[r].tangent * set.Dot(set.rows[r], response(j));
        }
      }
      system_[i * (n + 1) + j] = coefficient;
    }
    system_[j * (n + 1) + n] = PredictedLoad(set, group, direction) - group.load;
  }
  if (!SolveUnlessJammed(system_, n)) {
    for (size_t j = 0; j < n; ++j) {
      const FrictionGroup& group = set.groups[sliding_[j]];
      system_[j * (n + 1) + n] = PredictedLoad(set, group, direction) - group.load;
    }
  }

  for (size_t j = 0; j < n; ++j) {
    FrictionGroup& group = set.groups[sliding_[j]];
    const double load = std::max(problem.MinLoad(), group.load + share * system_[j * (n + 1) + n]);
    for (size_t d = 0; d < dofs; ++d) direction[d] += (load - group.load) * response(j)[d];
    group.load = load;
  }
  for (size_t g = 0, next = 0; g < set.groups.size(); ++g) {
    if (next < n && sliding_[next] == static_cast<int>(g)) {
      ++next;
      continue;
    }
    FrictionGroup& group = set.groups[g];
    group.load = std::max(
        problem.MinLoad(),
        group.load + std::min(1.0, share) * (PredictedLoad(set, group, direction) - group.load));
  }
}

bool FrictionBounds::Shrink(Problem& problem) {
  bool shrunk = false;
  for (FrictionGroup& group : problem.rows.groups) {
    const double load = std::max(problem.MinLoad(), NormalImpulse(problem.rows, group));
    if (SquaredLoadNeeded(problem.rows, group) <= Square(load + problem.load_tolerance)) continue;
    group.load = load;
    shrunk = true;
  }
  return shrunk;
}

}  // namespace rodasolo
