// Single-wheel queries of a soil.
#pragma once

#include "net/scripted_soil.h"

namespace rodasolo::test {

inline constexpr double kSpringLoad = 0.01 * ScriptedSoil::kStiffness;  // N on SunkWheel.

inline WheelState SunkWheel() {
  WheelState wheel;
  wheel.position = {0, 0, 0.09};
  wheel.radius = 0.1;
  wheel.width = 0.08;
  wheel.ground = Ground{.gap = -0.01};
  return wheel;
}

inline SoilSetup SetupOf(const std::string& simulation, uint64_t epoch = 0) {
  return {simulation, epoch, 9.81, 0.01, GroundPlane{}, {{0, "cart/fl", 0.1, 0.08}}};
}

// Set up for a simulation of its own.
inline std::unique_ptr<Soil> Ready(std::unique_ptr<Soil> soil) {
  const SoilSetup setup = SetupOf(RandomId("test-"));
  Must(InTime([&] { return soil->SetUp(setup); }));
  return soil;
}

// N upward.
inline absl::StatusOr<double> LoadFrom(Soil& soil, const QueryId& id,
                                       const WheelState& wheel = SunkWheel()) {
  std::vector<ContactResult> contacts;
  absl::Status status = soil.QueryWheelContact({id, 0.01, {&wheel, 1}}, contacts);
  if (!status.ok()) return status;
  return contacts.at(0).force.z();
}

inline absl::StatusOr<double> LoadInTime(Soil& soil, const QueryId& id) {
  return InTime([&] { return LoadFrom(soil, id); });
}

}  // namespace rodasolo::test
