// Checks that the shaders agree with the CPU's kernels.
#include <cstdio>

#include "absl/strings/str_format.h"
#include "soil/saved/archive.h"
#include "soil/sph/scenes.h"
#include "soil/sph/state.h"
#include "soil/sph/tool_rig.h"
#include "soil/sph/vulkan/backend.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

using sph::Particles;

sph::State PendingStateOf(Soil& soil) {
  return Must(LoadSoilState<sph::Memory>("hybrid", Must(soil.Save()), 0)).pending;
}

// Over all fields, the greatest of the summed differences over the summed magnitudes. The backends
// order their particles differently, so each is compared with the nearest.
double ParticleError(const Particles& actual, const Particles& expected, double spacing) {
  std::array<double, sph::kFields> differences = {};
  std::array<double, sph::kFields> magnitudes = {};
  const int count = expected.size();
  for (int i = 0; i < count; ++i) {
    int nearest = 0;
    float nearest_square = kInfinity;
    for (int j = 0; j < count; ++j) {
      float square = 0;
      for (int axis = 0; axis < 3; ++axis) {
        square += Square(actual.fields[axis][j] - expected.fields[axis][i]);
      }
      if (square >= nearest_square) continue;
      nearest_square = square;
      nearest = j;
    }
    for (int f = 0; f < sph::kFields; ++f) {
      differences[f] += std::abs(actual[f][nearest] - expected[f][i]);
      // A position's scale is the spacing, wherever the origin is.
      magnitudes[f] += f <= sph::kRefZ ? spacing : std::abs(expected[f][i]);
    }
  }
  double error = 0;
  for (int f = 0; f < sph::kFields; ++f) {
    // Soil at rest has only rounding errors for its speed and its shear stress.
    const double negligible = f >= sph::kSxx && f <= sph::kSyz ? 1 : 1e-4;
    error = std::max(error, differences[f] / (magnitudes[f] + negligible * count));
  }
  return error;
}

struct Manoeuvre {
  const char* name;
  const char* soil;
  Grousers grousers;
  Vec3 velocity;      // m/s, once it has sunk in.
  double spin;        // rad/s.
  int wheels = 1;     // A second comes the other way, so that their windows join and part.
  double camber = 0;  // rad at the start. The wheel turns about the world's y, so it wobbles.
};

void PrintTo(const Manoeuvre& manoeuvre, std::ostream* out) { *out << manoeuvre.name; }

class GpuLaw : public testing::TestWithParam<Manoeuvre> {};

