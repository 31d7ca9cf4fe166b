// A fleet's step on several threads. TSan runs the tests whose names contain Threads.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/machine.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

// Carts are dropped on sand in pairs that drive into each other, so there are landings, islands of
// two and events.
v1::SimulationState FleetAfterACrash(int threads) {
  std::string text = "terrain: {plane: {slope_deg: 3}}\nsoil: {bekker: {}}\nrovers:\n";
  for (int i = 0; i < 50; ++i) {
    absl::StrAppend(&text, "- {name: r", i,
                    ", preset: cart, chassis: {size: [0.9, 0.4, 0.1]}, commands: [{speed: 1}], ",
                    "start: {x: ", i < 25 ? 0 : 1.4, ", y: ", 2 * (i % 25),
                    ", heading_deg: ", i < 25 ? 0 : 180, ", drop: ", 0.002 * i, "}}\n");
  }
  const auto simulation = Must(Create(text));
  const int previous = ComputeThreads();
  SetComputeThreads(threads);
  for (int step = 0; step < 60; ++step) EXPECT_TRUE(simulation->Step().ok());
  SetComputeThreads(previous);
  v1::SimulationState state;
  simulation->ReadState(&state);
  return state;
}

TEST(FleetThreads, AStepHasTheSameBitsOnAnyNumberOfThreads) {
  const v1::SimulationState serial = FleetAfterACrash(1);
  EXPECT_GE(serial.event_count(), 25);
  EXPECT_TRUE(FleetAfterACrash(3).SerializeAsString() == serial.SerializeAsString());
}

// 200 carts stand on springs. In the middle of the answer two contacts are swapped, and in the last
// step one has a NaN.
TEST(FleetThreads, EveryPartOfAnAnswerIsCheckedAndSorted) {
  class Springs final : public Soil {
   public:
    std::string Name() const override { return "springs"; }
    absl::Status QueryWheelContact(const ContactQuery& query,
                                   std::vector<ContactResult>& contacts) override {
      for (const WheelState& wheel : query.wheels) {
        const double push = 5000 * std::max(0.0, -wheel.ground.value().gap);
        contacts.push_back({.wheel_id = wheel.id, .force = {0, 0, push}});
      }
      if (query.id.step % 2 == 1) std::swap(contacts[399], contacts[400]);
      if (query.id.step == 120) contacts[777].force.x() = NAN;
      return absl::OkStatus();
    }
  };
  std::string text = "rovers:\n";
  for (int i = 0; i < 200; ++i) {
    absl::StrAppend(&text, "- {name: r", i, ", preset: cart, start: {y: ", 2 * i, "}}\n");
  }
  const auto fleet =
      Must(Create(text, [](const v1::Soil& /*soil*/, const ResourceLimits& /*limits*/) {
        return std::make_unique<Springs>();
      }));
  for (int step = 0; step < 120; ++step) ASSERT_TRUE(fleet->Step().ok());
  EXPECT_THAT(std::string(fleet->Step().message()), testing::ContainsRegex("force.*r194"));
  v1::SimulationState state;
  fleet->ReadState(&state);
  for (const v1::RoverState& rover : state.rovers()) {
    for (const v1::WheelReport& wheel : rover.wheels()) ASSERT_NEAR(wheel.load(), 3 * 9.81, 0.3);
  }
}

}  // namespace
}  // namespace rodasolo::test
