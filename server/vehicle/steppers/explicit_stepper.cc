// The soil's force f at the start of a substep h acts as the constant impulse h·f. That is stable
// only at short steps, where it serves as a reference.
#include "vehicle/drivetrain.h"
#include "vehicle/steppers/stepper.h"
#include "vehicle/tyre_friction.h"

namespace rodasolo {
namespace {

class Explicit final : public Stepper {
 public:
  void Advance(const IslandStep& step) const override {
    Island& island = step.workspace.island;
    BeginIsland(step, SurfaceVelocity::kTrust);
    LinearizeSoil(step, /*is_explicit=*/true);
    island.BuildConstraints([&](int i, ConstraintBuilder& builder) {
      Rover& rover = step.rover(i);
      AddDrivetrainConstraints(rover, builder);
      AddRoverContacts(rover, builder);
      step.soil(i).AddUnguarded(rover, builder);
    });
    island.BuildMassMatrix();
    SolveUnguarded(island);
    ClearLoads(step);
    for (int i = 0; i < step.size(); ++i) step.soil(i).Record(island.problem().rows, step.rover(i));
    RecordSolution(step);
    for (int i = 0; i < step.size(); ++i)
      IntegrateMember(step, i, /*may_fly=*/step.soil(i).empty());
    Sense(step);
  }
};

}  // namespace

const Stepper& ExplicitStepper() {
  static const Explicit stepper;
  return stepper;
}

}  // namespace rodasolo
