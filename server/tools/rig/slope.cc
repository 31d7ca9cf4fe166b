#include "tools/rig/slope.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"
#include "sim/simulation.h"
#include "tools/rig/steady_detector.h"

namespace rodasolo {
namespace {

constexpr int kMaxLengths = 40;  // Rover lengths of rim travel before it counts as unsteady.
constexpr double kSlopeTolerance = 2e-4;
constexpr double kStuckSpeed = 0.05;  // Fraction of the commanded speed.
// Radians of correction per rover length, for each radian of heading error.
constexpr double kSteeringGain = 5;
constexpr double kHeadingDeadband = 1e-4;  // rad.

// Steers back toward straight uphill. A rover with an off-centre mass would otherwise veer across
// the slope, and slip less.
absl::Status HoldHeading(const v1::RoverState& rover, double speed, double length,
                         Simulation& run) {
  const double heading_error = (FromProto(rover.chassis().orientation()) * Vec3::UnitX()).y();
  if (std::abs(heading_error) < kHeadingDeadband) return absl::OkStatus();
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  v1::Command& command = *commands.Add()->mutable_command();
  command.set_speed(speed);
  command.set_yaw_rate(-kSteeringGain * std::clamp(heading_error, -0.1, 0.1) * speed / length);
  return run.SetCommands(commands);
}

void PutOnSlope(const SlopeTest& test, v1::Scenario& scenario) {
  scenario.clear_terrain();
  scenario.mutable_terrain()->mutable_plane()->set_slope_deg(test.slope_deg);
  scenario.mutable_rovers()->DeleteSubrange(1, scenario.rovers_size() - 1);
  v1::Rover& rover = *scenario.mutable_rovers(0);
  rover.mutable_start()->Clear();
  rover.clear_commands();
  rover.add_commands()->set_speed(test.speed);
  FillDefaults(scenario);
}

// The wheelbase plus one wheel diameter, in metres.
double LengthOf(const v1::RoverState& rover, const v1::Rover& model) {
  const auto [rear, front] = std::ranges::minmax_element(
      rover.wheels(), {}, [](const v1::WheelReport& wheel) { return wheel.hub().position().x(); });
  return front->hub().position().x() - rear->hub().position().x() + 2 * model.wheels(0).radius();
}

}  // namespace

absl::Status CheckSlopeSpeed(double speed) {
  if (speed >= 0.001 && speed <= 100) return absl::OkStatus();
  return Invalid("is ", speed, "; it must be from 0.001 to 100 (m/s)");
}

absl::StatusOr<SlopeReading> RunSlope(LoadedScenario scenario, const SlopeTest& test,
                                      const SoilFactory& soils, const std::string& simulation,
                                      const std::stop_token& stop) {
  PutOnSlope(test, scenario.scenario);
  RODASOLO_ASSIGN_OR_RETURN(
      const std::unique_ptr<Simulation> run,
      Simulation::Create(std::move(scenario), soils, simulation, ResourceLimits::Unlimited()));
  v1::SimulationState state;
  run->ReadState(&state);
  const double length = LengthOf(state.rovers(0), run->scenario().rovers(0));
  const double steps = std::clamp(length / test.speed * run->scenario().rate(), 60.0, 1e8);
  SteadyDetector detector(static_cast<int64_t>(steps), kMaxLengths, kSlopeTolerance);

  const Vec3 uphill(std::cos(Radians(test.slope_deg)), 0, std::sin(Radians(test.slope_deg)));
  const double start = FromProto(state.rovers(0).chassis().position()).dot(uphill);
  double weight = 0;  // N; the scale of the forces, from the first step that has any.
  std::optional<SlopeOutcome> ended;
  RunSample sample;
  bool in_ruts = false;
  do {
    if (stop.stop_requested()) return absl::CancelledError("interrupted");
    RODASOLO_RETURN_IF_ERROR(run->Step());
    run->ReadState(&state);
    const v1::RoverState& rover = state.rovers(0);
    RODASOLO_RETURN_IF_ERROR(HoldHeading(rover, test.speed, length, *run));
    sample.setZero();
    for (const v1::WheelReport& wheel : rover.wheels()) {
      sample += RunSample(wheel.slip(), wheel.sinkage() / length,
                          FromProto(wheel.applied().force()).dot(uphill), wheel.load(),
                          wheel.torque() / length, 0) /
                rover.wheels_size();
    }
    if (run->step() < 30) weight = std::max({weight, sample[3], 1e-9});
    sample.segment<3>(2) /= weight;
    sample[5] = FromProto(rover.chassis().linear_velocity()).dot(uphill) / test.speed;

    const double distance = FromProto(rover.chassis().position()).dot(uphill) - start;
    if (distance < -length) ended = SlopeOutcome::kStuck;
    // Nothing is steady until the last wheels run in the first ones' tracks.
    in_ruts = distance > length || static_cast<double>(run->step()) > steps / kStuckSpeed;
    for (const v1::Event& event : state.events()) {
      if (event.kind() == v1::EVENT_KIND_ROLLOVER) ended = SlopeOutcome::kRolledOver;
    }
  } while (!ended && !(in_ruts && detector.Add(sample)));

  const RunSample& mean = ended ? sample : detector.value();
  const SlopeOutcome outcome = mean[5] < kStuckSpeed ? SlopeOutcome::kStuck
                               : detector.steady()   ? SlopeOutcome::kSteady
                                                     : SlopeOutcome::kUnsteady;
  return SlopeReading{.slip = mean[0],
                      .sinkage = mean[1] * length,
                      .drawbar = mean[2] * weight,
                      .load = mean[3] * weight,
                      .torque = mean[4] * weight * length,
                      .speed = mean[5] * test.speed,
                      .outcome = ended.value_or(outcome)};
}

}  // namespace rodasolo
