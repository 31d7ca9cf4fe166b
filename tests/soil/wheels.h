// Wheels and soils that the tests of this folder share.
#pragma once

#include "boundary/wheel_geometry.h"
#include "io/builtin_soils/soils.h"
#include "support/status.h"

namespace rodasolo::test {

inline std::unique_ptr<Soil> PresetSoil(const std::string& preset) {
  v1::Soil soil;
  soil.mutable_bekker()->set_preset(preset);
  return Must(MakeBuiltinSoil(soil, kNoLimits));
}

// The textbook's wheel on level ground, heading along +x.
inline WheelState SunkWheel(double sinkage, const WheelSpeeds& speeds) {
  WheelState wheel;
  wheel.radius = 0.25;
  wheel.width = 0.2;
  wheel.position = {0, 0, wheel.radius - sinkage};
  wheel.linear_velocity = {speeds.hub, speeds.side, 0};
  wheel.angular_velocity = {0, speeds.rim / wheel.radius, 0};
  wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  return wheel;
}

inline ContactResult QueryWheel(Soil& soil, const WheelState& wheel, const QueryId& id = {}) {
  std::vector<ContactResult> contacts;
  Must(soil.QueryWheelContact({.id = id, .dt = 1.0 / 60, .wheels = {&wheel, 1}}, contacts));
  return contacts.at(0);
}

}  // namespace rodasolo::test
