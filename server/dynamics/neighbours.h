// Finds where rovers touch each other.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "collision/probe.h"
#include "dynamics/rover.h"
#include "dynamics/settings.h"

namespace rodasolo {

using RoverPairs = std::vector<std::pair<int, int>>;  // The lower index first.

class Neighbours {
 public:
  // Adds the contacts of wheels and chassis with other rovers' chassis, among the rovers whose
  // rising indices are `chosen`. Returns the pairs that have any.
  const RoverPairs& Probe(std::span<Rover> rovers, std::span<const int> chosen,
                          const DynamicsSettings& settings, double dt);

  // Whether more pairs than that are within reach of each other. It stops counting there.
  bool HasMoreNearPairsThan(size_t limit, std::span<const Rover> rovers);

  // From now on, rovers whose chassis overlap now pass through each other. Returns those pairs.
  const RoverPairs& ExcuseOverlaps(std::span<const Rover> rovers);

 private:
  struct Extent {
    Vec3 center;        // m.
    double radius = 0;  // m, with this step's travel.
  };

  template <typename Indices, typename Visit>
  void ForEachNearPair(std::span<const Rover> rovers, const Indices& chosen, double dt,
                       Visit visit);
  // Returns whether it added any contact.
  bool ProbeAgainst(Rover& rover, const Rover& other, int other_index, double reach, bool with_box);

  GroundList found_;
  std::vector<Extent> extents_;
  std::vector<std::pair<double, int>> starts_;  // m along the sweep, and the rover.
  RoverPairs touching_;
  RoverPairs excused_;  // Sorted.
};

}  // namespace rodasolo
