// The coupling by itself, on a wheel that is a point mass which can sink and slide sideways.
#include "coupling/wheel_coupling.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "boundary/answer.h"
#include "boundary/wheel_geometry.h"
#include "coupling/guards.h"
#include "coupling/step_control.h"

namespace rodasolo {
namespace {

constexpr double kMass = 25;
constexpr double kWeight = kMass * kEarthGravity;
constexpr double kStep = 1.0 / 60;

class PointWheel {
 public:
  // Gives the soil's force (N) for a sinkage (m) and a velocity (m/s).
  using Law = std::function<Vec3(double, const Vec3&)>;

  explicit PointWheel(Law law, const Vec3& velocity = Vec3::Zero()) : law_(std::move(law)) {
    wheel.radius = wheel.position.z() = 0.25;
    wheel.width = 0.2;
    wheel.carried_mass = kMass;
    wheel.linear_velocity = velocity;
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  }

  double Sinkage() const { return -wheel.ground->gap; }
  StepContext Context() const { return {kStep, kEarthGravity, coupling.normal.force == 0, budget}; }

  // `pull` is N to the side.
  void Step(double dt = kStep, double pull = 0) {
    ContactResult contact{.force = Sinkage() > 0 ? law_(Sinkage(), wheel.linear_velocity)
                                                 : Vec3::Zero()};
    CompleteContact(wheel, contact);
    budget.Spend(dt / kStep);
    std::vector<ContactLaw> laws;
    coupling.Linearize(wheel, std::array<const ContactResult*, 1>{&contact},
                       {dt, budget.share, kEarthGravity}, laws);
    wheel.linear_velocity += dt * Vec3(0, pull / kMass, -kEarthGravity);
    wheel.applied = {};
    for (ContactLaw& law : laws) {
      wheel.applied.force.z() = Solve(kNormal, law, wheel.linear_velocity.z()) / dt;
      wheel.applied.force.y() = Solve(kSide, law, wheel.linear_velocity.y()) / dt;
    }
    coupling.Record(laws, dt, false);
    residual += dt * (contact.force - wheel.applied.force);
    wheel.position += dt * wheel.linear_velocity;
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  }

  // Each substep is as long as the depth's error estimate allows. Returns their count.
  int Run(double seconds) {
    int count = 0;
    for (double time = 0; time < seconds; ++count) {
      const double dt = std::max(kStep / 32, LimitDepthError(wheel, coupling, Context(), kStep));
      Step(dt);
      time += dt;
    }
    return count;
  }

  WheelState wheel;
  WheelCoupling coupling;
  SubstepBudget budget;
  Vec3 residual = Vec3::Zero();  // N·s returned, less those applied.

 private:
  // Takes `velocity` to the root of  m (u' - u) = p(u'), and returns that impulse.
  static double Solve(int axis, ContactLaw& law, double& velocity) {
    const ImpulseLaw& line = law.laws[axis];
    double impulse = 0;
    do {
      impulse = line.At((kMass * velocity + line.impulse_at_target) / (kMass + line.slope));
    } while (law.SwitchBranch(axis, velocity + impulse / kMass));
    velocity += impulse / kMass;
    return law.impulse[axis] = impulse;
  }

