// A stepper is the way in which rovers are coupled to a soil. Each is a short list of stages.
#pragma once

#include "vehicle/steppers/stages.h"
#include "vehicle/wheel_collision.h"

namespace rodasolo {

// It has no state, and several threads may use it at once for different rovers.
class Stepper {
 public:
  virtual ~Stepper() = default;

  // Runs before collision detection in each substep.
  virtual void Prepare(Rover& /*rover*/) const {}

  // Finds the ground near the rover, and fills in its part of the query to the soil.
  virtual void Collide(const CollisionContext& context, Rover& rover) const {
    CollideRover(context, rover);
  }

  // s; the longest accurate substep, which is at most `longest`. `step` is a whole step.
  virtual double MaxSubstep(const Rover& /*rover*/, double /*step*/, double /*gravity*/,
                            double longest) const {
    return longest;
  }

  // Whether asking the soil again, at the velocities that a substep ended with, improves it.
  virtual bool UsesRetries() const { return false; }

  // Takes an island through one substep, given the soil's answer.
  virtual void Advance(const IslandStep& step) const = 0;
};

// The default. The soil's forces are linearised and solved together with the motion, under guards.
const Stepper& ImplicitStepper();

// For `coupling: explicit`. The soil's forces act as they are returned, with no guard.
const Stepper& ExplicitStepper();

// For a soil that holds the suspension and the drive, as a raycast vehicle's law does.
const Stepper& RaycastStepper(SurfaceVelocity surface_velocity);

}  // namespace rodasolo
