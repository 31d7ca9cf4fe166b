// A running scenario, as a test drives it.
#pragma once

#include <functional>
#include <memory>
#include <random>
#include <string>

#include "absl/strings/substitute.h"
#include "boundary/soil.h"
#include "io/wire/geometry.h"
#include "sim/simulation.h"
#include "support/status.h"

namespace rodasolo::test {

// The `cart` preset is a test fixture, whose motion has closed-form answers.
inline constexpr double kCartMass = 12;
inline constexpr double kCartRadius = 0.1;
inline constexpr double kMu = 0.6;
inline constexpr double kG = 9.81;

// A soil that is a function of the query.
using QueryLaw = std::function<absl::Status(const ContactQuery&, std::vector<ContactResult>&)>;
SoilFactory SoilOf(QueryLaw law, SoilTraits traits = {});

// A force-only soil. The law is called for each wheel whose rim is under the surface.
SoilFactory ForceSoil(const std::function<Vec3(const WheelState&, double dt)>& law);

SoilFactory BuiltinSoils();

// A log-uniform sample that is the same with any standard library.
double LogUniform(std::mt19937& random, double low, double high);

MATCHER_P(HasCode, code, "") {
  *result_listener << "which is " << StatusOf(arg);
  return StatusOf(arg).code() == code;
}

// kg; of a rover in a loaded scenario.
double TotalMass(const v1::Rover& rover);

// Errors name the file test.yaml.
absl::StatusOr<LoadedScenario> LoadYaml(const std::string& yaml);
absl::StatusOr<std::unique_ptr<Simulation>> Create(const std::string& yaml,
                                                   SoilFactory soils = BuiltinSoils());

class TestRun {
 public:
  explicit TestRun(const std::string& yaml, SoilFactory soils = BuiltinSoils());

  // `each` is called after every step.
  TestRun& Run(double seconds, const std::function<void()>& each = nullptr);
  TestRun& Step();
  // Each takes a message in protobuf's text format.
  TestRun& Command(const std::string& command, const std::string& rover = "");
  TestRun& Change(const std::string& change);

  Simulation& simulation() { return *simulation_; }
  const v1::SimulationState& state();
  const v1::RoverState& rover(int index = 0) { return state().rovers(index); }
  const v1::WheelReport& wheel(int index) { return rover().wheels(index); }
  Vec3 Position(int index = 0) { return FromProto(rover(index).chassis().position()); }
  Vec3 Velocity(int index = 0) { return FromProto(rover(index).chassis().linear_velocity()); }
  Vec3 Spin() { return FromProto(rover().chassis().angular_velocity()); }
  Quat Orientation() { return FromProto(rover().chassis().orientation()); }
  double TotalLoad(int index = 0);
  // Over the first rover's wheels.
  double Mean(double (v1::WheelReport::*field)() const);
  // Of the first rover, since the start.
  double QueriesPerStep();
  int Count(v1::EventKind kind);

 private:
  std::unique_ptr<Simulation> simulation_;
  v1::SimulationState state_;
  bool state_is_current_ = false;
};

// The cart on rigid ground of friction 0.6. `world` and `rover` are more keys, in flow style.
std::string Cart(const std::string& world = "", const std::string& rover = "");

}  // namespace rodasolo::test
