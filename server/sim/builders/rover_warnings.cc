#include "sim/builders/rover_warnings.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "boundary/tyre.h"
#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

// A rover as the scenario gives it, and as it was built.
struct BuiltRover {
  std::string WheelPath(int wheel) const { return ItemPath(path, "wheels", wheel); }

  const v1::Rover& in;
  const RoverModel& model;
  std::string path;
  double gravity = 0;  // m/s².
  bool is_on_soil = false;
  Rover& level;  // Upright, with every joint at its start.
};

std::optional<std::string> FlatTyreWarning(const BuiltRover& rover) {
  for (int i = 0; i < rover.in.wheels_size(); ++i) {
    const WheelModel& wheel = rover.model.wheels[i];
    if (!wheel.spring) continue;
    const double load = wheel.carried_mass * rover.gravity;
    const double overload = load / (wheel.spring->stiffness * kMaxTyreDeflection * wheel.radius);
    if (overload < 1) continue;
    const v1::Wheel& in = rover.in.wheels(i);
    const bool inflated = in.has_tyre_pressure();
    const double given = inflated ? in.tyre_pressure() : in.radial_stiffness();
    return absl::StrFormat(
        "%s.%s is %g %s, so wheel \"%s\" rests on its rim under its load of %.4g N; it needs over "
        "%.0f %s%s",
        rover.WheelPath(i), inflated ? "tyre_pressure" : "radial_stiffness", given,
        inflated ? "Pa" : "N/m", wheel.name, load, std::ceil(overload * given),
        inflated ? "Pa" : "N/m", inflated ? " (1 bar is 100000 Pa, and 1 kPa is 1000 Pa)" : "");
  }
  return std::nullopt;
}

std::optional<std::string> RigidHysteresisWarning(const BuiltRover& rover) {
  for (int i = 0; i < rover.in.wheels_size(); ++i) {
    const WheelModel& wheel = rover.model.wheels[i];
    if (wheel.spring || !rover.in.wheels(i).has_hysteresis()) continue;
    return absl::StrCat(rover.WheelPath(i), ".hysteresis has no effect, since wheel \"", wheel.name,
                        "\" is rigid; give it a tyre_pressure or a radial_stiffness");
  }
  return std::nullopt;
}

std::optional<std::string> CoveredGrousersWarning(const BuiltRover& rover) {
  for (int i = 0; i < rover.in.wheels_size(); ++i) {
    const WheelModel& wheel = rover.model.wheels[i];
    if (!wheel.span || wheel.grousers.height == 0) continue;
    return absl::StrCat(rover.WheelPath(i), ".grousers are covered by the belt that wheel \"",
                        wheel.name, "\" runs in; belt.grouser_height gives a belt its cleats");
  }
  return std::nullopt;
}

std::optional<std::string> DriveWithoutWheelsWarning(const BuiltRover& rover) {
  for (int i = 0; rover.model.wheels.empty() && i < rover.in.commands_size(); ++i) {
    const v1::Command& in = rover.in.commands(i);
    const std::array drives = {in.speed(),  in.side_speed(), in.yaw_rate(), in.wheel_speed(),
                               in.torque(), in.throttle(),   in.steer()};
    if (std::ranges::all_of(drives, [](double value) { return value == 0; })) continue;
    return absl::StrCat(ItemPath(rover.path, "commands", i), " cannot drive \"", rover.in.name(),
                        "\", which has no wheels; only its `joints` have an effect");
  }
  return std::nullopt;
}

std::optional<std::string> RollersOnSoilWarning(const BuiltRover& rover) {
  for (int i = 0; rover.is_on_soil && i < rover.in.wheels_size(); ++i) {
    if (!rover.model.wheels[i].rollers) continue;
    return absl::StrCat(rover.WheelPath(i),
                        " has rollers, which turn only on rigid ground; in soft soil \"",
                        rover.model.wheels[i].name, "\" acts as a plain wheel");
  }
  return std::nullopt;
}

// A shape that is fixed to the chassis may be a foot or a caster, but the box is neither.
std::optional<std::string> BuriedWheelsWarning(const BuiltRover& rover) {
  const std::span<const Collider> bodies = rover.model.bodies();
  if (rover.model.wheels.empty() || bodies.empty() || !bodies[0].is_envelope) return std::nullopt;
  double wheels = -kInfinity;
  for (int w = 0; w < rover.model.wheel_count; ++w) {
    wheels = std::max(wheels, DepthBelowBase(rover.level.Body(), rover.model.colliders[w]));
  }
  const double excess = DepthBelowBase(rover.level.Body(), bodies[0]) - wheels;
  if (excess < 1e-6) return std::nullopt;
  return absl::StrFormat(
      "%s.chassis reaches %.3g m below every wheel, so \"%s\" rests on its belly; lower the "
      "wheels' position, or change the chassis's size or box_center",
      rover.path, excess, rover.in.name());
}

}  // namespace

std::vector<std::string> RoverWarnings(const v1::Scenario& scenario, std::span<Rover> rovers) {
  const bool is_on_soil = !scenario.soil().has_rigid();
  std::vector<std::string> warnings;
  for (const auto check : {FlatTyreWarning, RigidHysteresisWarning, CoveredGrousersWarning,
                           DriveWithoutWheelsWarning, RollersOnSoilWarning, BuriedWheelsWarning}) {
    for (int i = 0; i < scenario.rovers_size(); ++i) {
      if (std::optional<std::string> warning =
              check({scenario.rovers(i), *rovers[i].model, IndexPath("rovers", i),
                     scenario.gravity(), is_on_soil, rovers[i]})) {
        warnings.push_back(*std::move(warning));
        break;
      }
    }
  }
  return warnings;
}

}  // namespace rodasolo