// Granular flow is chaotic, so the GPU starts each step from the CPU's state.
TEST_P(GpuLaw, EachStepEndsWithTheCpusWrenchParticlesAndRuts) {
  const Manoeuvre& manoeuvre = GetParam();
  PrescribedWheels cpu(manoeuvre.soil, manoeuvre.wheels);
  PrescribedWheels gpu(absl::StrCat("device: gpu, ", manoeuvre.soil), manoeuvre.wheels);
  if (manoeuvre.wheels == 2) cpu.wheels[1].position.head<2>() << 0.9, 0.3;
  cpu.wheels[0].orientation = Eigen::AngleAxisd(manoeuvre.camber, Vec3::UnitX());
  double wrench_error = 0;
  double particle_error = 0;
  double peak_load = 0;
  for (int step = 0; step < 50; ++step) {
    for (WheelState& wheel : cpu.wheels) {
      const double sign = wheel.id == 0 ? 1 : -1;
      wheel.grousers = manoeuvre.grousers;
      wheel.linear_velocity = sign * manoeuvre.velocity - Vec3(0, 0, step < 10 ? 0.25 : 0);
      wheel.angular_velocity.y() = sign * manoeuvre.spin;
    }
    Must(gpu.soil->Restore(Must(cpu.soil->Save()), 0));
    gpu.wheels = cpu.wheels;
    const std::vector<ContactResult> expected = cpu.Step();
    const std::vector<ContactResult> actual = gpu.Step();

    for (size_t w = 0; w < expected.size(); ++w) {
      peak_load = std::max(peak_load, expected[w].force.norm());
      const double scale = expected[w].force.norm() + 1;
      const double damping = expected[w].response.side.damping.value_or(0);
      wrench_error = std::max(
          {wrench_error, (actual[w].force - expected[w].force).norm() / scale,
           (*actual[w].torque - *expected[w].torque).norm() / (0.25 * scale),
           std::abs(actual[w].response.side.damping.value_or(0) - damping) / (damping + 1)});
    }
    const sph::State on_cpu = PendingStateOf(*cpu.soil);
    const sph::State on_gpu = PendingStateOf(*gpu.soil);
    ASSERT_EQ(on_gpu.domains.size(), on_cpu.domains.size()) << step;
    for (size_t p = 0; p < on_cpu.domains.size(); ++p) {
      const Particles& particles = on_cpu.domains[p].particles;
      ASSERT_EQ(on_gpu.domains[p].particles.size(), particles.size()) << step;
      if (step % 4 != 0) continue;
      particle_error =
          std::max(particle_error, ParticleError(on_gpu.domains[p].particles, particles, 0.04));
    }
    ASSERT_EQ(on_gpu.deposits.size(), on_cpu.deposits.size()) << step;
    for (const auto& [cell, height] : on_cpu.deposits)
      ASSERT_NEAR(on_gpu.deposits.at(cell), height, 1e-6);
  }
  std::printf("errors: %.2g in a wrench, %.2g in the particles\n", wrench_error, particle_error);
  EXPECT_GT(peak_load, 100);
  EXPECT_LT(wrench_error, 1e-3);
  EXPECT_LT(particle_error, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(
    Wheels, GpuLaw,
    testing::Values(
        Manoeuvre{"SmoothInDenseSand", "cohesion: 500, friction_angle_deg: 40", {}, {0.5, 0, 0}, 3},
        Manoeuvre{"SkiddingSidewaysInClay", "cohesion: 4000", {}, {0.4, 0.3, 0}, 1},
        Manoeuvre{
            "CamberedWithGivenFriction", "wheel_friction: 0.2", {}, {0.5, -0.1, 0}, 3, 1, 0.2},
        Manoeuvre{"DiggingWithSmallGrousers", kLoose, {24, 0.025}, {0.1, 0, 0}, 10},
        Manoeuvre{"DiggingWithPlates", kLoose, {10, 0.08}, {0.2, 0, 0}, 5},
        Manoeuvre{"PassingFromBekkerToParticles", "adaptive: {}", {}, {0.3, 0, 0}, 6},
        Manoeuvre{"TwoThatPass", kLoose, {}, {1.2, 0, 0}, 6, 2}),
    testing::PrintToStringParamName());

// Every kind of shape, as one tool that ploughs, turns and runs a belt, and then lifts soil in its
// tray. A tyre with a mesh runs beside it.
TEST(GpuBodies, EachStepEndsWithTheCpusContactsAndParticles) {
  const std::vector<sph::ToolPart> parts = {{BoxGeometry{{0.1, 0.1, 0.001}}},
                                            {BoxGeometry{{0.001, 0.1, 0.06}}, {-0.1, 0, 0.06}},
                                            {SphereGeometry{0.06}, {0, 0.17, 0.05}},
                                            {CylinderGeometry{0.05, 0.06}, {0, -0.16, 0.05}},
                                            {sph::Octahedron({0.1, 0.07, 0.07}), {-0.2, 0, 0.04}}};
  const sph::Settings sand = sph::DrySand(36, 0.04);
  sph::ToolRig cpu(sand, parts, 0.4);
  sph::ToolRig gpu(sand, parts, 0.4, Must(sph::MakeVulkanBackend()));
  for (sph::ToolRig* rig : {&cpu, &gpu}) {
    rig->setup.wheels = {{.radius = 0.15, .width = 0.12, .mesh = sph::DrumMesh(0.15, 0.12)}};
    rig->SetUp();
  }
  cpu.tool.position = {0.003, 0.007, 0.01};
  WheelState& wheel = cpu.wheels.emplace_back();
  wheel.radius = 0.15;
  wheel.width = 0.12;
  wheel.radial_stiffness = 1e4;
  wheel.position = {0.005, 0.37, 0.15};
  wheel.linear_velocity = {0.5, 0, -0.03};
  wheel.angular_velocity.y() = 4;

  double wrench_error = 0;
  double particle_error = 0;
  std::array<double, 6> peak_forces = {};
  for (int step = 0; step < 60; ++step) {
    cpu.tool.linear_velocity = {0.6, 0, step < 15 ? -0.3 : step < 35 ? 0 : 0.5};
    cpu.tool.angular_velocity = {0, step < 35 ? 0 : -0.8, 0.1};
    gpu.belt_speed = cpu.belt_speed = step < 15 ? 0.3 : 0;
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    const bool compares = step % 3 == 2;
    if (compares) Must(gpu.soil->Restore(Must(cpu.soil->Save()), 0));
    cpu.Query();
    if (compares) {
      gpu.tool = cpu.tool;
      gpu.wheels = cpu.wheels;
      gpu.step = cpu.step;
      gpu.Query();
      ASSERT_EQ(gpu.contacts.size(), cpu.contacts.size()) << step;
      for (size_t c = 0; c < cpu.contacts.size(); ++c) {
        const ContactResult& expected = cpu.contacts[c];
        const ContactResult& actual = gpu.contacts[c];
        double& peak = peak_forces.at(expected.body_id.value_or(5));
        peak = std::max(peak, expected.force.norm());
        const double scale = expected.force.norm() + 1;
        wrench_error = std::max(
            {wrench_error, (actual.force - expected.force).norm() / scale,
             (*actual.torque - *expected.torque).norm() / (0.1 * scale),
             (*actual.normal - *expected.normal).norm(),
             (actual.point.value_or(Vec3::Zero()) - expected.point.value_or(Vec3::Zero())).norm()});
      }
    }
    if (compares && step % 4 == 3) {
      particle_error = std::max(
          particle_error, ParticleError(PendingStateOf(*gpu.soil).domains.at(0).particles,
                                        PendingStateOf(*cpu.soil).domains.at(0).particles, 0.04));
    }
    cpu.Move();
  }
  std::printf("errors: %.2g in a contact, %.2g in the particles\n", wrench_error, particle_error);
  EXPECT_GT(std::ranges::min(peak_forces), 5);
  EXPECT_EQ(
      std::ranges::min(PendingStateOf(*gpu.soil).domains.at(0).particles.fields[sph::kDamage]),
      sph::kPoured);
  EXPECT_LT(wrench_error, 1e-3);
  EXPECT_LT(particle_error, 1e-3);
}

// A wheel of the benchmark's rover, with grousers, travels 20 radii at `speed` (m/s). The runs
// differ by a millionth of the load, which is enough to send the particles different ways.
void ExpectThePullAndSinkageOfTheCpu(double spacing, double speed, int runs) {
  for (const double slip : {0.1, 0.3, 0.5}) {
    const auto mean = [&](const char* device) {
      RigReading sum;
      for (int run = 0; run < runs; ++run) {
        const RigReading reading =
            RunInBin(absl::StrFormat(
                         "{soil: {hybrid: {device: %s, spacing: %g, %s}}, wheel: {radius: "
                         "0.25, width: 0.2, grousers: {count: 24, height: 0.025}}, load: "
                         "%.9g, speed: %g, max_distance: %g}",
                         device, spacing, kLoose, 245 * (1 + 1e-6 * run), speed, 20 / (1 - slip)),
                     slip);
        sum.drawbar += reading.drawbar / runs;
        sum.sinkage += reading.sinkage / runs;
      }
      return sum;
    };
    const RigReading cpu = mean("cpu");
    const RigReading gpu = mean("gpu");
    std::printf("%g m, %g m/s, slip %g: pull %.2f N against %.2f, sinkage %.2f mm against %.2f\n",
                spacing, speed, slip, gpu.drawbar, cpu.drawbar, 1e3 * gpu.sinkage,
                1e3 * cpu.sinkage);
    EXPECT_NEAR(gpu.drawbar / cpu.drawbar, 1, 0.03);
    EXPECT_NEAR(gpu.sinkage / cpu.sinkage, 1, 0.03);
  }
}

TEST(GpuRig, PullAndSinkageAreWithinThreePercentOfTheCpus) {
  ExpectThePullAndSinkageOfTheCpu(0.04, 1, 1);
}

// These two are too slow for lavapipe. At a low speed, the CPU's own runs are up to 6% apart,
// so only means can be compared.
TEST(GpuRig, DISABLED_PullAndSinkageAgreeAtALowSpeed) {
  ExpectThePullAndSinkageOfTheCpu(0.04, 0.3, 8);
}

TEST(GpuRig, DISABLED_PullAndSinkageAgreeAtAFineSpacing) {
  ExpectThePullAndSinkageOfTheCpu(0.02, 1, 1);
}

}  // namespace
}  // namespace rodasolo::test
