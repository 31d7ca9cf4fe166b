// The inequalities of an interior-point method. Each has a slack x, in impulses, and a dual z, in
// velocities. Both stay strictly inside their cone while their product, the gap, goes to 0. A
// Newton step toward the gap t satisfies
//
//   dz + W²·dx = h - z,   h = t·x⁻¹ - (Mehrotra's second-order term).
#pragma once

#include <algorithm>
#include <cmath>

#include "base/math.h"

namespace rodasolo {

// One bound of a row's impulse λ:  x = sign·(λ - limit) ≥ 0.  Here W² = z / x.
struct BoundBarrier {
  double Gap() const { return slack * dual; }
  double GapAfter(double length) const {
    return (slack + length * slack_step) * (dual + length * dual_step);
  }

  void Linearize() {
    inverse_slack = 1 / slack;
    stiffness = dual * inverse_slack;
    aim = 0;
  }

  // Sets h. The steps are those of the predictor.
  void AimAt(double gap) { aim = (gap - slack_step * dual_step) * inverse_slack; }

  // Raises `shortening` until a step divided by it stays within the boundary.
  void SetStep(double step, double& shortening) {
    slack_step = step;
    dual_step = aim - dual - stiffness * step;
    if (shortening * slack + step < 0) shortening = -step * inverse_slack;
    if (shortening * dual + dual_step < 0) shortening = -dual_step / dual;
  }

  void Advance(double length) {
    slack += length * slack_step;
    dual += length * dual_step;
  }

  int row = 0;
  int group = -1;  // The friction group whose load is the limit, if any.
  double sign = 1;
  double slack = 0;
  double dual = 0;
  double inverse_slack = 0;
  double stiffness = 0;  // W².
  double aim = 0;        // h.
  double slack_step = 0;
  double dual_step = 0;
};

// The friction cone of two rows:  x = (N, λ₁, λ₂), with |λ| ≤ N.  The last two entries of z are the
// slip. W is Nesterov and Todd's scaling, for which W·x = W⁻¹·z, as in Vandenberghe, "The CVXOPT
// linear and quadratic cone program solvers" (2010). With Q = diag(1, -1, -1),
//
//   W² = η²·(2·w·wᵀ - Q).
struct ConeBarrier {
  static Vec3 Reflect(const Vec3& a) { return {a[0], -a[1], -a[2]}; }
  static double Form(const Vec3& a, const Vec3& b) { return a.dot(Reflect(b)); }  // aᵀ·Q·b.
  // The floor keeps a point that rounding has put on the boundary inside it.
  static double Determinant(const Vec3& a) { return std::max(Form(a, a), 1e-15 * a[0] * a[0]); }

  double Gap() const { return slack.dot(dual); }
  double GapAfter(double length) const {
    return (slack + length * slack_step).dot(dual + length * dual_step);
  }

  // Moves to the central point x∘z = gap·e that has this load, and λ - inertia·slip = `trial`. Its
  // share w of the load solves  (|trial| - N·w)·(1 - w) = w·inertia·gap / (N·(1 + w)).
  void Center(double load, const Vec2& trial, double inertia, double gap) {
    const double size = trial.norm();
    const double softness = inertia * gap / load;
    double share = 1;
    for (int pass = 0; pass < 2; ++pass) {
      const double soft = softness / (1 + share);
      const double root = std::sqrt(Square(size - load) + soft * (soft + 2 * (size + load)));
      share = std::min(1 - 1e-10, 2 * size / (size + load + soft + root));
    }
    const double scale = size > 0 ? share * load / size : 0;
    slack = {load, scale * trial.x(), scale * trial.y()};
    dual = gap / Determinant(slack) * Reflect(slack);
  }

  void Linearize() {
    slack_determinant = Determinant(slack);
    dual_determinant = Determinant(dual);
    const double product = std::sqrt(slack_determinant * dual_determinant);
    stiffness = product / slack_determinant;
    axis = (dual + stiffness * Reflect(slack)) *
           (1 / std::sqrt(2 * stiffness * (product + std::max(product, Gap()))));
    aim.setZero();
  }

  // W·a / η for `sign` 1, and η·W⁻¹·a for -1.
  Vec3 Scale(const Vec3& a, double sign, double inverse) const {
    const double along = sign * (axis[1] * a[1] + axis[2] * a[2]);
    const double share = sign * (a[0] + along * inverse);
    return {axis[0] * a[0] + along, a[1] + share * axis[1], a[2] + share * axis[2]};
  }

  // h = W·y, where (W·x)∘y = t·e - (W·dx)∘(W⁻¹·dz) in the cone's Jordan product. The η cancel.
  void AimAt(double gap) {
    const double inverse = 1 / (1 + axis[0]);
    const Vec3 v = Scale(slack, 1, inverse);
    const Vec3 a = Scale(slack_step, 1, inverse);
    const Vec3 b = Scale(dual_step, -1, inverse);
    const Vec3 right(gap - a.dot(b), -a[0] * b[1] - b[0] * a[1], -a[0] * b[2] - b[0] * a[2]);
    const double first = Form(v, right) / slack_determinant;
    Vec3 y = (right - first * v) * (1 / v[0]);
    y[0] = first;
    aim = Scale(y, 1, inverse);
  }

  static void Shorten(const Vec3& point, double determinant, const Vec3& step, double& shortening) {
    const Vec3 end = shortening * point + step;
    if (end[0] > 0 && Form(end, end) > 0) return;
    const double mixed = Form(point, step);
    const double discriminant = mixed * mixed - determinant * Form(step, step);
    shortening =
        std::max(shortening, (std::sqrt(std::max(0.0, discriminant)) - mixed) / determinant);
  }

  // The load is constant within a step.
  void SetStep(double first, double second, double& shortening) {
    const Vec3 step(0, first, second);
    slack_step = step;
    dual_step = aim - dual - stiffness * (2 * axis.dot(step) * axis - Reflect(step));
    Shorten(slack, slack_determinant, step, shortening);
    Shorten(dual, dual_determinant, dual_step, shortening);
  }

  void Advance(double length) {
    slack += length * slack_step;
    dual += length * dual_step;
  }

  int row = 0;  // The first of the two.
  int group = 0;
  Vec3 slack = Vec3::Zero();
  Vec3 dual = Vec3::Zero();
  double slack_determinant = 0;
  double dual_determinant = 0;
  double stiffness = 0;      // η².
  Vec3 axis = Vec3::Zero();  // w.
  Vec3 aim = Vec3::Zero();   // h.
  Vec3 slack_step = Vec3::Zero();
  Vec3 dual_step = Vec3::Zero();
};

}  // namespace rodasolo
