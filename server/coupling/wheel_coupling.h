// Couples one wheel to a soil, by turning its answers into impulse laws. A body is coupled through
// an equivalent wheel (body_coupling.h). In each substep:
//   1. Linearize the soil's answer.
//   2. Solve for the velocities; repeat if ContactLaw::SwitchBranch or a guard changes a law.
//   3. Record the impulses.
//
// Estimated slopes are inexact, so the force a applied over a substep h differs from the force f'
// that the soil returns for the resulting state. The impulse residual accumulates the difference,
//   R ← R + h (f' - a)
// and a share of R is repaid in each later law, so that over time a wheel gets the impulse that the
// soil returned. An axis with declared slopes carries no residual.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "coupling/contact_law.h"
#include "coupling/normal_model.h"
#include "coupling/shear_model.h"

namespace rodasolo {

// One wheel's soft contacts, after CompleteContact.
using WheelContacts = std::span<const ContactResult* const>;

struct WheelCoupling {
  // Appends a law for each contact that can push, with its guards' limits. Returns the guards that
  // have acted so far.
  GuardSet Linearize(const WheelState& wheel, WheelContacts contacts, const Substep& substep,
                     std::vector<ContactLaw>& laws);

  // Makes a law of the one contact that holds the whole wrench on a body. `wheel` stands for it.
  void LinearizeWrench(const WheelState& wheel, const ContactResult& contact,
                       const Substep& substep, ContactLaw& law);

  // Records the impulses that the solver wrote to the laws, in a substep of `length` (s).
  void Record(std::span<const ContactLaw> laws, double length, bool any_guard);

  // Resets the estimates, for a wheel in the air or on rigid ground.
  void LeaveSoil() {
    if (dt > 0 || normal.sinkage > 0) *this = {};
  }

  NormalModel normal;
  std::array<ShearModel, kAxes - 1> shear;  // From kTraction on.
  std::array<double, kAxes> applied = {};   // a; N or N·m.
  std::array<double, kAxes> residual = {};  // R; N·s or N·m·s.
  double dt = 0;                            // h; s, and 0 before the first.
  bool guarded = false;                     // A guard acted in that substep.
  double force_rate = 0;  // N/s; the fastest recent change of the applied force along the heading.

 private:
  using Forces = std::array<double, kAxes>;

  void Update(const WheelState& wheel, const ContactResult& deepest, const ContactAxes& axes,
              const Forces& total, const Substep& substep);
  void SetLaws(const WheelState& wheel, const ContactResult& contact, double share,
               const Substep& substep, ContactLaw& law) const;
  double Repayment(int axis, const WheelState& wheel, const Substep& substep) const;
};

}  // namespace rodasolo
