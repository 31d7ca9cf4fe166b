// TSan runs these too.
#include "base/thread_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/machine.h"

namespace rodasolo {
namespace {

TEST(ThreadPool, RunsEachNestedTaskOnceOnNoMoreThanItsThreads) {
  std::vector<std::jthread> callers;
  for (int threads = 1; threads <= 4; ++threads) {
    callers.emplace_back([threads] {
      ThreadPool pool(threads);
      std::array<std::array<int, 7>, 5> runs = {};
      std::atomic<int> busy = 0;
      for (int round = 0; round < 200; ++round) {
        pool.ForEach(5, [&](int outer) {
          pool.ForEach(7, [&](int inner) {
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

// Each call ends only once all the tasks of all the calls have started.
TEST(ThreadPool, TasksThatWaitEachGetAThreadWhateverOtherPoolsUse) {
  constexpr int kPools = 4;
  constexpr int kThreads = 3;
  std::latch started(std::ptrdiff_t{kPools} * kThreads);
  std::atomic<int> ended = 0;
  {
    std::array<std::jthread, kPools> callers;
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        ThreadPool(kThreads, ThreadPool::Tasks::kMayWait).ForEach(kThreads, [&](int /*task*/) {
          started.arrive_and_wait();
          ++ended;
        });
      });
    }
  }
  EXPECT_EQ(ended, kPools * kThreads);
}

TEST(ThreadPool, TheWorkersOfABurstExitWhileOtherWorkContinues) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto before = threads();
  constexpr int kBurst = 64;
  std::latch started(kBurst);
  ThreadPool(kBurst, ThreadPool::Tasks::kMayWait).ForEach(kBurst, [&](int /*task*/) {
    started.arrive_and_wait();
  });
  // An earlier pool of this program may have asked for three; a sanitizer adds one.
  const auto limit = before + ComputeThreads() + 4;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (threads() > limit && std::chrono::steady_clock::now() < deadline) {
    ThreadPool(2).ForEach(2, [](int /*task*/) { std::this_thread::yield(); });
  }
  EXPECT_LE(threads(), limit);
}

TEST(ThreadPool, AnExceptionOnAWorkerReachesTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  std::latch both(2);
  const auto task = [&](int /*index*/) {
    both.arrive_and_wait();
    if (std::this_thread::get_id() != caller) throw std::length_error("on the worker");
  };
  EXPECT_THROW(ThreadPool(2, ThreadPool::Tasks::kMayWait).ForEach(2, task), std::length_error);
}

TEST(ParallelFor, VisitsEachIndexOnceForAnyCountAndNumberOfThreads) {
  const int previous = ComputeThreads();
  for (const int threads : {1, 3}) {
    SetComputeThreads(threads);
    for (int count = 0; count < 100; ++count) {
      std::vector<int> visits(count);
      ParallelFor(count, [&](int i) { ++visits.at(i); });
      EXPECT_EQ(std::ranges::count(visits, 1), count);
    }
  }
  SetComputeThreads(previous);
}

TEST(ParallelFor, RunsAFewItemsInOrderOnTheCallingThread) {
  const std::thread::id caller = std::this_thread::get_id();
  std::vector<int> order;
  ParallelFor(4, [&](int i) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    order.push_back(i);
  });
  EXPECT_EQ(order, std::vector({0, 1, 2, 3}));
}

}  // namespace
}  // namespace rodasolo
