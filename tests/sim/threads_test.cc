// Threads that share out work, and the step on them. TSan runs these.
#include "base/thread_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/machine.h"
#include "io/builtin_soils/soils.h"
#include "sim/simulation.h"
#include "support/status.h"

namespace rodasolo {
namespace {

TEST(ThreadPool, RunsEachNestedTaskOnceOnNoMoreThanItsThreads) {
  std::vector<std::jthread> callers;
  for (int threads = 1; threads <= 4; ++threads) {
    callers.emplace_back([threads] {
      ThreadPool crew(threads);
      std::array<std::array<int, 7>, 5> runs = {};
      std::atomic<int> busy = 0;
      for (int round = 0; round < 200; ++round) {
        crew.ForEach(5, [&](int outer) {
          crew.ForEach(7, [&](int inner) {
            EXPECT_LE(++busy, threads);
            ++runs[outer][inner];
            --busy;
          });
        });
      }
      for (const auto& row : runs) EXPECT_EQ(std::ranges::count(row, 200), 7);
    });
  }
}

// Each call ends only once all the tasks of all the calls have begun.
TEST(ThreadPool, TasksThatWaitEachGetAThreadWhateverOtherCrewsHold) {
  constexpr int kCrews = 4;
  constexpr int kThreads = 3;
  std::latch begun(std::ptrdiff_t{kCrews} * kThreads);
  std::atomic<int> ended = 0;
  {
    std::array<std::jthread, kCrews> callers;
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        ThreadPool(kThreads, ThreadPool::Tasks::kMayWait).ForEach(kThreads, [&](int /*task*/) {
          begun.arrive_and_wait();
          ++ended;
        });
      });
    }
  }
  EXPECT_EQ(ended, kCrews * kThreads);
}

TEST(ThreadPool, TheHelpersOfABurstEndThoughOtherWorkGoesOn) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto before = threads();
  constexpr int kBurst = 64;
  std::latch begun(kBurst);
  ThreadPool(kBurst, ThreadPool::Tasks::kMayWait).ForEach(kBurst, [&](int /*task*/) {
    begun.arrive_and_wait();
  });
  // An earlier crew of this program may have asked for three; a sanitizer adds one.
  const auto most = before + ComputeThreads() + 4;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (threads() > most && std::chrono::steady_clock::now() < deadline) {
    ThreadPool(2).ForEach(2, [](int /*task*/) { std::this_thread::yield(); });
  }
  EXPECT_LE(threads(), most);
}

TEST(ThreadPool, AnExceptionOnAHelperReachesTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  std::latch both(2);
  const auto task = [&](int /*index*/) {
    both.arrive_and_wait();
    if (std::this_thread::get_id() != caller) throw std::length_error("on the helper");
  };
  EXPECT_THROW(ThreadPool(2, ThreadPool::Tasks::kMayWait).ForEach(2, task), std::length_error);
}

std::unique_ptr<Simulation> Create(const std::string& text, const SoilFactory& soils) {
  v1::ScenarioSource source;
  source.set_text(text);
  return Simulation::Create(LoadScenario(source, test::kNoLimits).value(), soils, "fleet",
                            test::kNoLimits)
      .value();
}

// Carts are dropped on sand in pairs that drive into each other, so there are landings, islands of
// two and events.
v1::SimulationState FleetAfterACrash(int threads) {
  std::string text = "terrain: {plane: {slope_deg: 3}}\nsoil: {bekker: {}}\nrovers:\n";
  for (int i = 0; i < 50; ++i) {
    absl::StrAppend(&text, "- {name: r", i,
                    ", preset: cart, commands: [{speed: 1}], start: {x: ", i < 25 ? 0 : 1.1,
                    ", y: ", 2 * (i % 25), ", heading_deg: ", i < 25 ? 0 : 180,
                    ", drop: ", 0.002 * i, "}}\n");
  }
  const auto simulation = Create(text, MakeBuiltinSoil);
  const int usual = ComputeThreads();
  SetComputeThreads(threads);
  for (int step = 0; step < 60; ++step) EXPECT_TRUE(simulation->Step().ok());
  SetComputeThreads(usual);
  v1::SimulationState state;
  simulation->ReadState(&state);
  return state;
}

TEST(ThreadPool, AFleetsStepHasTheSameBitsOnAnyNumberOfThreads) {
  const v1::SimulationState serial = FleetAfterACrash(1);
  EXPECT_GE(serial.event_count(), 25);
  EXPECT_TRUE(FleetAfterACrash(3).SerializeAsString() == serial.SerializeAsString());
}

// 200 carts stand on springs. Deep inside the answer, two wheels trade places, and at last one has
// a NaN.
TEST(ThreadPool, AFleetsAnswerIsCheckedAndSortedWhole) {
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
  const auto fleet = Create(text, [](const v1::Soil& /*soil*/, const ResourceLimits& /*limits*/) {
    return std::make_unique<Springs>();
  });
  for (int step = 0; step < 120; ++step) ASSERT_TRUE(fleet->Step().ok());
  EXPECT_THAT(std::string(fleet->Step().message()), testing::ContainsRegex("NaN force.*r194"));
  v1::SimulationState state;
  fleet->ReadState(&state);
  for (const v1::RoverState& rover : state.rovers()) {
    for (const v1::WheelReport& wheel : rover.wheels()) ASSERT_NEAR(wheel.load(), 3 * 9.81, 0.3);
  }
}

}  // namespace
}  // namespace rodasolo
