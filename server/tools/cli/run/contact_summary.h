// The parts of a run's summary that are about colliders and loose bodies.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/math.h"
#include "rodasolo/v1/state.pb.h"

namespace rodasolo::cli {

// The contacts of one rover, by its collider and the other thing.
class ContactSummary {
 public:
  void Sample(const v1::RoverState& rover);

  // A row for each of the strongest; empty if there were none.
  std::string Table(const v1::RoverState& end) const;

 private:
  struct Totals {
    Vec3 force = Vec3::Zero();  // N; the sum over the samples.
    uint64_t samples = 0;
    double peak = 0;     // N.
    double deepest = 0;  // m.
  };

  std::map<std::pair<std::string, std::string>, Totals> pairs_;
};

// m; in the order of the state.
std::vector<Vec3> LooseBodyPositions(const v1::SimulationState& state);

// How many have moved from `starts`, and those that went furthest. Empty if there are none.
std::string DescribeLooseBodies(const std::vector<Vec3>& starts, const v1::SimulationState& end,
                                const std::string& since);

}  // namespace rodasolo::cli