  Law law_;
};

// It loads with `stiffness` (N/m), and unloads 100 times more stiffly.
PointWheel::Law Plastic(double stiffness) {
  return [stiffness, deepest = 0.0](double z, const Vec3&) mutable -> Vec3 {
    deepest = std::max(deepest, z);
    return {0, 0, std::max(0.0, stiffness * (deepest - 100 * (deepest - z)))};
  };
}

TEST(ContactAxes, AddUpToTheAnswersWrench) {
  WheelState wheel = PointWheel(Plastic(1)).wheel;
  wheel.orientation = Eigen::AngleAxisd(0.4, Vec3(1, 2, 3).normalized());
  ContactResult contact{.force = {3, -4, 50}, .torque = Vec3(0.5, -2, 0.7)};
  CompleteContact(wheel, contact);
  const ContactAxes axes(wheel, contact);
  Wrench sum;
  for (int axis = 0; axis < axes.count; ++axis) {
    sum.force += axes.force[axis] * axes.wrench[axis].force;
    sum.torque += axes.force[axis] * axes.wrench[axis].torque;
  }
  EXPECT_LT((sum.force - contact.force).norm(), 1e-12);
  EXPECT_LT((sum.torque - *contact.torque).norm(), 1e-12);
}

TEST(WheelCoupling, ASpringOfAnyStiffnessSettlesAtItsOwnDepth) {
  for (const double stiffness : {1e4, 1e6, 1e8}) {
    PointWheel point([=](double z, const Vec3&) { return Vec3(0, 0, stiffness * z); });
    point.Run(6);
    EXPECT_NEAR(point.Sinkage() * stiffness, kWeight, 1e-4 * kWeight) << stiffness;
  }
}

TEST(WheelCoupling, APlasticLandingKeepsTheDepthOfItsEnergyAndDoesNotHop) {
  constexpr double kStiffness = 2e4;
  for (const double speed : {1.0, 2.0}) {
    PointWheel point(Plastic(kStiffness), {0, 0, -speed});
    const int substeps = point.Run(2);
    // k z² / 2 = m v² / 2 + W z, less the elastic rebound.
    const double deepest =
        (kWeight + std::sqrt(Square(kWeight) + kStiffness * kMass * Square(speed))) / kStiffness;
    const double rest = deepest - (deepest - kWeight / kStiffness) / 100;
    EXPECT_NEAR(point.Sinkage(), rest, 0.02 * rest) << speed;
    EXPECT_LT(point.wheel.linear_velocity.norm(), 1e-6);
    EXPECT_LT(substeps, 120 + 80);
  }
}

TEST(WheelCoupling, AViscousLandingStopsWhereItsMomentumIsSpent) {
  constexpr double kDamping = 1500;
  PointWheel point(
      [](double, const Vec3& velocity) { return Vec3(0, 0, kWeight - kDamping * velocity.z()); },
      {0, 0, -2});
  point.Run(0.3);
  EXPECT_NEAR(point.Sinkage(), kMass * 2 / kDamping, 0.05 * kMass * 2 / kDamping);
}

TEST(WheelCoupling, ANoisySpringGetsItsImpulseAndItsMeanDepth) {
  std::mt19937 random(1);
  PointWheel point([&](double z, const Vec3&) {
    return Vec3(0, 0, 2e4 * z * (0.7 + 0.6 * static_cast<double>(random()) / 0x1p32));
  });
  point.Run(2);
  point.residual.setZero();
  double mean = 0;
  for (int i = 0; i < 3000; ++i) {
    point.Step();
    mean += point.Sinkage() / 3000;
  }
  EXPECT_NEAR(mean * 2e4, kWeight, 0.01 * kWeight);
  EXPECT_LT(std::abs(point.residual.z()), 1e-3 * 3000 * kStep * kWeight);
  EXPECT_EQ(ResolveRipple(point.coupling, kStep, kStep), kStep / 2);
}

TEST(WheelCoupling, DryFrictionHoldsBelowItsLimitAndGivesNewtonsSpeedAboveIt) {
  for (const double pull : {0.5, 0.7}) {
    PointWheel point([](double z, const Vec3& velocity) -> Vec3 {
      return 2e4 * z * Vec3(0, -0.6 * std::clamp(velocity.y() / 1e-6, -1.0, 1.0), 1);
    });
    point.Run(5);
    EXPECT_EQ(ResolveRipple(point.coupling, kStep, kStep), kStep);
    for (int i = 0; i < 240; ++i) point.Step(kStep, pull * kWeight);
    const double acceleration = std::max(0.0, pull - 0.6) * kEarthGravity;
    EXPECT_NEAR(point.wheel.linear_velocity.y(), 4 * acceleration, kStep * acceleration + 1e-4);
  }
}

TEST(StepControl, ATorquesJumpMayChangeTheSpeedByNoMoreThanTheTolerance) {
  PointWheel point(Plastic(2e4));
  point.Run(2);
  point.wheel.linear_velocity.x() = 2;
  const double tolerance = kTuning.absolute_speed_error + 2 * kTuning.relative_speed_error;
  const double dt = LimitSpeedError(point.wheel, point.coupling, 50, point.Context(), kStep);
  EXPECT_NEAR(dt * (50 / 0.25) / (2 * kMass), tolerance, 1e-12);
  EXPECT_EQ(LimitSpeedError(point.wheel, point.coupling, 0, point.Context(), kStep), kStep);

  while (point.budget.debt < kTuning.max_debt) point.budget.Spend(1.0 / 32);
  EXPECT_EQ(LimitSpeedError(point.wheel, point.coupling, 50, point.Context(), kStep), kStep / 2);
}

TEST(StepControl, ASubstepEndsJustAfterAFallingWheelLands) {
  PointWheel point(Plastic(2e4), {0, 0, -3});
  point.wheel.ground->gap = 0.01;
  const double dt = LimitDepthError(point.wheel, point.coupling, point.Context(), kStep);
  // Semi-implicit Euler moves it by h (v + g h).
  EXPECT_NEAR(dt * (3 + kEarthGravity * dt), 0.01 + kTuning.impact_depth * 0.25, 1e-12);
}

TEST(StepControl, AWheelThatIsSetDownOrFarAboveTheGroundTakesWholeSteps) {
  PointWheel point(Plastic(2e4));
  EXPECT_EQ(LimitDepthError(point.wheel, point.coupling, point.Context(), kStep), kStep);
  point.wheel.ground->gap = 1;
  point.wheel.linear_velocity.z() = -3;
  EXPECT_EQ(LimitDepthError(point.wheel, point.coupling, point.Context(), kStep), kStep);
}

TEST(StepControl, TheDebtIsTheQueriesBeyondTwoAStep) {
  SubstepBudget budget;
  for (int i = 0; i < 8; ++i) budget.Spend(1.0 / 8);
  EXPECT_EQ(budget.debt, 8 - 2);
  budget.Spend(0.5);
  EXPECT_EQ(budget.debt, 6);
  budget.Spend(1);
  EXPECT_EQ(budget.debt, 5);
  for (int i = 0; i < 10; ++i) budget.Spend(1);
  EXPECT_EQ(budget.debt, 0);
}

TEST(ImpulseLaw, IsTheImplicitSpringDamperTimesTheSubstep) {
  ImpulseLaw law;
  law.SetLine(0.01, 200, -0.5, 1e4, 30);
  // h (f - c (u' - u) - k h u').
  EXPECT_NEAR(law.At(0.25), 0.01 * (200 - 30 * 0.75 - 1e4 * 0.01 * 0.25), 1e-12);
  const double at_pivot = law.At(0.25);
  law.Pivot(0.25, 7);
  EXPECT_NEAR(law.At(1.25), at_pivot - 7, 1e-12);
}

TEST(Guards, APassiveContactDoesNoWorkAtAnyVelocity) {
  const WheelState wheel = PointWheel(Plastic(1)).wheel;
  ContactResult contact{.force = {900, -700, 5000}, .torque = Vec3(40, 50, 60), .sinkage = 0.01};
  contact.response.side = {.min_force = 100, .max_force = 200};
  CompleteContact(wheel, contact);
  std::vector<ContactLaw> laws;
  WheelCoupling().Linearize(wheel, std::array<const ContactResult*, 1>{&contact},
                            {kStep, 1, kEarthGravity}, laws);
  ContactLaw& law = laws.at(0);
  MakePassive(law);
  EXPECT_TRUE(LimitLift(1, 0.1, 1e6, law));
  for (int axis = 0; axis < kAxes; ++axis) {
    for (const double velocity : {-3.0, -1e-3, 1e-3, 3.0}) {
      EXPECT_LE(law.laws[axis].At(velocity) * velocity, 0) << axis;
    }
  }
}

}  // namespace
}  // namespace rodasolo
