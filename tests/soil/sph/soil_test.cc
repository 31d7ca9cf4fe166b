// The hybrid soil behind the boundary.
#include <cstdio>
#include <future>
#include <numeric>

#include "base/machine.h"
#include "base/resource_limits.h"
#include "io/builtin_soils/hybrid.h"
#include "io/snapshot/snapshot.h"
#include "io/wire/geometry.h"
#include "soil/saved/archive.h"
#include "soil/sph/scenes.h"
#include "soil/sph/state.h"
#include "support/status.h"
#include "tools/check/check.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

TEST(HybridSoil, PassesTheConformanceCheck) {
  for (const char* keys : {"", "adaptive: {}"}) {
    const check::Report report = Must(check::CheckSoil(*Hybrid(keys), {}));
    EXPECT_EQ(report.Count(check::Verdict::kFault), 0) << report.ToText();
  }
}

TEST(HybridSoil, AWheelThatSpinsInPlaceDigsInAndThrowsSoilBackward) {
  PrescribedWheels rig(kLoose);
  WheelState& wheel = rig.wheels[0];
  wheel.grousers = {24, 0.025};
  const auto run = [&](int steps) {
    constexpr double kLoad = 245;
    for (int i = 0; i < steps; ++i) {
      // On a slide with a damper.
      const ContactResult contact = rig.Step()[0];
      const double slope = contact.response.normal.damping.value_or(0);
      double& rising = wheel.linear_velocity.z();
      rising = (contact.force.z() + slope * rising - kLoad) / (slope + 2000);
    }
    return wheel.radius - wheel.position.z();
  };
  const double standing = run(60);
  wheel.angular_velocity.y() = 4;
  const double dug = run(180);
  const Volumes volumes = VolumesOf(Must(rig.soil->ReadDeformation(0)));
  std::printf("sinkage %.3g m, then %.3g m; %.3g of the heap is behind\n", standing, dug,
              volumes.heaped_behind / volumes.heaped);
  EXPECT_GT(dug, 2 * standing);
  EXPECT_GT(volumes.heaped_behind, 0.75 * volumes.heaped);
}

TEST(HybridSoil, OverlappingWindowsFormOneDomainAndVolumeIsConserved) {
  PrescribedWheels rig(kLoose, 2);
  rig.wheels[0].position.head<2>() << -0.8, 0.15;
  rig.wheels[1].position.head<2>() << 0.8, -0.15;
  std::vector<size_t> domain_counts;
  for (int step = 0; step < 200; ++step) {
    for (const int i : {0, 1}) {
      const double sign = i == 0 ? 1 : -1;
      rig.wheels[i].linear_velocity = {0.5 * sign, 0, step < 20 ? -0.12 : 0};
      rig.wheels[i].angular_velocity.y() = 3 * sign;
    }
    rig.Step();
    const size_t now = Must(rig.soil->ReadDeformation(0)).particles.size();
    if (domain_counts.empty() || domain_counts.back() != now) domain_counts.push_back(now);
  }
  EXPECT_EQ(domain_counts, (std::vector<size_t>{2, 1, 2}));

  for (WheelState& wheel : rig.wheels) wheel.position.z() = 5;
  rig.Step();
  rig.Step();
  const Deformation left = Must(rig.soil->ReadDeformation(0));
  EXPECT_TRUE(left.particles.empty());
  // Each wheel ran 1.5 m at a depth of 40 mm. The soil springs back by some of that.
  const Volumes volumes = VolumesOf(left);
  EXPECT_NEAR(volumes.dug / (2 * 1.5 * 0.2 * 0.04), 0.7, 0.35);
  EXPECT_NEAR(volumes.heaped / volumes.dug, 1, 0.01);
}

TEST(HybridSoil, NoWheelPullsMoreThanTheSoilsFrictionAllows) {
  const std::string rig =
      absl::StrCat("{soil: {hybrid: {", kLoose, "}}, speed: 0.3, max_distance: 4}");
  const RigReading rolling = RunInBin(rig, 0);
  const RigReading slipping = RunInBin(rig, 0.4);
  EXPECT_GT(slipping.drawbar, std::max(0.0, rolling.drawbar));
  EXPECT_LT(slipping.drawbar, 200 * std::tan(Radians(32)));
  // The motor's work covers the pull's.
  EXPECT_GT(rolling.torque / 0.25, rolling.drawbar);
  EXPECT_GT(slipping.torque / 0.25, slipping.drawbar);
}

TEST(HybridSoil, ABrakedRoverRestsOnASlopeAndTheSoilBearsItsWeight) {
  TestRover run("{hybrid: {}}", "[{brake: 1}]", "terrain: {plane: {slope_deg: 15}},");
  const Vec3 settled = FromProto(run.Run(3).chassis().position());
  const v1::RoverState rover = run.Run(2);
  EXPECT_LT((FromProto(rover.chassis().position()) - settled).norm(), 1e-3);
  double load = 0;
  for (const v1::WheelReport& wheel : rover.wheels()) load += wheel.load();
  EXPECT_NEAR(load / (100 * kEarthGravity * std::cos(Radians(15))), 1, 0.01);
}

