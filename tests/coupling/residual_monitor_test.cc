#include "coupling/residual_monitor.h"

#include <gtest/gtest.h>

#include "coupling/tuning.h"

namespace rodasolo {
namespace {

// Runs for 5 s. In the first `steps`, the applied force is off by `error` times the wheel's weight.
ResidualMonitor MonitorOf(double error, int steps) {
  constexpr double kDt = 1.0 / 60;
  WheelState wheel;
  wheel.carried_mass = 25;
  ResidualMonitor monitor;
  Vec3 sum = Vec3::Zero();
  for (int i = 0; i < 300; ++i) {
    if (i < steps) sum.z() += kDt * error * wheel.carried_mass * kEarthGravity;
    if (monitor.AddSubstep(kDt)) {
      monitor.EndWindow(ResidualShare(wheel, sum, kDt, kEarthGravity));
      sum.setZero();
    }
    monitor.EndStep();
  }
  return monitor;
}

TEST(ResidualMonitor, WarnsOfALastingResidualAndNotOfAJolt) {
  EXPECT_EQ(MonitorOf(1000, 40).Warning(), "");
  EXPECT_EQ(MonitorOf(0.02, 300).Warning(), "");
  EXPECT_NE(MonitorOf(0.11, 300).Warning().find("solver.substeps"), std::string::npos);
}

TEST(ResidualMonitor, ReportsTheForceErrorOverTheWeight) {
  EXPECT_NEAR(MonitorOf(0.11, 300).residual, 0.11, 0.11 / 25);
  EXPECT_EQ(MonitorOf(0.11, 150).residual, 0);
}

TEST(ResidualMonitor, CountsTheStepsAfterTheResidualHasPersisted) {
  const ResidualMonitor monitor = MonitorOf(0.11, 300);
  EXPECT_EQ(monitor.substeps, 300);
  EXPECT_NEAR(static_cast<double>(monitor.inaccurate_steps),
              300 - 60 * kTuning.residual_persistence, 1);
}

}  // namespace
}  // namespace rodasolo
