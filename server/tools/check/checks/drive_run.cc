#include "tools/check/checks/drive_run.h"

#include <memory>
#include <utility>
#include <vector>

#include "boundary/answer.h"
#include "boundary/soil.h"
#include "io/scenario/scenario.h"
#include "sim/simulation.h"

namespace rodasolo::check {
namespace {

// The rover is lowered, stands, speeds up, and cruises until its rear wheels have passed the pits
// that the front ones made at the start. The rest is measured. Times are in seconds, before
// TimeScale, and are multiples of 0.05 s, which is a whole number of steps at every rate.
constexpr double kLoweringTime = 0.2;  // It comes before the simulation's time starts.
constexpr double kRampStart = 0.2;
constexpr double kRampStepTime = 0.05;
constexpr int kRampSteps = 8;
constexpr double kMeasureStart = 2.1;
constexpr double kDriveEnd = 3.1;
constexpr double kWheelSpeed = 1.97;  // rad/s; not a round number, which could alias with a grid.

// In wheel radii. The drive covers 5.4, so every contact stays within 4.7 of the centre.
constexpr double kWheelbase = 2.5;
constexpr double kStartBehind = 2.7;
constexpr double kMaxDepth = 0.8;  // Of sinkage, or of a hop. The coupling's floor lies at 1.

void MoveGround(const Eigen::Isometry3d& by, Ground& ground) {
  ground.point = by * ground.point;
  ground.normal = by.linear() * ground.normal;
  ground.velocity = by.linear() * ground.velocity;
}

void MoveWheel(const Eigen::Isometry3d& by, WheelState& wheel) {
  wheel.position = by * wheel.position;
  wheel.orientation = Quat(by.linear()) * wheel.orientation;
  for (Vec3* vector : {&wheel.linear_velocity, &wheel.angular_velocity, &wheel.applied.force,
                       &wheel.applied.torque}) {
    *vector = by.linear() * *vector;
  }
  if (wheel.ground) MoveGround(by, *wheel.ground);
  for (Ground& ground : wheel.more_ground) MoveGround(by, ground);
}

void MoveContact(const Eigen::Isometry3d& by, ContactResult& contact) {
  contact.force = by.linear() * contact.force;
  contact.ground_velocity = by.linear() * contact.ground_velocity;
  if (contact.torque) contact.torque = Vec3(by.linear() * *contact.torque);
  if (contact.normal) contact.normal = Vec3(by.linear() * *contact.normal);
  if (contact.point) contact.point = by * *contact.point;
  if (contact.rigid) MoveGround(by, *contact.rigid);
}

// Adapts the soil under test to a simulation that starts at step 0, on a level plane through the
// origin. The soil's own error, without the simulation's prefix, goes to `failure`.
class PlacedSoil final : public Soil {
 public:
  PlacedSoil(Prober& prober, bool same_ground, absl::Status& failure)
      : prober_(prober), placement_(prober.BeginDrive(same_ground)), failure_(failure) {}

  std::string Name() const override { return prober_.soil().Name(); }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    if (!prober_.resets()) return prober_.traits();
    absl::StatusOr<SoilTraits> traits = prober_.SetUpDrive(setup);
    failure_ = traits.status();
    if (traits.ok()) traits->takes_bodies = false;  // The drive compares only the wheels.
    return traits;
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    wheels_.assign(query.wheels.begin(), query.wheels.end());
    for (WheelState& wheel : wheels_) {
      wheel.id += placement_.first_wheel_id;
      MoveWheel(placement_.pose, wheel);
    }
    const size_t first = contacts.size();
    failure_ = prober_.QueryDrive({query.id, query.dt, wheels_}, contacts);
    const std::span<ContactResult> answer = std::span(contacts).subspan(first);
    if (failure_.ok()) failure_ = CheckAnswer({.wheels = wheels_}, answer);
    if (!failure_.ok()) return failure_;

    const Eigen::Isometry3d back = placement_.pose.inverse();
    for (ContactResult& contact : answer) {
      contact.wheel_id -= placement_.first_wheel_id;
      MoveContact(back, contact);
    }
    return absl::OkStatus();
  }

