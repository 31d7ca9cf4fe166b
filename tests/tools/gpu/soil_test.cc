// The GPU soil behind the boundary: repeatability, rollback, snapshots, and what it shows.
#include <future>

#include "base/resource_limits.h"
#include "io/snapshot/snapshot.h"
#include "soil/sph/heap.h"
#include "soil/sph/scenes.h"
#include "soil/sph/state.h"
#include "soil/sph/vulkan/backend.h"
#include "support/status.h"
#include "tools/check/check.h"

namespace rodasolo {

hybrid::Backend& hybrid::TestedBackend() {
  static const std::unique_ptr<Backend> backend = test::Must(MakeVulkanBackend());
  return *backend;
}

namespace test {
namespace {

constexpr const char* kOnGpu = "device: gpu, cohesion: 0";

// A wheel that has sunk in, and throws soil as it goes.
ByHand Digging(const std::string& keys, int steps) {
  ByHand hand(keys);
  WheelState& wheel = hand.wheels[0];
  wheel.grousers = {24, 0.025};
  wheel.linear_velocity = {0.6, 0, -0.15};
  wheel.angular_velocity.y() = 10;
  for (int step = 0; step < steps; ++step) hand.Step();
  return hand;
}

TEST(GpuSoil, PassesTheConformanceCheck) {
  const check::Report report = Must(check::CheckSoil(*Hybrid("device: gpu"), {}));
  EXPECT_EQ(report.Count(check::Verdict::kFault), 0) << report.ToText();
}

TEST(GpuSoil, ARoverHasTheSameBitsOnEveryRunAndAfterARestore) {
  const auto start = [] { return Traveller("{hybrid: {device: gpu}}", "[{wheel_speed: 8}]"); };
  // The second shares the device from another thread.
  auto other = std::async(std::launch::async, [&] {
    Traveller second = start();
    second.Run(0.6);
    return Must(second.simulation->TakeSnapshot()).soil_state;
  });
  Traveller first = start();
  first.Run(0.4);
  const auto resumed = Must(Simulation::Resume(Must(first.simulation->TakeSnapshot()),
                                               MakeBuiltinSoil, "resumed", kNoLimits));
  for (int step = 0; step < 12; ++step) {
    Must(resumed->Step());
    Must(first.simulation->Step());
    EXPECT_FALSE(first.Surface().particles.empty());  // Looking changes nothing.
  }
  EXPECT_EQ(resumed->StateHash(), first.simulation->StateHash());
  EXPECT_TRUE(other.get() == Must(first.simulation->TakeSnapshot()).soil_state);
}

TEST(GpuSoil, ANewAttemptLeavesNoTraceOfTheLast) {
  ByHand clean = Digging(kOnGpu, 10);
  ByHand retried = Digging(kOnGpu, 10);
  for (uint64_t step = 10; step < 15; ++step) {
    const auto ask = [&](Soil& soil, uint32_t attempt, const Vec3& shift) {
      WheelState wheel = clean.wheels[0];
      wheel.position +=
          shift + wheel.linear_velocity * ByHand::kDt * static_cast<double>(step - 10);
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      std::vector<ContactResult> contacts;
      Must(soil.QueryWheelContact({{.step = step, .attempt = attempt}, ByHand::kDt, {&wheel, 1}},
                                  contacts));
      return contacts[0].force;
    };
    const Vec3 wrong = ask(*retried.soil, 0, {0.1, 0, -0.03});
    const Vec3 right = ask(*retried.soil, 1, Vec3::Zero());
    EXPECT_NE(wrong, right);
    EXPECT_EQ(right, ask(*clean.soil, 1, Vec3::Zero()));
  }
  EXPECT_TRUE(Must(retried.soil->Save()) == Must(clean.soil->Save()));
}

TEST(GpuSoil, AQueryThatIsGivenUpLeavesNoTraceOnceItIsAskedAgain) {
  ByHand clean = Digging(kOnGpu, 6);
  ByHand broken = Digging(kOnGpu, 5);
  {
    const std::stop_source unwanted;
    unwanted.request_stop();
    std::vector<ContactResult> contacts;
    EXPECT_TRUE(absl::IsCancelled(broken.soil->QueryWheelContact(
        {{.step = 5}, ByHand::kDt, broken.wheels, unwanted.get_token()}, contacts)));
  }
  broken.Step();
  EXPECT_TRUE(Must(broken.soil->Save()) == Must(clean.soil->Save()));
}

TEST(GpuSoil, ASavedStatePassesBetweenTheBackEndsUnchangedAndLooksTheSame) {
  const ByHand gpu = Digging(kOnGpu, 20);
  const std::string saved = Must(gpu.soil->Save());
  const ByHand cpu("cohesion: 0");
  Must(cpu.soil->Restore(saved, 0));
  const ByHand back(kOnGpu);
  Must(back.soil->Restore(Must(cpu.soil->Save()), 0));
  EXPECT_TRUE(Must(back.soil->Save()) == saved);

  const Deformation shown = Must(gpu.soil->ReadDeformation(0));
  const Deformation expected = Must(cpu.soil->ReadDeformation(0));
  ASSERT_EQ(shown.particles.size(), 1);
  EXPECT_GT(std::ranges::max(shown.particles[0].speeds), 0.5);
  EXPECT_EQ(shown.particles[0].positions, expected.particles[0].positions);
  EXPECT_EQ(VolumesOf(shown).dug, VolumesOf(expected).dug);
}

TEST(GpuSoil, VolumeIsKeptOnceEveryParticleIsFoldedBack) {
  ByHand hand = Digging(kOnGpu, 30);
  hand.wheels[0].position.z() = 5;
  hand.Step();
  hand.Step();
  const Deformation left = Must(hand.soil->ReadDeformation(0));
  EXPECT_TRUE(left.particles.empty());
  const Volumes volumes = VolumesOf(left);
  EXPECT_GT(volumes.dug, 1e-3);
  EXPECT_NEAR(volumes.heaped / volumes.dug, 1, 0.01);
}

// Its 400 substeps take two submissions.
TEST(GpuSoil, ALongQueryGivesTheProcessorsAnswer) {
  const auto force = [](const std::string& device) {
    ByHand hand("stiffness: 3.5e5, device: " + device);
    WheelState& wheel = hand.wheels[0];
    wheel.linear_velocity.z() = -0.03;
    hand.Step();
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    std::vector<ContactResult> contacts;
    Must(hand.soil->QueryWheelContact({{.step = 1}, 0.75, hand.wheels}, contacts));
    return contacts[0].force.z();
  };
  EXPECT_NEAR(force("gpu") / force("cpu"), 1, 0.01);
}

TEST(GpuFlow, AParticleThatIsNotANumberIsAnError) {
  hybrid::Heap column = hybrid::SmallColumn();
  const int top = column.particles.size() / 2;
  column.particles[hybrid::kFree][top] = 1;
  column.particles[hybrid::kVx][top] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT([&] { column.Run(hybrid::TestedBackend(), 1.0 / 60); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("diverged")));
}

}  // namespace
}  // namespace test
}  // namespace rodasolo
