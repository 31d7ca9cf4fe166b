#include "vehicle/steppers/stages.h"

#include <algorithm>
#include <utility>

#include "coupling/body_coupling.h"
#include "coupling/step_control.h"
#include "vehicle/contact_tallies.h"
#include "vehicle/drive/wheel_odometry.h"
#include "vehicle/wheel_collision.h"

namespace rodasolo {
namespace {

// An impulse λ does the work λ·(u + u') / 2. Each motor and servo counts separately, and none
// regenerates.
void RecordDrivetrain(const ConstraintSet& set, std::span<const ConstraintRow> rows, double dt,
                      Rover& rover) {
  RoverState& state = rover.state;
  const double rate = 1 / dt;
  const auto drive = [&](int wheel, double impulse) {
    state.wheels[wheel].impulses.drive += impulse;
    state.wheels[wheel].soil.drive_torque += impulse * rate;
  };
  double work = 0;  // J, of one motor, whose rows are adjacent.
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    const auto [kind, index, slot] = row->key;
    if (kind == ConstraintKind::kBrake) drive(index, row->impulse);
    if (kind != ConstraintKind::kMotor && kind != ConstraintKind::kServo) continue;
    work += row->impulse * (row->velocity + row->next_velocity) / 2;
    if (row + 1 == rows.end() || row[1].key.kind != kind || row[1].key.index != index) {
      state.stats.motor_energy += std::max(0.0, std::exchange(work, 0));
    }
    if (kind != ConstraintKind::kMotor) continue;
    for (const int wheel : rover.model->motors[index].wheels) {
      drive(wheel, row->impulse * set.entries[row->begin].weight);
    }
  }
}

// Calls visit(wheel, torque) for each driven wheel, with the N·m that its command asks for. That is
// 0 unless it is a torque or a throttle.
template <typename Visit>
void ForEachAskedTorque(const Rover& rover, Visit visit) {
  for (const MotorModel& motor : rover.model->motors) {
    for (const int w : motor.wheels) {
      const WheelTarget& target = rover.state.wheels[w].target;
      const double unit = target.mode == MotorMode::kTorque     ? 1
                          : target.mode == MotorMode::kThrottle ? motor.TorquePerWheel()
                                                                : 0;
      visit(w, (1 - target.brake) * target.value * unit);
    }
  }
}

bool IsOnHardGround(const Rover& rover) {
  return std::ranges::any_of(rover.state.wheels, [](auto& wheel) { return wheel.soil.rigid; });
}

bool IsOnSoil(const Rover& rover, size_t wheel) {
  return rover.workspace.wheels[wheel].ground && !rover.state.wheels[wheel].soil.rigid;
}

}  // namespace

void BeginIsland(const IslandStep& step, SurfaceVelocity surface_velocity) {
  IslandWorkspace& workspace = step.workspace;
  if (workspace.rovers.size() < step.members.size()) workspace.rovers.resize(step.members.size());
  for (int i = 0; i < step.size(); ++i) {
    Rover& rover = step.rover(i);
    AcceptSoilAnswer(step.answer, surface_velocity, step.settings, step.dt, rover);
    RecordSubstepStart(step.share, rover);
    ResolvePenetration(rover);
    workspace.rovers[i].energy_gain = 0;
  }
  workspace.island.Begin(step.all_bodies, step.members, step.settings, step.dt);
}

void LinearizeSoil(const IslandStep& step, bool is_explicit) {
  double mass = 0;
  for (int i = 0; i < step.size(); ++i) mass += step.rover(i).model->mass;
  for (int i = 0; i < step.size(); ++i) {
    Rover& rover = step.rover(i);
    step.soil(i).Linearize({.dt = step.dt,
                            .share = rover.state.coupling.budget.share,
                            .gravity = step.settings.ScaleGravity(),
                            .max_slope = rover.model->HardSlope(),
                            .is_explicit = is_explicit,
                            .repays = !step.settings.retries},
                           mass, rover);
  }
}

void SolveUnguarded(Island& island) {
  island.Solve();
  for (int pass = 0; pass < kMaxRefinements && island.RefineInertialForces(); ++pass)
    island.Solve();
}

