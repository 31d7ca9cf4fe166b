#include "service/call/spin_wait.h"

#include <gtest/gtest.h>

#include <thread>

#include "base/machine.h"

namespace rodasolo {
namespace {

class SpinWaitTest : public testing::Test {
 protected:
  SpinWaitTest() { SetComputeThreads(2); }
  ~SpinWaitTest() override { SetComputeThreads(usual_); }

  // Counts the waits in which it spins, when the answers come either immediately or never.
  static int CountSpins(SpinWait& spin, int waits, bool answered) {
    int spins = 0;
    for (int i = 0; i < waits; ++i) {
      bool asked = false;
      spin.Until([&] { return (asked = true) && answered; });
      spins += asked ? 1 : 0;
    }
    return spins;
  }

 private:
  const int usual_ = ComputeThreads();
};

TEST_F(SpinWaitTest, ASlowPeerCostsOneSpinInAThousandUntilItIsQuickAgain) {
  SpinWait spin;
  EXPECT_EQ(CountSpins(spin, 100, true), 100);
  // It backs off for 1, 2, 4 ... 512 waits, which sum to 1023.
  EXPECT_EQ(CountSpins(spin, 10 + 1023, false), 10);
  EXPECT_EQ(CountSpins(spin, 5 * (1 + SpinWait::kMaxBackoff), false), 5);
  EXPECT_EQ(CountSpins(spin, 100, true), 100);
  EXPECT_EQ(CountSpins(spin, 3, false), 2);
}

TEST_F(SpinWaitTest, OneThreadSpinsAtATimeAndNoneOnOneProcessor) {
  SpinWait first;
  SpinWait second;
  int beside = -1;
  first.Until([&] {
    std::thread([&] { beside = CountSpins(second, 10, true); }).join();
    return true;
  });
  EXPECT_EQ(beside, 0);
  EXPECT_EQ(CountSpins(second, 10, true), 10);
  SetComputeThreads(1);
  EXPECT_EQ(CountSpins(second, 10, true), 0);
}

}  // namespace
}  // namespace rodasolo