TEST(HybridSoil, ARunHasTheSameBitsOnAnyThreadsAndAfterARestore) {
  SetComputeThreads(3);
  const std::string commands = "[{wheel_speed: 5}]";
  for (const std::string mode : {"", "adaptive: {slip: 0.1}, "}) {
    TestRover one("{hybrid: {" + mode + "threads: 1}}", commands);
    TestRover three("{hybrid: {" + mode + "threads: 3}}", commands);
    one.Run(0.4);
    const auto resumed = Must(Simulation::Resume(Must(one.simulation->TakeSnapshot()),
                                                 MakeBuiltinSoil, "resumed", kNoLimits));
    for (int step = 0; step < 18; ++step) Must(resumed->Step());
    EXPECT_EQ(one.Run(0.3).chassis().SerializeAsString(),
              three.Run(0.7).chassis().SerializeAsString());
    EXPECT_EQ(resumed->StateHash(), one.simulation->StateHash());
    EXPECT_FALSE(one.Surface().particles.empty());
  }
}

TEST(HybridSoil, ACancelledStepLeavesNoTraceOnceItIsRetried) {
  TestRover clean("{hybrid: {}}", "[{wheel_speed: 5}]");
  TestRover broken("{hybrid: {}}", "[{wheel_speed: 5}]");
  broken.Run(0.2);
  {
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_TRUE(absl::IsCancelled(broken.simulation->Step(stop.get_token())));
  }
  EXPECT_EQ(broken.Run(0.2).SerializeAsString(), clean.Run(0.4).SerializeAsString());
}

TEST(HybridSoil, AStepTooShortForItsFloatsIsRefusedAndChangesNothing) {
  PrescribedWheels rig("");
  rig.Step();
  const std::string saved = Must(rig.soil->Save());
  std::vector<ContactResult> contacts;
  EXPECT_THAT(rig.soil->QueryWheelContact({{.step = 1}, 1e-300, rig.wheels}, contacts),
              FailsWith("dt"));
  EXPECT_TRUE(Must(rig.soil->Save()) == saved);
}

TEST(HybridSoil, AFailedRestoreChangesNothing) {
  PrescribedWheels rig("");
  rig.Step();
  const std::string saved = Must(rig.soil->Save());
  std::string flipped = saved;
  flipped[saved.size() / 2] ^= 1;
  EXPECT_TRUE(absl::IsDataLoss(rig.soil->Restore(flipped, 1)));
  EXPECT_TRUE(absl::IsDataLoss(rig.soil->Restore(saved.substr(0, 100), 1)));
  auto bottomless = Must(LoadSoilState<sph::Memory>("hybrid", saved, 0));
  bottomless.pending.couplings.begin()->second.window.layers = 1e12;
  EXPECT_TRUE(absl::IsDataLoss(rig.soil->Restore(Must(SaveSoilState("hybrid", bottomless)), 1)));
  EXPECT_TRUE(absl::IsInvalidArgument(rig.soil->Restore("sand", 1)));
  EXPECT_THAT(PrescribedWheels("spacing: 0.05").soil->Restore(saved, 1),
              FailsWith("soil.hybrid.spacing"));
  EXPECT_EQ(Must(rig.soil->Save()), saved);
}

TEST(HybridSoil, ASavedStateKeepsItsSpacingWhereNoneIsGiven) {
  PrescribedWheels coarse("spacing: 0.05");
  PrescribedWheels rig("");
  for (PrescribedWheels* each : {&coarse, &rig}) each->wheels[0].position.z() -= 0.02;
  coarse.Step();
  Must(rig.soil->Restore(Must(coarse.soil->Save()), 0));
  rig.step = coarse.step;
  EXPECT_EQ(rig.Step()[0].force, coarse.Step()[0].force);
}

TEST(HybridAdaptive, IsTheBekkerSoilWhileNoWheelExceedsAThreshold) {
  const std::string commands =
      "[{brake: 1}, {time: 0.5, wheel_speed: 0.5}, {time: 1, wheel_speed: 1}]";
  TestRover adaptive("{hybrid: {preset: lete_sand, adaptive: {}}}", commands);
  TestRover bekker("{bekker: {preset: lete_sand, cell: 0.04}}", commands);
  EXPECT_EQ(adaptive.Run(3).chassis().SerializeAsString(),
            bekker.Run(3).chassis().SerializeAsString());
  EXPECT_TRUE(adaptive.Surface().particles.empty());
}

