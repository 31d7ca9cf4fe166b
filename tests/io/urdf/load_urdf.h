// Loads a URDF's text as a scenario's only rover.
#pragma once

#include "absl/strings/str_join.h"
#include "io/scenario/load.h"
#include "io/urdf/urdf_text.h"

namespace rodasolo::test {

using ::testing::HasSubstr;
using ::testing::Not;

inline absl::StatusOr<LoadedScenario> LoadUrdf(const std::string& xml,
                                               const std::string& keys = "") {
  return LoadText("rovers: [{urdf: " + WriteTempFile("r.urdf", xml).string() + ", " + keys + "}]");
}

struct Imported {
  v1::Rover rover;
  std::string warnings;
};

inline Imported Import(const std::string& xml, const std::string& keys = "") {
  const LoadedScenario loaded = Must(LoadUrdf(xml, keys));
  return {loaded.scenario.rovers(0), absl::StrJoin(loaded.warnings, "\n")};
}

}  // namespace rodasolo::test
