// Wheels and rovers on the hybrid soil, for the tests of both its backends.
#pragma once

#include "boundary/wheel_geometry.h"
#include "io/builtin_soils/soils.h"
#include "sim/simulation.h"
#include "support/status.h"
#include "tools/rig/rig.h"

namespace rodasolo::test {

inline std::unique_ptr<Soil> Hybrid(const std::string& keys = "") {
  return Must(
      MakeBuiltinSoil(Must(LoadRig("soil: {hybrid: {" + keys + "}}")).rig.soil(), kNoLimits));
}

inline constexpr const char* kLoose = "cohesion: 0, friction_angle_deg: 32";

// m³ of soil that stand above the undisturbed surface, and that are missing below it.
struct Volumes {
  double heaped = 0;
  double dug = 0;
  double heaped_behind = 0;  // At negative x.
};

inline Volumes VolumesOf(const Deformation& deformation) {
  Volumes volumes;
  for (const SurfacePatch& patch : deformation.patches) {
    for (int i = 0; i < std::ssize(patch.offsets); ++i) {
      const double volume = patch.offsets[i] * patch.cell.prod();
      (volume > 0 ? volumes.heaped : volumes.dug) += std::abs(volume);
      const double x = patch.corner.x() + patch.cell.x() * (i % patch.columns);
      if (volume > 0 && x < 0) volumes.heaped_behind += volume;
    }
  }
  return volumes;
}

// Wheels whose motion over level ground is prescribed.
struct PrescribedWheels {
  explicit PrescribedWheels(const std::string& keys, int count = 1)
      : soil(Hybrid(keys)), wheels(count) {
    Must(soil->SetUp({.dt = kDt, .surface = GroundPlane{}}));
    for (int i = 0; i < count; ++i) {
      wheels[i].id = i;
      wheels[i].radius = wheels[i].position.z() = 0.25;
      wheels[i].width = 0.2;
    }
  }

  std::vector<ContactResult> Step() {
    for (WheelState& wheel : wheels) {
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    }
    std::vector<ContactResult> contacts;
    Must(soil->QueryWheelContact({{.step = step++}, kDt, wheels}, contacts));
    for (WheelState& wheel : wheels) {
      wheel.position += wheel.linear_velocity * kDt;
      wheel.orientation =
          Eigen::AngleAxisd(wheel.angular_velocity.y() * kDt, Vec3::UnitY()) * wheel.orientation;
    }
    return contacts;
  }

  static constexpr double kDt = 1.0 / 60;
  std::unique_ptr<Soil> soil;
  std::vector<WheelState> wheels;
  uint64_t step = 0;
};

// A rover of 100 kg.
class TestRover {
 public:
  TestRover(const std::string& soil, const std::string& commands, const std::string& world = "") {
    v1::ScenarioSource source;
    source.set_text("{" + world + " soil: " + soil + R"(, rovers: [{
      chassis: {mass: 100, size: [1.2, 0.8, 0.3]},
      every_wheel: {radius: 0.25, width: 0.2, spin_inertia: 0.6, max_torque: 150,
                    suspension: {frequency: 1.5, damping_ratio: 0.7}},
      wheels: [{position: [0.6, 0.6, -0.2]}, {position: [0.6, -0.6, -0.2]},
               {position: [-0.6, 0.6, -0.2]}, {position: [-0.6, -0.6, -0.2]}],
      commands: )" + commands +
                    "}]}");
    simulation = Must(Simulation::Create(Must(LoadScenario(source, kNoLimits)), MakeBuiltinSoil,
                                         "test", kNoLimits));
  }

  v1::RoverState Run(double seconds) {
    for (int i = 0; i < std::lround(60 * seconds); ++i) Must(simulation->Step());
    v1::SimulationState state;
    simulation->ReadState(&state);
    return state.rovers(0);
  }

  Deformation Surface() const { return Must(simulation->ReadDeformation(0)); }

  std::unique_ptr<Simulation> simulation;
};

}  // namespace rodasolo::test
