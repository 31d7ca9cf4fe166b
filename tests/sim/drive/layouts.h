// Rovers with every kind of wheel layout. Each is the keys of a scenario's rover, in flow style.
#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "support/test_run.h"

namespace rodasolo::test {

inline constexpr const char* kCasterRobot = R"(
  chassis: {mass: 10, size: [0.4, 0.25, 0.06], center_of_mass: [-0.08, 0, 0], box_center: [-0.1, 0, 0.02]},
  links: [{name: swivel, position: [-0.3, 0, -0.03], axis: [0, 0, 1], mass: 0.05}],
  wheels: [{name: l, position: [0, 0.18, -0.02], radius: 0.08, width: 0.03, mass: 0.3},
           {name: r, position: [0, -0.18, -0.02], radius: 0.08, width: 0.03, mass: 0.3},
           {name: caster, parent: swivel, position: [-0.33, 0, -0.07], radius: 0.03, width: 0.02,
            mass: 0.05, driven: false}])";

// $0 is whether the trailer's wheels are driven.
inline constexpr const char* kTractorAndTrailer = R"(
  chassis: {mass: 100, size: [1.2, 0.6, 0.2], center_of_mass: [0.5, 0, 0.1], box_center: [0.5, 0, 0.1]},
  links: [{name: hitch, axis: [0, 0, 1], mass: 1},
          {name: trailer, parent: hitch, mass: 40, center_of_mass: [-1.8, 0, 0.1], inertia: [2, 5, 6]}],
  every_wheel: {radius: 0.2, width: 0.1, mass: 3},
  wheels: [{name: fl, position: [1, 0.4, 0], steering: {max_angle_deg: 40}},
           {name: fr, position: [1, -0.4, 0], steering: {max_angle_deg: 40}},
           {name: rl, position: [0, 0.4, 0]}, {name: rr, position: [0, -0.4, 0]},
           {name: tl, parent: trailer, position: [-2, 0.4, 0], driven: $0},
           {name: tr, parent: trailer, position: [-2, -0.4, 0], driven: $0}])";

inline constexpr const char* kArticulatedLoader = R"(
  chassis: {mass: 30, size: [0.4, 0.3, 0.1], center_of_mass: [0.4, 0, 0.05], box_center: [0.4, 0, 0.05]},
  links: [{name: rear, axis: [0, 0, -1], mass: 30, center_of_mass: [-0.5, 0, 0.05], inertia: [1, 1, 1],
           lower: -0.7, upper: 0.7, servo: {}}],
  every_wheel: {radius: 0.15, mass: 1},
  wheels: [{position: [0.4, 0.3, 0]}, {position: [0.4, -0.3, 0]},
           {parent: rear, position: [-0.5, 0.3, 0]}, {parent: rear, position: [-0.5, -0.3, 0]}])";

inline constexpr const char* kThreeOmniWheels = R"(
  drive: omni, chassis: {mass: 3, size: [0.2, 0.2, 0.04]}, every_wheel: {radius: 0.05, width: 0.03},
  wheels: [{position: [0.075, 0.1299, -0.03], axle: [0.5, 0.866, 0]},
           {position: [-0.15, 0, -0.03], axle: [-1, 0, 0]},
           {position: [0.075, -0.1299, -0.03], axle: [0.5, -0.866, 0]}])";

inline constexpr const char* kMecanumCart = "preset: cart, drive: mecanum";

// `world` is more of the scenario's keys.
inline std::string WithRover(const std::string& rover, const std::string& world = "") {
  return absl::StrCat("{rovers: [{", rover, "}], ", world, "}");
}

inline Vec3 OwnVelocity(TestRun& run) { return run.Orientation().conjugate() * run.Velocity(); }

}  // namespace rodasolo::test
