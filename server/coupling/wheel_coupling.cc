#include "coupling/wheel_coupling.h"

#include <algorithm>
#include <cmath>

#include "boundary/answer.h"
#include "coupling/guards.h"
#include "coupling/tuning.h"

namespace rodasolo {
namespace {

const AxisResponse& ResponseOf(const ContactResult& contact, int axis) {
  static constexpr AxisResponse kUndeclared;
  const ContactResponse& all = contact.response;
  return *std::array{&all.normal, &all.traction, &all.resistance,
                     &all.side,   &all.twist,    &kUndeclared}[axis];
}

}  // namespace

GuardSet WheelCoupling::Linearize(const WheelState& wheel, WheelContacts contacts,
                                  const Substep& substep, std::vector<ContactLaw>& laws) {
  if (contacts.empty()) {
    if (!wheel.ground || wheel.ground->gap >= kTuning.max_hop * wheel.radius) {
      LeaveSoil();
      return {};
    }
    // After a hop, or a bounce inside its rut, the wheel lands on the same soil.
    ContactResult no_force;
    CompleteContact(wheel, no_force);
    return Linearize(wheel, std::array<const ContactResult*, 1>{&no_force}, substep, laws);
  }
  const size_t first = laws.size();
  size_t deepest = 0;
  Forces total = {};
  for (size_t i = 0; i < contacts.size(); ++i) {
    const ContactAxes& axes = laws.emplace_back(wheel, *contacts[i]).axes;
    if (*contacts[i]->sinkage > *contacts[deepest]->sinkage) deepest = i;
    total[kNormal] += std::max(0.0, axes.force[kNormal]);
    for (int axis = kTraction; axis < kAxes; ++axis) total[axis] += axes.force[axis];
  }
  if (substep.is_explicit) {
    normal.sinkage = std::max(0.0, *contacts[deepest]->sinkage);
    for (ContactLaw& law : std::span(laws).subspan(first)) {
      for (int axis = 0; axis < kAxes; ++axis) {
        law.laws[axis].SetLine(substep.dt, law.axes.force[axis], 0, 0, 0);
      }
    }
    return {};
  }

  Update(wheel, *contacts[deepest], laws[first + deepest].axes, total, substep);
  GuardSet guards;
  size_t end = first;
  for (size_t i = 0; i < contacts.size(); ++i) {
    const ContactResult& contact = *contacts[i];
    ContactLaw& law = laws[first + i];
    const double push = law.axes.force[kNormal];
    if (push < 0 || (push == 0 && !contact.force.isZero(0))) guards.Add(Guard::kContact);
    const double share = total[kNormal] > 0 ? std::max(0.0, push) / total[kNormal]
                         : i == deepest     ? 1
                                            : 0;
    SetLaws(wheel, contact, share, substep, law);
    if (push <= 0 && law.laws[kNormal].slope == 0) continue;
    SetGuardLimits(wheel, contact, substep.gravity, law);
    if (end != first + i) laws[end] = law;
    ++end;
  }
  laws.erase(laws.begin() + static_cast<ptrdiff_t>(end), laws.end());
  return guards;
}

void WheelCoupling::LinearizeWrench(const WheelState& wheel, const ContactResult& contact,
                                    const Substep& substep, ContactLaw& law) {
  Forces total = law.axes.force;
  total[kNormal] = std::max(0.0, total[kNormal]);
  Update(wheel, contact, law.axes, total, substep);
  SetLaws(wheel, contact, 1, substep, law);
}

void WheelCoupling::Update(const WheelState& wheel, const ContactResult& deepest,
                           const ContactAxes& axes, const Forces& total, const Substep& substep) {
  const double load = total[kNormal];
  if (load == 0 && -*deepest.sinkage >= kTuning.max_hop * wheel.radius) LeaveSoil();
  const double shear_load = axes.of_body ? axes.Load() : load;
  const bool continues = dt > 0 && (normal.force > 0 || (axes.of_body && applied != Forces{}));
  normal.Update(wheel, deepest, axes, load, applied[kNormal], substep);

  // No normal residual is carried during a landing, whose law is deliberately explicit, or after a
  // guard acted. Friction is then scaled to the applied normal force; otherwise a slide would be
  // delayed by the friction of a load that the wheel never bore.
  const bool carries_normal = !normal.landing && !guarded;
  const bool as_returned =
      carries_normal || load == 0 || axes.of_body || deepest.response.normal.HasSlopes();
  const double load_ratio = as_returned ? 1 : applied[kNormal] / load;
  const double weight = wheel.carried_mass * substep.gravity;
  const double bound = kTuning.max_residual * weight * substep.dt / substep.share;
  for (int axis = 0; axis < kAxes; ++axis) {
    const bool estimated = (axis == kNormal ? load : shear_load) > 0 && axis < axes.count &&
                           !ResponseOf(deepest, axis).HasSlopes();
    if (axis != kNormal) {
      ShearModel& model = shear[axis - 1];
      const double grip = shear_load > 0 ? total[axis] / shear_load : 0;
      if (estimated) model.Update(axis, wheel, axes, grip, continues);
      model.velocity = axes.velocity[axis];
      model.grip = grip;
    }
    if (estimated && substep.repays && (axis != kNormal || carries_normal)) {
      const double limit = bound * MomentArm(axis, wheel);
      residual[axis] = std::clamp(residual[axis] + dt * (load_ratio * total[axis] - applied[axis]),
                                  -limit, limit);
    } else {
      residual[axis] = 0;
    }
  }
}

// N·s or N·m·s. A short substep repays a whole step's share only if that is a modest force.
double WheelCoupling::Repayment(int axis, const WheelState& wheel, const Substep& substep) const {
  const double due =
      (axis == kNormal ? kTuning.normal_repayment : kTuning.shear_repayment) * residual[axis];
  const double bound =
      std::max(substep.share * std::abs(due),
               kTuning.max_repayment * MomentArm(axis, wheel) * normal.force * substep.dt);
  return std::clamp(due, -bound, bound);
}

void WheelCoupling::SetLaws(const WheelState& wheel, const ContactResult& contact, double share,
                            const Substep& substep, ContactLaw& law) const {
  const double dt = substep.dt;
  for (int axis = 0; axis < law.axes.count; ++axis) {
    ImpulseLaw& line = law.laws[axis];
    double force = law.axes.force[axis];
    if (axis == kNormal) {
      normal.SetLaw(wheel, contact, share, substep, law);
      line.impulse_at_target += share * Repayment(axis, wheel, substep);
      force = std::max(0.0, force);
    } else {
      const AxisResponse& declared = ResponseOf(contact, axis);
      line.lower = dt * declared.min_force;
      line.upper = dt * declared.max_force;
      if (declared.HasSlopes()) {
        line.SetDeclaredLine(dt, force, law.axes.velocity[axis], declared);
      } else {
        const double repayment = share * Repayment(axis, wheel, substep) / dt;
        shear[axis - 1].SetLaw(axis, wheel, repayment, substep, law);
      }
    }
    line.LimitSlope(substep.max_slope, dt * force);
  }
}

void WheelCoupling::Record(std::span<const ContactLaw> laws, double length, bool any_guard) {
  const double heading_force = applied[kTraction] + applied[kResistance];
  const double rate = 1 / length;
  applied = {};
  for (const ContactLaw& law : laws) {
    for (int axis = 0; axis < law.axes.count; ++axis) applied[axis] += rate * law.impulse[axis];
  }
  dt = length;
  guarded = any_guard;
  force_rate = std::max(kTuning.force_rate_memory * force_rate,
                        rate * std::abs(applied[kTraction] + applied[kResistance] - heading_force));
}

}  // namespace rodasolo
