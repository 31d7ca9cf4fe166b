// A constraint's impulse at a given velocity, and its derivative.
#pragma once

#include <algorithm>
#include <cmath>

#include "solver/constraint.h"

namespace rodasolo {

struct ScalarLaw {
  double impulse = 0;
  double slope = 0;  // -d(impulse)/d(velocity).
  ConstraintMode mode = ConstraintMode::kFree;
};

struct PairLaw {
  Vec2 impulse;
  Vec2 slope;        // The diagonal of -d(impulse)/d(velocity).
  double cross = 0;  // Its other entry.
  ConstraintMode mode = ConstraintMode::kFree;
};

inline double UnboundedImpulse(const ConstraintRow& row, double velocity) {
  return row.impulse_at_target - row.slope * (velocity - row.target);
}

// `limit` is the friction limit, or infinity.
inline ScalarLaw EvaluateScalar(const ConstraintRow& row, double velocity, double limit) {
  const double unbounded = UnboundedImpulse(row, velocity);
  const double bounded = std::clamp(unbounded, row.lower, row.upper);
  if (std::abs(bounded) > limit)
    return {std::copysign(limit, bounded), 0, ConstraintMode::kFrictionBound};
  if (bounded != unbounded) return {bounded, 0, ConstraintMode::kBounded};
  return {unbounded, row.slope, ConstraintMode::kFree};
}

inline PairLaw UnboundedPair(const ConstraintRow& a, const ConstraintRow& b, const Vec2& velocity) {
  return {{UnboundedImpulse(a, velocity.x()), UnboundedImpulse(b, velocity.y())},
          {a.slope, b.slope}};
}

// The friction ellipse is (λx / μx)² + (λy / μy)² ≤ N². Here and below, the load N, both friction
// coefficients and both slopes are above 0.
inline bool IsWithinEllipse(const ConstraintRow& a, const ConstraintRow& b, const Vec2& impulse,
                            double load) {
  return Square(impulse.x() * b.ratio) + Square(impulse.y() * a.ratio) <=
         Square(a.ratio * b.ratio * load);
}

// Projects an impulse that is outside the ellipse onto it, in the metric of the compliances. That
// is the point of maximum dissipation.
inline PairLaw BoundPair(const ConstraintRow& a, const ConstraintRow& b, const Vec2& unbounded,
                         double load) {
  if (a.slope == b.slope && a.ratio == b.ratio) {
    const double inverse = 1 / unbounded.norm();
    const double share = a.ratio * load * inverse;
    const Vec2 tangent = inverse * Vec2(-unbounded.y(), unbounded.x());
    const double slope = share * a.slope;
    return {share * unbounded, slope * tangent.cwiseAbs2(), slope * tangent.prod(),
            ConstraintMode::kFrictionBound};
  }
  const Eigen::Array2d radii(a.ratio * load, b.ratio * load);
  const Eigen::Array2d scaled = unbounded.array() / radii;

  // The projection is scaled / (1 + t·shape), for the t that gives it unit length. Newton's method
  // is applied to the inverse of that length, as in Moré and Sorensen's trust-region solver.
  const Eigen::Array2d shape(1, b.slope * Square(a.ratio) / (a.slope * Square(b.ratio)));
  Eigen::Array2d shrink(1, 1);
  Eigen::Array2d unit = scaled;
  double t = 0;
  double length = unit.matrix().norm();
  for (int i = 0; i < 30 && length > 1 + 1e-12; ++i) {
    t += (length - 1) * length * length / (unit.square() * shape * shrink).sum();
    shrink = (1 + t * shape).inverse();
    unit = scaled * shrink;
    length = unit.matrix().norm();
  }
  unit /= length;

  // The impulse can move only along the ellipse.
  const Eigen::Array2d tangent(-unit.y() * a.ratio, unit.x() * b.ratio);
  const double slope = 1 / (tangent.square() / (Eigen::Array2d(a.slope, b.slope) * shrink)).sum();
  return {unit * radii, slope * tangent.square(), slope * tangent.prod(),
          ConstraintMode::kFrictionBound};
}

inline PairLaw EvaluatePair(const ConstraintRow& a, const ConstraintRow& b, const Vec2& velocity,
                            double load) {
  const PairLaw unbounded = UnboundedPair(a, b, velocity);
  return IsWithinEllipse(a, b, unbounded.impulse, load) ? unbounded
                                                        : BoundPair(a, b, unbounded.impulse, load);
}

}  // namespace rodasolo