TEST(HybridAdaptive, GoesToParticlesAndBackWithoutALoadSpike) {
  // At a steady speed, only a drag on the wheel changes: it slips by 0.6 for two seconds.
  PrescribedWheels rig("adaptive: {sinkage: 1}");
  WheelState& wheel = rig.wheels[0];
  constexpr double kMass = 25;
  wheel.carried_mass = kMass;
  wheel.linear_velocity.x() = 0.3;
  std::vector<bool> on_particles;
  std::array<double, 8> loads = {};
  double worst = 0;
  for (int step = 0; step < 480; ++step) {
    const double slip = 0.6 * std::clamp(2 - std::abs(step - 210) / 45.0, 0.0, 1.0);
    wheel.angular_velocity.y() = 0.3 / (1 - slip) / wheel.radius;
    const double height = wheel.position.z();
    const ContactResult contact = rig.Step()[0];
    // The implicit step of a mass on the answer's line.
    const AxisResponse& line = contact.response.normal;
    const double damping = line.damping.value_or(0);
    double& rising = wheel.linear_velocity.z();
    const double next = (contact.force.z() - kMass * kEarthGravity +
                         (damping + kMass / PrescribedWheels::kDt) * rising) /
                        (kMass / PrescribedWheels::kDt + damping +
                         line.stiffness.value_or(0) * PrescribedWheels::kDt);
    const double acceleration = (next - std::exchange(rising, next)) / PrescribedWheels::kDt;
    wheel.applied.force = {contact.force.x(), 0, kMass * (kEarthGravity + acceleration)};
    wheel.position.z() = height + rising * PrescribedWheels::kDt;
    // The particles' lattice makes the load ripple, so it is averaged over one spacing of travel.
    loads[step % loads.size()] = acceleration / kEarthGravity;
    const double mean = std::accumulate(loads.begin(), loads.end(), 0.0) / loads.size();
    if (step > 100) worst = std::max(worst, std::abs(mean));
    const bool now = !Must(rig.soil->ReadDeformation(0)).particles.empty();
    if (on_particles.empty() || on_particles.back() != now) on_particles.push_back(now);
  }
  std::printf("the load changes by at most %.3g of itself\n", worst);
  EXPECT_EQ(on_particles, (std::vector<bool>{false, true, false}));
  EXPECT_LT(worst, 0.1);
}

TEST(HybridAdaptive, ARoverOnAUniformSlopeSettlesOnOneSoil) {
  // The Bekker soil is far weaker than the particles, so only it is over the thresholds.
  TestRover run(
      "{hybrid: {preset: lunar, adaptive: {bekker: {friction_angle_deg: 10, cohesion: 0}}}}",
      "[{wheel_speed: 1}]", "terrain: {plane: {slope_deg: 6}},");
  run.Run(3);
  for (int check = 0; check < 24; ++check) {
    const size_t windows = run.Surface().particles.size();
    run.Run(0.25);
    EXPECT_GE(run.Surface().particles.size(), std::max<size_t>(windows, 1)) << check;
  }
}

TEST(HybridSoil, WithNoSetUpItGivesTheBekkerSoilsSteadyAnswer) {
  WheelState wheel = PrescribedWheels("").wheels[0];
  wheel.position.z() -= 0.02;
  wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  std::vector<ContactResult> contacts;
  Must(Hybrid("preset: lunar")->QueryWheelContact({.wheels = {&wheel, 1}}, contacts));
  Must(Must(MakeBuiltinSoil(Must(LoadRig("soil: {bekker: {preset: lunar}}")).rig.soil(), kNoLimits))
           ->QueryWheelContact({.wheels = {&wheel, 1}}, contacts));
  EXPECT_GT(contacts[0].force.z(), 0);
  EXPECT_EQ(contacts[0].force, contacts[1].force);
}

TEST(HybridSoil, RefusesWhatCouldNotRunAndNamesTheKey) {
  const SoilSetup setup{.dt = 1.0 / 60, .wheels = {{0, "wheel", 0.25, 0.2}}};
  EXPECT_THAT(Hybrid("spacing: 0.001")->SetUp(setup), FailsWith("soil.hybrid.spacing"));
  EXPECT_THAT(Hybrid("spacing: 0.3")->SetUp(setup), FailsWith("soil.hybrid.spacing"));
  EXPECT_THAT(Hybrid("spacing: 0.005, stiffness: 1e9")->SetUp(setup),
              FailsWith("soil.hybrid.stiffness"));
  EXPECT_THAT([] { Hybrid("preset: sand"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("soil.hybrid.preset")));
  EXPECT_THAT(PinSimdTarget("mmx"), FailsWith("scalar"));
}

TEST(HybridSoil, CancelEndsALongQuery) {
  // Its one query would take minutes.
  PrescribedWheels rig("stiffness: 1e9");
  rig.wheels[0].ground = GroundOfPlane(rig.wheels[0], Vec3::Zero(), Vec3::UnitZ());
  auto query = std::async(std::launch::async, [&] {
    std::vector<ContactResult> contacts;
    return rig.soil->QueryWheelContact({{}, 10, rig.wheels}, contacts);
  });
  rig.soil->Cancel();
  EXPECT_TRUE(absl::IsCancelled(query.get()));
}

}  // namespace
}  // namespace rodasolo::test
