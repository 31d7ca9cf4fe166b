// Lets a simulation, which starts at step 0 on a level plane through the origin, run on the soil
// under test: at the site that the bench chose, and in the order of queries that the soil expects.
#pragma once

#include <string>
#include <vector>

#include "tools/check/bench.h"

namespace rodasolo::check {

class SiteSoil final : public Soil {
 public:
  // Takes a new site from the bench; see Bench::TakeSite for `same_ground`. The soil's own error,
  // without the simulation's words around it, goes to `failure`.
  SiteSoil(Bench& bench, bool same_ground, absl::Status& failure)
      : bench_(bench), site_(bench.TakeSite(same_ground)), failure_(failure) {}

  std::string Name() const override { return bench_.soil().Name(); }
  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override;
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override;

  // Makes the next queries' step 0 follow the last query so far.
  void RestartStepCount() { first_step_ = next_step_; }

 private:
  Bench& bench_;
  Site site_;
  uint64_t first_step_ = 0;
  uint64_t next_step_ = 0;
  std::vector<WheelState> wheels_;  // The last query's, in the soil's world.
  absl::Status& failure_;
};

}  // namespace rodasolo::check
