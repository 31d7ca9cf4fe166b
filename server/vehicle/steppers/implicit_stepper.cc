#include <algorithm>

#include "coupling/guards.h"
#include "vehicle/drivetrain.h"
#include "vehicle/steppers/stages.h"
#include "vehicle/steppers/stepper.h"
#include "vehicle/tyre_friction.h"

namespace rodasolo {
namespace {

// Whether a constraint's work may come from outside. A floor or a joint limit that removes
// penetration also does work, but if that were allowed, a soil that pushed against it would earn
// credit for a launch.
bool IsEnergySource(ConstraintKind kind) {
  return kind != ConstraintKind::kSoil && kind != ConstraintKind::kFloor &&
         kind != ConstraintKind::kStop && kind != ConstraintKind::kCoupling;
}

// The change in kinetic, gravitational and elastic energy, less the work of motors, moving ground
// and other rovers. Multiplying the equation of motion by the new velocity gives it as
//   Σ λ·u' - Σ h·(c + h·k / 2)·v'² - Δvᵀ·M·Δv / 2:
// the constraints' work, less what the dampers and the integrator dissipate.
double EnergyGain(const Island& island, const Island::Member& member, double dt) {
  const MultibodyModel& model = member.body->model;
  const Problem& problem = island.problem();
  double gain = 0;
  for (const ConstraintRow& row : island.RowsOf(member)) {
    const double work = row.impulse * row.next_velocity;
    if (!IsEnergySource(row.key.kind)) {
      gain += work;
    } else if (row.key.kind != ConstraintKind::kAntiRoll) {
      gain += std::min(0.0, work);
    }
  }
  double impact =
      problem.inertia.QuadraticForm(problem.change, member.offset, member.offset + model.dofs());
  for (size_t j = 0; j < model.joints.size(); ++j) {
    const JointModel& joint = model.joints[j];
    const double change = problem.change[member.offset + kBaseDofs + j];
    impact -= dt * (joint.damping + dt * joint.stiffness) * change * change;
    gain -= dt * (joint.damping + dt * joint.stiffness / 2) *
            Square(member.body->state.rates[j] + change);
  }
  return gain - impact / 2;
}

// J. A soil can store no more energy than it took to sink into it. Without that cap, a long skid
// would pay for a launch.
double EnergyCredit(const Rover& rover, const SoilConstraints& soil, const StepSettings& settings) {
  const double weight = rover.model->mass * settings.ScaleGravity();
  return std::min(weight * soil.deepest_sinkage(),
                  rover.state.coupling.energy_credit.value_or(weight * soil.terrain_sinkage()));
}

// Solves again until neither the lift guard nor the passivity guard changes a law. Each acts at
// most twice on a contact, so this ends.
void ApplyGuards(const IslandStep& step) {
  auto& [island, rovers] = step.workspace;
  for (;; island.Solve()) {
    bool changed = false;
    for (int i = 0; i < step.size(); ++i) changed |= step.soil(i).LimitLift(island.problem().rows);
    const bool limited_lift = changed;
    for (int i = 0; i < step.size() && !limited_lift; ++i) {
      if (!step.soil(i).IsNear()) continue;
      const RoverModel& model = *step.rover(i).model;
      const double rounding = 1e-6 * model.mass * step.settings.ScaleGravity() * model.length;
      rovers[i].energy_gain = EnergyGain(island, island.member(i), step.dt);
      if (rovers[i].energy_gain >
          EnergyCredit(step.rover(i), step.soil(i), step.settings) + rounding) {
        changed |= step.soil(i).MakePassive(island.problem().rows);
      }
    }
    if (!changed) return;
  }
}

void SolveGuarded(const IslandStep& step) {
  Island& island = step.workspace.island;
  island.Solve();
  for (int pass = 0; pass < kMaxRefinements; ++pass) {
    bool changed = false;
    for (int i = 0; i < step.size(); ++i)
      changed |= step.soil(i).SwitchBranches(island.problem().rows);
    if (!changed) break;
    island.Solve();
  }
  // The guards come first, since unguarded velocities may give huge inertial forces.
  ApplyGuards(step);
  for (int pass = 0; pass < kMaxRefinements && island.RefineInertialForces(); ++pass) {
    island.Solve();
    ApplyGuards(step);
  }
}

void RecordSoil(const IslandStep& step) {
  auto& [island, rovers] = step.workspace;
  for (int i = 0; i < step.size(); ++i) {
    Rover& rover = step.rover(i);
    SoilConstraints& soil = step.soil(i);
    rover.state.coupling.energy_credit =
        NextEnergyCredit(EnergyCredit(rover, soil, step.settings), rovers[i].energy_gain,
                         soil.passive() || !island.converged());
    soil.Record(island.problem().rows, rover);
  }
}

class Implicit final : public Stepper {
 public:
  double MaxSubstep(const Rover& rover, double step, double gravity,
                    double longest) const override {
    return LongestSubstep(rover, step, gravity, longest);
  }

  bool UsesRetries() const override { return true; }

  void Advance(const IslandStep& step) const override {
    Island& island = step.workspace.island;
    BeginIsland(step, SurfaceVelocity::kClamp);
    LinearizeSoil(step, /*is_explicit=*/false);
    island.BuildConstraints([&](int i, ConstraintBuilder& builder) {
      Rover& rover = step.rover(i);
      AddDrivetrainConstraints(rover, builder);
      AddRoverContacts(rover, builder);
      step.soil(i).AddGuarded(rover, step.settings, builder);
    });
    island.BuildMassMatrix();
    SolveGuarded(step);
    ClearLoads(step);
    RecordSoil(step);
    RecordSolution(step);
    for (int i = 0; i < step.size(); ++i)
      IntegrateMember(step, i, /*may_fly=*/step.soil(i).empty());
    Sense(step);
  }
};

}  // namespace

const Stepper& ImplicitStepper() {
  static const Implicit stepper;
  return stepper;
}

}  // namespace rodasolo