 private:
  Prober& prober_;
  DriveFrame placement_;
  std::vector<WheelState> wheels_;  // The last query's, in the soil's world.
  absl::Status& failure_;
};

// A large wheel, or low gravity, needs a slower drive to settle in.
double TimeScale(const Options& options) {
  return std::clamp(std::ceil(3 * std::sqrt(options.radius / options.gravity)), 1.0, 4.0);
}

// m from the chassis's centre. The front wheels come first.
Vec3 HubOffset(const Options& options, int wheel) {
  return {(wheel < 2 ? 0.5 : -0.5) * kWheelbase * options.radius,
          (wheel % 2 == 0 ? 1 : -1) * (options.radius + options.width), 0};
}

// Four driven wheels with no suspension, each of which carries `load` (N).
void DescribeRover(const Options& options, double load, v1::Rover& rover) {
  const double r = options.radius;
  const double mass = kWheels * load / options.gravity;
  const double x = HubOffset(options, 0).x();
  const double y = HubOffset(options, 0).y();
  rover.set_name("check");
  // With this inertia it pitches and rolls at the frequency at which it bounces, and no faster.
  v1::Chassis& chassis = *rover.mutable_chassis();
  chassis.set_mass(0.8 * mass);
  chassis.mutable_inertia()->set_xx(chassis.mass() * y * y);
  chassis.mutable_inertia()->set_yy(chassis.mass() * x * x);
  chassis.mutable_inertia()->set_zz(0.99 * chassis.mass() * (x * x + y * y));
  chassis.set_collides(false);
  for (int i = 0; i < kWheels; ++i) {
    v1::Wheel& wheel = *rover.add_wheels();
    wheel.mutable_position()->set_x(HubOffset(options, i).x());
    wheel.mutable_position()->set_y(HubOffset(options, i).y());
    wheel.set_radius(r);
    wheel.set_width(options.width);
    wheel.set_mass(0.05 * mass);
    wheel.set_max_torque(10 * load * r);
    wheel.set_max_speed(2 * kWheelSpeed);
  }
  rover.mutable_start()->set_x(-kStartBehind * r);

  const double scale = TimeScale(options);
  rover.add_commands()->set_wheel_speed(0);
  for (int step = 0; step < kRampSteps; ++step) {
    v1::Command& command = *rover.add_commands();
    command.set_time(scale * (kRampStart + step * kRampStepTime));
    command.set_wheel_speed(kWheelSpeed / scale * (step + 1) / kRampSteps);
  }
}

absl::StatusOr<LoadedScenario> DriveScenario(const CheckContext& context,
                                             const DriveSettings& settings) {
  v1::ScenarioSource source;
  v1::Scenario& scenario = *source.mutable_scenario();
  scenario.set_rate(settings.rate);
  scenario.set_gravity(context.options.gravity);
  if (settings.explicit_coupling) scenario.set_coupling(v1::COUPLING_EXPLICIT);
  scenario.mutable_solver()->set_substeps(settings.substeps);
  DescribeRover(context.options, context.load, *scenario.add_rovers());
  return LoadScenario(source, ResourceLimits::Unlimited());
}

// A rover that is let go at the surface overshoots, and a plastic soil keeps that depth. To keep
// the landing out of the steady state, the wheels are first pressed in along a set path, and the
// rover starts there. It starts a little high, since the guards would not let the soil lift it.
absl::Status LowerRover(const CheckContext& context, double rate, PlacedSoil& soil,
                        Simulation& simulation) {
  const Options& options = context.options;
  const double variation = std::hypot(context.noise, context.Ripple());
  const double depth = context.sinkage * std::max(0.3, 0.95 - 2 * variation);
  const auto parts = static_cast<uint64_t>(MinSubsteps(context.prober.traits(), 1 / rate));
  const double dt = 1 / (rate * static_cast<double>(parts));
  const auto queries = static_cast<uint64_t>(std::lround(kLoweringTime * TimeScale(options) / dt));
  const Vec3 start(-kStartBehind * options.radius, 0, 0);

  std::array<WheelState, kWheels> wheels;
  std::vector<ContactResult> contacts;
  double sinkage = 0;
  for (uint64_t query = 0; query < queries; ++query) {
    const double phase = kPi * static_cast<double>(query) / static_cast<double>(queries - 1);
    const double last_sinkage = std::exchange(sinkage, depth * (1 - std::cos(phase)) / 2);
    for (int i = 0; i < kWheels; ++i) {
      WheelState& wheel = wheels[i];
      const Vec3 base = start + HubOffset(options, i);
      wheel.id = i;
      wheel.radius = options.radius;
      wheel.width = options.width;
      wheel.carried_mass = context.load / options.gravity;
      wheel.position = base + (options.radius - sinkage) * Vec3::UnitZ();
      wheel.linear_velocity.z() = (last_sinkage - sinkage) / dt;
      if (!context.prober.traits().owns_geometry) wheel.ground = {.point = base, .gap = -sinkage};
    }
    contacts.clear();
    const QueryId id{.step = query / parts, .substep = static_cast<uint32_t>(query % parts)};
    RODASOLO_RETURN_IF_ERROR(soil.QueryWheelContact({id, dt, wheels}, contacts));
    for (WheelState& wheel : wheels) wheel.applied = {};
    for (ContactResult& contact : contacts) {
      WheelState& wheel = wheels[contact.wheel_id];
      CompleteContact(wheel, contact);
      wheel.applied.force += contact.force;
      wheel.applied.torque += *contact.torque;
    }
  }
  context.prober.RestartStepCount();

  google::protobuf::RepeatedPtrField<v1::RoverChange> changes;
  v1::Vec3& position = *changes.Add()->mutable_chassis()->mutable_position();
  position.set_x(start.x());
  position.set_z(options.radius - depth);
  return simulation.SetState(changes);
}

// A row for each measured step.
enum Column : uint8_t { kFrontSinkage, kRearSinkage, kTorque, kAdvance, kSupport, kLogColumns };
using DriveLog = Eigen::Matrix<double, Eigen::Dynamic, kLogColumns>;
using DriveRow = Eigen::Matrix<double, 1, kLogColumns>;

DriveRow RowOf(const v1::RoverState& rover, double last_x, double radius) {
  DriveRow row = DriveRow::Zero();
  for (int i = 0; i < kWheels; ++i) {
    const v1::WheelReport& wheel = rover.wheels(i);
    // From the hub, since a soil's own `sinkage` may count from the floor of a rut.
    row[i < 2 ? kFrontSinkage : kRearSinkage] += (radius - wheel.hub().position().z()) / 2;
    row[kTorque] += wheel.torque() / kWheels;
    row[kSupport] += wheel.applied().force().z() / kWheels;
  }
  row[kAdvance] = rover.chassis().position().x() - last_x;
  return row;
}

// The mean under a Hann window, which lets little of a ripple or a bounce leak into it.
DriveRow WindowedMean(const DriveLog& log) {
  const auto n = static_cast<double>(log.rows());
  const Eigen::VectorXd weights =
      (Eigen::ArrayXd::LinSpaced(log.rows(), 0.5, n - 0.5) * (kPi / n)).sin().square();
  return weights.transpose() * log / weights.sum();
}

void Summarize(const DriveLog& log, double load, DriveResult& result) {
  const auto state = [&](const DriveRow& row) {
    return SteadyState{{row[kFrontSinkage], row[kRearSinkage]},
                       row[kTorque],
                       row[kAdvance] * static_cast<double>(log.rows())};
  };
  const DriveRow mean = WindowedMean(log);
  const Eigen::Index part = 3 * log.rows() / 4;
  result.steady = state(mean);
  result.drift =
      state((WindowedMean(log.bottomRows(part)) - WindowedMean(log.topRows(part))).cwiseAbs());
  result.stable = std::abs(mean[kSupport] - load) < 0.2 * load;
}

}  // namespace

