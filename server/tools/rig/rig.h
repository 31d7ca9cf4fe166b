// A rig file, and the conditions that it puts a wheel in.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "boundary/wheel_geometry.h"
#include "io/yaml/source_map.h"
#include "rodasolo/v1/rig.pb.h"

namespace rodasolo {

struct LoadedRig {
  v1::Rig written;  // Exactly what the file says.
  v1::Rig rig;      // With its soil, its wheel, its slips and every default.
  SourceMap source;
};

absl::StatusOr<LoadedRig> LoadRig(const std::string& text, const std::string& file = "");
absl::StatusOr<LoadedRig> LoadRigFile(const std::filesystem::path& path);

struct RigPoint {
  double slip = 0;
  double slip_angle_deg = 0;  // Positive when the wheel is turned to the left of its travel.
  double load = 0;            // N.
};

// Every slip at the first slip angle, then at the next.
std::vector<RigPoint> PointsOf(const v1::Rig& rig);

// The caller puts the angle's name in front of the error.
absl::Status CheckSlipAngle(const v1::Rig& rig, double degrees);

// In the wheel's own axes.
WheelSpeeds SpeedsAt(const v1::Rig& rig, const RigPoint& point);

// Takes a rig's or a rover's wheel.
template <typename Message>
WheelState WheelShapeOf(const Message& message) {
  WheelState wheel;
  wheel.radius = message.radius();
  wheel.width = message.width();
  wheel.grousers = {static_cast<int>(message.grousers().count()), message.grousers().height()};
  return wheel;
}

}  // namespace rodasolo
