// Turns the soil's forces on a rover into constraints, and returns the solution to the coupling.
#pragma once

#include <span>
#include <vector>

#include "coupling/wheel_coupling.h"
#include "vehicle/rover.h"
#include "vehicle/soil/body_constraints.h"

namespace rodasolo {

// In each substep, call Linearize, then one of the two Add functions, and Record after the solve.
class SoilConstraints {
 public:
  // Makes an impulse law of each of the soil's contacts. This updates the wheels' slope estimates.
  // `island_mass` (kg) is that of all the rovers and loose bodies that are solved with this one.
  void Linearize(const Substep& substep, double island_mass, Rover& rover);

  void AddUnguarded(Rover& rover, ConstraintBuilder& builder);
  // Adds the laws with the shear guard's bounds, and a rigid floor under the soil.
  void AddGuarded(Rover& rover, const StepSettings& settings, ConstraintBuilder& builder);

  // Each of these reads a solution and changes rows. It returns whether to solve again.
  bool SwitchBranches(
      ConstraintSet& rows);  // Such as from a law's loading slope to its unloading one.
  bool LimitLift(ConstraintSet& rows);
  bool MakePassive(ConstraintSet& rows);

  // Stores the impulses that were returned and applied, and the guards that acted.
  void Record(const ConstraintSet& rows, Rover& rover);

  bool empty() const { return laws_.empty(); }
  // Whether any wheel or body is on soil, or about to be.
  bool IsNear() const { return !laws_.empty() || !floors_.empty() || bodies_.HasFloors(); }
  bool passive() const { return passive_; }
  // m; of the rover's deepest wheel or body, and at least 0.
  double deepest_sinkage() const { return deepest_sinkage_; }
  // The same, measured from the terrain, whatever the soil says.
  double terrain_sinkage() const { return terrain_sinkage_; }

 private:
  struct Floor {
    int row = 0;
    Vec3 normal;
  };

  // Adds the rows of the next law, which is the wheel's `index`th.
  ConstraintRow* AddLaw(const Collider& wheel, int index, ConstraintBuilder& builder);
  void AddFloor(const Rover& rover, int wheel, const Ground& surface, double floor,
                ConstraintBuilder& builder);

  Substep substep_;
  std::vector<ContactLaw> laws_;
  std::vector<int> law_counts_;  // By wheel.
  std::vector<int> first_rows_;  // By law.
  std::vector<Floor> floors_;
  BodyConstraints bodies_;  // Their laws follow the wheels'.
  double deepest_sinkage_ = 0;
  double terrain_sinkage_ = 0;
  bool passive_ = false;
};

// Adds a substep to the monitor that compares the returned impulse with the applied one.
void UpdateResidualMonitor(double dt, double gravity, Rover& rover);

}  // namespace rodasolo
