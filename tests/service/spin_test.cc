#include "net/grpc/spin.h"

#include <gtest/gtest.h>

#include <thread>

#include "base/machine.h"

namespace rodasolo {
namespace {

class Spinning : public testing::Test {
 protected:
  Spinning() { SetComputeThreads(2); }
  ~Spinning() override { SetComputeThreads(usual_); }

  // Of that many waits, whose answers come at once or never, those in which it stays awake.
  static int Awake(Spin& spin, int waits, bool answered) {
    int awake = 0;
    for (int i = 0; i < waits; ++i) {
      bool asked = false;
      spin.Until([&] { return (asked = true) && answered; });
      awake += asked ? 1 : 0;
    }
    return awake;
  }

 private:
  const int usual_ = ComputeThreads();
};

TEST_F(Spinning, ASlowPeerCostsOneShortWaitInAThousandUntilItIsQuickAgain) {
  Spin spin;
  EXPECT_EQ(Awake(spin, 100, true), 100);
  // It rests for 1, 2, 4 ... 512 waits, which make 1023.
  EXPECT_EQ(Awake(spin, 10 + 1023, false), 10);
  EXPECT_EQ(Awake(spin, 5 * (1 + Spin::kLongestRest), false), 5);
  EXPECT_EQ(Awake(spin, 100, true), 100);
  EXPECT_EQ(Awake(spin, 3, false), 2);
}

TEST_F(Spinning, OneThreadDoesItAtATimeAndNoneOnOneProcessor) {
  Spin first;
  Spin second;
  int beside = -1;
  first.Until([&] {
    std::thread([&] { beside = Awake(second, 10, true); }).join();
    return true;
  });
  EXPECT_EQ(beside, 0);
  EXPECT_EQ(Awake(second, 10, true), 10);
  SetComputeThreads(1);
  EXPECT_EQ(Awake(second, 10, true), 0);
}

}  // namespace
}  // namespace rodasolo
