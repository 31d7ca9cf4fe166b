#include "coupling/guards.h"

#include <gtest/gtest.h>

#include <cmath>

#include "boundary/answer.h"
#include "boundary/wheel_geometry.h"
#include "coupling/tuning.h"

namespace rodasolo {
namespace {

constexpr double kGuardedRadius = 0.25;
constexpr double kMoonGravity = 1.62;

WheelState WheelAtDepth(double depth) {
  WheelState wheel;
  wheel.radius = kGuardedRadius;
  wheel.position.z() = kGuardedRadius - depth;
  wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  return wheel;
}

ContactLaw GuardedLaw(const WheelState& wheel, ContactResult contact) {
  CompleteContact(wheel, contact);
  ContactLaw law(wheel, contact);
  SetGuardLimits(wheel, contact, kMoonGravity, law);
  return law;
}

TEST(LiftGuard, LimitsTheExitSpeedToTheRootOfGravityTimesDepth) {
  ContactLaw law = GuardedLaw(WheelAtDepth(0.04), {});
  const double limit = std::sqrt(kMoonGravity * 0.04);
  law.laws[kNormal] = {.impulse_at_target = 100, .slope = 10};
  EXPECT_FALSE(LimitLift(100, 0.99 * limit, 1e9, law));
  EXPECT_FALSE(LimitLift(0, 2 * limit, 1e9, law));
  EXPECT_FALSE(law.guards.Any());

  EXPECT_TRUE(LimitLift(100, 1.01 * limit, 1e9, law));
  EXPECT_TRUE(law.guards.Has(Guard::kLift));
  EXPECT_EQ(law.laws[kNormal].At(1.001 * limit), 0);
  EXPECT_NEAR(law.laws[kNormal].At(0), 100 - 10 * limit, 1e-9);
  // It acts once, so that the caller's loop ends.
  EXPECT_FALSE(LimitLift(100, 1.01 * limit, 1e9, law));
}

TEST(LiftGuard, ASoilCannotEscapeItByOverstatingItsSinkage) {
  const WheelState wheel = WheelAtDepth(0.04);
  EXPECT_NEAR(GuardedLaw(wheel, {.sinkage = 0.05}).depth, 0.05, 1e-12);
  EXPECT_NEAR(GuardedLaw(wheel, {.sinkage = 1000}).depth,
              0.04 + kTuning.max_bed_height * kGuardedRadius, 1e-12);
  EXPECT_NEAR(GuardedLaw(wheel, {.sinkage = -1}).depth, 0.04, 1e-12);
}

TEST(PassivityGuard, TheSoilMayReturnNoMoreEnergyThanItAbsorbed) {
  EXPECT_EQ(NextEnergyCredit(0, -10, false), 10);
  EXPECT_EQ(NextEnergyCredit(10, 4, false), 6);
  EXPECT_EQ(NextEnergyCredit(6, 100, false), 0);
  // In an uncertain step, a loss counts in part and a gain in full.
  EXPECT_DOUBLE_EQ(NextEnergyCredit(0, -10, true), 10 * kTuning.uncertain_credit);
  EXPECT_EQ(NextEnergyCredit(10, 4, true), 6);
}

class RisingGround : public testing::Test {
 protected:
  // The velocity that is left of one reported for a rigid surface at `height` (m).
  Vec3 Clamped(double height, const Vec3& velocity) {
    ContactResult contact{.rigid = Ground{.point = {0, 0, height}, .velocity = velocity}};
    CompleteContact(wheel_, contact);
    const bool clamped = ClampSurfaceVelocity(wheel_, kMoonGravity, kDt, {&contact, 1}, memory_);
    EXPECT_EQ(clamped, contact.rigid->velocity != velocity);
    return contact.rigid->velocity;
  }

  static constexpr double kDt = 0.01;
  // v² = 2 g h, for the height to which a wheel may be thrown.
  const double margin_ = std::sqrt(2 * kMoonGravity * kTuning.rising_margin * kGuardedRadius);
  WheelState wheel_ = WheelAtDepth(0);
  RisingSurfaces memory_;
};

TEST_F(RisingGround, ASurfaceThatStaysPutKeepsOnlyTheMarginOfItsReportedRise) {
  for (int step = 0; step < 3; ++step) {
    EXPECT_TRUE(Clamped(0, {2, 0, 50}).isApprox(Vec3(2, 0, margin_)));
  }
}

TEST_F(RisingGround, ASurfaceThatIsSeenToRiseKeepsItsVelocityFromTheSecondAnswer) {
  EXPECT_NEAR(Clamped(0, {0, 0, 3}).z(), margin_, 1e-12);
  for (int step = 1; step < 4; ++step) EXPECT_EQ(Clamped(3 * kDt * step, {0, 0, 3}).z(), 3);
}

TEST_F(RisingGround, SlidingSinkingAndTheQuerysOwnVelocityAreNeverClamped) {
  EXPECT_EQ(Clamped(0, {50, 0, -50}), Vec3(50, 0, -50));
  wheel_.ground->velocity.z() = 5;
  EXPECT_EQ(Clamped(0, {0, 0, 5}).z(), 5);
}

}  // namespace
}  // namespace rodasolo
