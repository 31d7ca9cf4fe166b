// The GPU soil behind the boundary: repeatability, rollback, snapshots, and what it shows.
#include <future>

#include "base/resource_limits.h"
#include "io/snapshot/snapshot.h"
#include "soil/sph/particle_block.h"
#include "soil/sph/scenes.h"
#include "soil/sph/state.h"
#include "soil/sph/vulkan/backend.h"
#include "support/status.h"
#include "tools/check/check.h"

namespace rodasolo {

sph::Backend& sph::TestedBackend() {
  static const std::unique_ptr<Backend> backend = test::Must(MakeVulkanBackend());
  return *backend;
}

namespace test {
namespace {

constexpr const char* kOnGpu = "device: gpu, cohesion: 0";

// A wheel that has sunk in, and throws soil as it goes.
PrescribedWheels Digging(const std::string& keys, int steps) {
  PrescribedWheels rig(keys);
  WheelState& wheel = rig.wheels[0];
  wheel.grousers = {24, 0.025};
  wheel.linear_velocity = {0.6, 0, -0.15};
  wheel.angular_velocity.y() = 10;
  for (int step = 0; step < steps; ++step) rig.Step();
  return rig;
}

TEST(GpuSoil, PassesTheConformanceCheck) {
  const check::Report report = Must(check::CheckSoil(*Hybrid("device: gpu"), {}));
  EXPECT_EQ(report.Count(check::Verdict::kFault), 0) << report.ToText();
}

TEST(GpuSoil, ARoverHasTheSameBitsOnEveryRunAndAfterARestore) {
  const auto start = [] { return TestRover("{hybrid: {device: gpu}}", "[{wheel_speed: 8}]"); };
  // The second shares the device from another thread.
  auto other = std::async(std::launch::async, [&] {
    TestRover second = start();
    second.Run(0.6);
    return Must(second.simulation->TakeSnapshot()).soil_state;
  });
  TestRover first = start();
  first.Run(0.4);
  const auto resumed = Must(Simulation::Resume(Must(first.simulation->TakeSnapshot()),
                                               MakeBuiltinSoil, "resumed", kNoLimits));
  for (int step = 0; step < 12; ++step) {
    Must(resumed->Step());
    Must(first.simulation->Step());
    EXPECT_FALSE(first.Surface().particles.empty());  // Reading changes nothing.
  }
  EXPECT_EQ(resumed->StateHash(), first.simulation->StateHash());
  EXPECT_TRUE(other.get() == Must(first.simulation->TakeSnapshot()).soil_state);
}

TEST(GpuSoil, ANewAttemptLeavesNoTraceOfTheLast) {
  PrescribedWheels clean = Digging(kOnGpu, 10);
  PrescribedWheels retried = Digging(kOnGpu, 10);
  for (uint64_t step = 10; step < 15; ++step) {
    const auto ask = [&](Soil& soil, uint32_t attempt, const Vec3& shift) {
      WheelState wheel = clean.wheels[0];
      wheel.position +=
          shift + wheel.linear_velocity * PrescribedWheels::kDt * static_cast<double>(step - 10);
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      std::vector<ContactResult> contacts;
      Must(soil.QueryWheelContact(
          {{.step = step, .attempt = attempt}, PrescribedWheels::kDt, {&wheel, 1}}, contacts));
      return contacts[0].force;
    };
    const Vec3 wrong = ask(*retried.soil, 0, {0.1, 0, -0.03});
    const Vec3 right = ask(*retried.soil, 1, Vec3::Zero());
    EXPECT_NE(wrong, right);
    EXPECT_EQ(right, ask(*clean.soil, 1, Vec3::Zero()));
  }
  EXPECT_TRUE(Must(retried.soil->Save()) == Must(clean.soil->Save()));
}

TEST(GpuSoil, ACancelledQueryLeavesNoTraceOnceItIsRetried) {
  PrescribedWheels clean = Digging(kOnGpu, 6);
  PrescribedWheels broken = Digging(kOnGpu, 5);
  {
    const std::stop_source stop;
    stop.request_stop();
    std::vector<ContactResult> contacts;
    EXPECT_TRUE(absl::IsCancelled(broken.soil->QueryWheelContact(
        {{.step = 5}, PrescribedWheels::kDt, broken.wheels, stop.get_token()}, contacts)));
  }
  broken.Step();
  EXPECT_TRUE(Must(broken.soil->Save()) == Must(clean.soil->Save()));
}

TEST(GpuSoil, ASavedStatePassesBetweenTheBackendsUnchangedAndLooksTheSame) {
  const PrescribedWheels gpu = Digging(kOnGpu, 20);
  const std::string saved = Must(gpu.soil->Save());
  const PrescribedWheels cpu("cohesion: 0");
  Must(cpu.soil->Restore(saved, 0));
  const PrescribedWheels back(kOnGpu);
  Must(back.soil->Restore(Must(cpu.soil->Save()), 0));
  EXPECT_TRUE(Must(back.soil->Save()) == saved);

  const Deformation shown = Must(gpu.soil->ReadDeformation(0));
  const Deformation expected = Must(cpu.soil->ReadDeformation(0));
  ASSERT_EQ(shown.particles.size(), 1);
  EXPECT_GT(std::ranges::max(shown.particles[0].speeds), 0.5);
  EXPECT_EQ(shown.particles[0].positions, expected.particles[0].positions);
  EXPECT_EQ(VolumesOf(shown).dug, VolumesOf(expected).dug);
}

TEST(GpuSoil, VolumeIsConservedOnceEveryParticleIsDeposited) {
  PrescribedWheels rig = Digging(kOnGpu, 30);
  rig.wheels[0].position.z() = 5;
  rig.Step();
  rig.Step();
  const Deformation left = Must(rig.soil->ReadDeformation(0));
  EXPECT_TRUE(left.particles.empty());
  const Volumes volumes = VolumesOf(left);
  EXPECT_GT(volumes.dug, 1e-3);
  EXPECT_NEAR(volumes.heaped / volumes.dug, 1, 0.01);
}

// Its 400 substeps take two submissions.
TEST(GpuSoil, ALongQueryGivesTheCpusAnswer) {
  const auto force = [](const std::string& device) {
    PrescribedWheels rig("stiffness: 3.5e5, device: " + device);
    WheelState& wheel = rig.wheels[0];
    wheel.linear_velocity.z() = -0.03;
    rig.Step();
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    std::vector<ContactResult> contacts;
    Must(rig.soil->QueryWheelContact({{.step = 1}, 0.75, rig.wheels}, contacts));
    return contacts[0].force.z();
  };
  EXPECT_NEAR(force("gpu") / force("cpu"), 1, 0.01);
}

TEST(GpuSolver, AParticleThatIsNotANumberIsAnError) {
  sph::ParticleBlock column = sph::SmallColumn();
  const int top = column.particles.size() / 2;
  column.particles[sph::kFree][top] = 1;
  column.particles[sph::kVx][top] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT([&] { column.Run(sph::TestedBackend(), 1.0 / 60); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("diverged")));
}

}  // namespace
}  // namespace test
}  // namespace rodasolo
