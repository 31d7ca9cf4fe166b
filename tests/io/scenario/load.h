// Scenarios from text, for the tests of this folder.
#pragma once

#include <google/protobuf/message.h>
#include <gtest/gtest.h>

#include <string>

#include "io/scenario/scenario.h"
#include "io/yaml/yaml.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {

inline absl::StatusOr<LoadedScenario> LoadText(const std::string& text) {
  v1::ScenarioSource source;
  source.set_text(text);
  source.set_path("a.yaml");
  return LoadScenario(source, kNoLimits);
}

// The rover that these keys describe.
inline v1::Rover LoadRover(const std::string& keys) {
  return Must(LoadText("rovers: [{" + keys + "}]")).scenario.rovers(0);
}

inline double TotalMass(const v1::Rover& rover) {
  double mass = rover.chassis().mass();
  for (const v1::Link& link : rover.links()) mass += link.mass();
  for (const v1::Wheel& wheel : rover.wheels()) mass += wheel.mass();
  return mass;
}

MATCHER_P3(IsAt, x, y, z, "") {
  *result_listener << "which is " << arg.x() << ", " << arg.y() << ", " << arg.z();
  return std::abs(arg.x() - x) + std::abs(arg.y() - y) + std::abs(arg.z() - z) < 1e-9;
}

}  // namespace rodasolo::test
