// Turns the soil's forces on a rover into constraints, and returns the solution to the coupling.
#pragma once

#include <span>
#include <vector>

#include "coupling/wheel_coupling.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Whether a soil's claim that its ground is rising is limited to the motion that has been observed.
enum class SurfaceVelocity : uint8_t { kClamp, kTrust };

// Completes the rover's own contacts in the checked and sorted `answer`. Rigid surfaces go to its
// workspace's `contacts`, and forces to `soil_contacts`.
void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover);

// In each substep, call Linearize, then one of the two Add functions, and Record after the solve.
class SoilConstraints {
 public:
  // Makes an impulse law of each of the soil's contacts. This updates the wheels' slope estimates.
  void Linearize(const Substep& substep, Rover& rover);

  void AddUnguarded(const Rover& rover, ConstraintBuilder& builder);
  // Adds the laws with the shear guard's bounds, and a rigid floor `floor_depth` radii down.
  void AddGuarded(const Rover& rover, double floor_depth, ConstraintBuilder& builder);

  // Each of these reads a solution and changes rows. It returns whether to solve again.
  bool SwitchBranches(
      ConstraintSet& rows);  // Such as from a law's loading slope to its unloading one.
  bool LimitLift(ConstraintSet& rows);
  bool MakePassive(ConstraintSet& rows);

  // Stores the impulses that were returned and applied, and the guards that acted.
  void Record(const ConstraintSet& rows, Rover& rover);

  bool empty() const { return laws_.empty(); }
  // Whether any wheel is on soil, or about to be.
  bool IsNear() const { return !laws_.empty() || !floors_.empty(); }
  bool passive() const { return passive_; }
  // m; of the rover's deepest wheel, and at least 0.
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
  void AddFloor(const Rover& rover, int wheel, const Ground& surface, double floor_depth,
                ConstraintBuilder& builder);

  Substep substep_;
  std::vector<ContactLaw> laws_;
  std::vector<int> law_counts_;  // By wheel.
  std::vector<int> first_rows_;  // By law.
  std::vector<Floor> floors_;
  double deepest_sinkage_ = 0;
  double terrain_sinkage_ = 0;
  bool passive_ = false;
};

// Adds a substep to the monitor that compares the returned impulse with the applied one.
void UpdateResidualMonitor(double dt, double gravity, Rover& rover);

}  // namespace rodasolo