double DriveDuration(const Options& options) {
  return (kLoweringTime + kDriveEnd) * TimeScale(options);
}

absl::StatusOr<DriveResult> RunDrive(CheckContext& context, const DriveSettings& settings) {
  const Options& options = context.options;
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario, DriveScenario(context, settings));
  // The simulation destroys its soil if the set-up fails, so the error is kept outside it.
  absl::Status failure;
  PlacedSoil* soil = nullptr;
  const SoilFactory soils = [&](const v1::Soil& /*described*/,
                                const ResourceLimits& /*limits*/) -> std::unique_ptr<Soil> {
    auto made = std::make_unique<PlacedSoil>(context.prober, context.varies_by_place, failure);
    soil = made.get();
    return made;
  };
  const absl::StatusOr<std::unique_ptr<Simulation>> created = Simulation::Create(
      std::move(scenario), soils, options.simulation, ResourceLimits::Unlimited());
  RODASOLO_RETURN_IF_ERROR(failure);
  RODASOLO_RETURN_IF_ERROR(created.status());
  Simulation& simulation = **created;
  RODASOLO_RETURN_IF_ERROR(LowerRover(context, settings.rate, *soil, simulation));

  const double r = options.radius;
  const int64_t steps = std::lround(kDriveEnd * TimeScale(options) * settings.rate);
  const int64_t first_measured = std::lround(kMeasureStart * TimeScale(options) * settings.rate);
  const int queries_before = context.prober.queries();
  DriveResult result{.rim_distance = kWheelSpeed * (kDriveEnd - kMeasureStart) * r};
  DriveLog log(steps - first_measured, kLogColumns);
  v1::SimulationState state;
  double last_x = 0;
  for (int64_t step = 0; step < steps; ++step) {
    const bool stepped = simulation.Step().ok();
    RODASOLO_RETURN_IF_ERROR(failure);
    result.queries_per_step =
        (context.prober.queries() - queries_before) / static_cast<double>(step + 1);
    if (!stepped) return result;
    simulation.ReadState(&state);
    const v1::RoverState& rover = state.rovers(0);
    const DriveRow row = RowOf(rover, last_x, r);
    const v1::Vec3& position = rover.chassis().position();
    last_x = position.x();
    // An unstable run ends here, before its wheels leave the patch.
    if (row.head<2>().cwiseAbs().maxCoeff() > kMaxDepth * r ||
        std::abs(position.x()) > (kStartBehind + 0.5) * r || std::abs(position.y()) > r) {
      return result;
    }
    if (step >= first_measured) log.row(step - first_measured) = row;
  }
  Summarize(log, context.load, result);
  return result;
}

}  // namespace rodasolo::check
