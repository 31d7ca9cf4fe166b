// The part of SoilConstraints that deals with a rover's bodies: its colliders other than wheels.

#pragma once

#include <span>
#include <vector>

#include "coupling/contact_law.h"
#include "multibody/constraint_builder.h"
#include "vehicle/rover.h"

namespace rodasolo {

// Call the functions in the order in which they are declared.
class BodyConstraints {
 public:
  // Appends the laws of the bodies that were in the query.
  void Linearize(const Substep& substep, double island_mass, Rover& rover,
                 std::vector<ContactLaw>& laws);

  // Adds the rows of the laws that have none yet, and appends the first row of each.
  void AddLaws(Rover& rover, std::span<const ContactLaw> laws, std::vector<int>& first_rows,
               ConstraintBuilder& builder) const;

  // Adds a rigid floor under each body that is near it, and returns the deepest sinkage (m). It
  // lies `floor_depth` of the rover's radius down. A loose body's is its diameter below that of any
  // wheel, which may press it in.
  double AddFloors(Rover& rover, const StepSettings& settings, ConstraintBuilder& builder);

  bool HasFloors() const { return !floors_.empty(); }

  // Stores the impulses of the bodies' own laws, and the guards that acted.
  void Record(const ConstraintSet& rows, std::span<ContactLaw> laws,
              std::span<const int> first_rows, Rover& rover) const;

 private:
  struct Floor {
    int body = 0;
    int row = 0;
    Vec3 point;  // m, world frame.
    Vec3 normal;
  };

  Substep substep_;
  std::vector<int> law_counts_;  // By body in the query.
  std::vector<Floor> floors_;
};

}  // namespace rodasolo