void RecordSolution(const IslandStep& step) {
  const Island& island = step.workspace.island;
  for (int i = 0; i < step.size(); ++i) {
    Rover& rover = step.rover(i);
    RoverStatistics& stats = rover.state.stats;
    const Island::Member& member = island.member(i);
    stats.missed |= !island.converged();
    stats.step_time += step.dt;
    const Vec2 change(island.VelocityChangeOf(member).data());
    stats.distance += step.dt * (rover.state.body.base.linear_velocity.head<2>() + change).norm();
    for (WheelData& wheel : rover.state.wheels) {
      wheel.impulses.guards.Add(wheel.soil.guards);
      wheel.ground_cache.uses_left = std::max(0, wheel.ground_cache.uses_left - 1);
    }
    RecordDrivetrain(island.problem().rows, island.RowsOf(member), step.dt, rover);
    RecordContacts(island.problem().rows, island.ContactRowsOf(member), step.dt, rover,
                   step.all_rovers);
  }
}

void ClearLoads(const IslandStep& step) {
  for (int i = 0; i < step.size(); ++i) {
    for (WheelData& wheel : step.rover(i).state.wheels) {
      wheel.soil.applied = {};
      wheel.soil.drive_torque = 0;
      wheel.load = 0;
    }
  }
}

void IntegrateMember(const IslandStep& step, int member, bool may_fly) {
  MultibodyState& body = step.rover(member).state.body;
  step.workspace.rovers[member].chassis_before = body.base;
  step.workspace.island.Integrate(member, may_fly, body);
}

void Sense(const IslandStep& step) {
  for (int i = 0; i < step.size(); ++i) {
    if (step.rover(i).model->is_loose()) continue;
    RoverState& state = step.rover(i).state;
    UpdateSensors({.before = step.workspace.rovers[i].chassis_before,
                   .after = state.body.base,
                   .wheel_twist = TwistOfWheels(step.rover(i)),
                   .gravity = step.settings.gravity,
                   .dt = step.dt,
                   .step_time = state.stats.step_time},
                  state.sensors);
  }
}

double LongestSubstep(const Rover& rover, double step, double gravity, double longest) {
  const RoverState& state = rover.state;
  const bool falling = std::ranges::all_of(state.wheels, [](auto& w) { return w.load == 0; }) &&
                       std::ranges::all_of(state.bodies, [](auto& body) {
                         return body.soil.applied.force.isZero(0);
                       });
  const StepContext context{step, gravity, falling, state.coupling.budget};
  ForEachAskedTorque(rover, [&](int w, double torque) {
    if (torque == 0 || !IsOnSoil(rover, w)) return;
    const WheelData& data = state.wheels[w];
    longest = LimitSpeedError(rover.workspace.wheels[w], data.soil.coupling,
                              torque - data.asked_torque, context, longest);
  });
  for (size_t w = 0; w < rover.workspace.wheels.size(); ++w) {
    const WheelCoupling& coupling = state.wheels[w].soil.coupling;
    longest = ResolveRipple(coupling, step, longest);
    if (IsOnSoil(rover, w))
      longest = LimitDepthError(rover.workspace.wheels[w], coupling, context, longest);
  }
  for (const int index : rover.workspace.queried) {
    const BodyState& body = rover.workspace.bodies[index];
    const SoilHistory& history = state.bodies[index].soil;
    longest = ResolveRipple(history.coupling, step, longest);
    if (!body.ground || history.rigid || IsOnHardGround(rover)) continue;
    const Collider& collider = rover.BodyCollider(index);
    const bool lands = !collider.span && (falling || state.coupling.budget.share < 0.5);
    const double size = collider.solid->radius() * (lands ? kTuning.landing_scale : 1);
    longest = LimitDepthError(EquivalentWheel(body, size), history.coupling,
                              {lands ? 0 : step, gravity, falling, context.budget}, longest);
  }
  return longest;
}

void RecordSubstepStart(double share, Rover& rover) {
  rover.state.coupling.budget.Spend(share);
  ForEachAskedTorque(rover,
                     [&](int w, double torque) { rover.state.wheels[w].asked_torque = torque; });
}

}  // namespace rodasolo
