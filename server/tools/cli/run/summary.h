#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "rodasolo/v1/state.pb.h"
#include "tools/cli/run/contact_summary.h"

namespace rodasolo::cli {

class RunSummary {
 public:
  // What this process simulated, which excludes the steps before a snapshot that it resumed.
  struct Work {
    uint64_t steps = 0;
    double rate = 0;  // Steps per simulated second.
    double wall_seconds = 0;
  };

  // Loose bodies' moves are measured from this state.
  void Begin(const v1::SimulationState& start) { body_starts_ = LooseBodyPositions(start); }

  // Slip, sinkage, deflection and the guards' names come from the states given here.
  void Sample(const v1::SimulationState& state);
  void SampleContacts(const v1::SimulationState& state);

  std::string Text(const v1::SimulationState& end, const std::string& soil, const Work& work);

 private:
  struct Totals {
    double slip = 0;     // Sum of magnitudes, over the wheels that touched.
    double sinkage = 0;  // m; likewise.
    uint64_t contacts = 0;
    double deepest = 0;     // m.
    double deflection = 0;  // m; the sum over the wheels that were flattened.
    uint64_t flattened = 0;
    double flattest = 0;  // m.
    std::set<int> guards;
    std::set<int> collider_guards;
    ContactSummary colliders;
  };

  std::vector<Totals> totals_;  // By rover.
  std::vector<Vec3> body_starts_;
};

}  // namespace rodasolo::cli
