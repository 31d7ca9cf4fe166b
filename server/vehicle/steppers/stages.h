// The stages that the steppers share.
#pragma once

#include <span>
#include <vector>

#include "multibody/island.h"
#include "vehicle/rover.h"
#include "vehicle/soil/soil_answer.h"
#include "vehicle/soil/soil_constraints.h"

namespace rodasolo {

// Scratch memory for one island at a time. It holds nothing from one substep to the next.
struct IslandWorkspace {
  struct PerRover {
    SoilConstraints soil;
    double energy_gain = 0;  // J, in the solution; 0 away from soil.
    Motion chassis_before;
  };

  Island island;
  std::vector<PerRover> rovers;  // It never shrinks, so that each entry keeps its memory.
};

// One substep of the rovers of one island.
struct IslandStep {
  int size() const { return static_cast<int>(members.size()); }
  Rover& rover(int member) const { return all_rovers[members[member]]; }
  SoilConstraints& soil(int member) const { return workspace.rovers[member].soil; }

  std::span<Rover> all_rovers;
  std::span<const MultibodyView> all_bodies;  // Those of `all_rovers`.
  std::span<const int> members;               // Indices into both, in ascending order.
  std::span<ContactResult> answer;            // The soil's, checked and sorted by wheel.
  const StepSettings& settings;
  double dt = 0;     // s.
  double share = 1;  // `dt` over the longest possible substep.
  IslandWorkspace& workspace;
};

// Accepts the soil's answer, corrects deep penetration, and starts the island.
void BeginIsland(const IslandStep& step, SurfaceVelocity surface_velocity);

// Turns the soil's forces on each member into impulse laws.
void LinearizeSoil(const IslandStep& step, bool is_explicit);

void SolveUnguarded(Island& island);

// Call it after the solve, and before anything records the solution.
void ClearLoads(const IslandStep& step);

// Copies the solution into each rover's wheel loads, torques and statistics.
void RecordSolution(const IslandStep& step);

// `may_fly` is as for Island::Integrate.
void IntegrateMember(const IslandStep& step, int member, bool may_fly);

void Sense(const IslandStep& step);

// s; the longest substep, at most `longest`, that its wheels and bodies on soft soil allow. `step`
// (s) is a whole step, and `gravity` is in m/s².
double LongestSubstep(const Rover& rover, double step, double gravity, double longest);

// Call it before each substep that the rover takes, with that substep's share of a step.
void RecordSubstepStart(double share, Rover& rover);

}  // namespace rodasolo
