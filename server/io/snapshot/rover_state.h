// A rover's state, to and from its message. A round trip keeps every bit.
#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/snapshot.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// What the indices in a saved state may name.
struct WorldSize {
  size_t rovers = 0;
  size_t bodies = 0;
};

void SaveRover(const RoverModel& model, const RoverState& state, v1::SavedMotion* out);

// Checks every field. The error starts with the field's path, under `path`.
absl::StatusOr<RoverState> LoadRover(const RoverModel& model, const v1::SavedMotion& in,
                                     const WorldSize& size, const std::string& path);

void SaveOdometry(const Odometry& odometry, v1::Odometry* out);
void SaveObstacle(const Obstacle& in, v1::SavedObstacle* out);
absl::StatusOr<Obstacle> LoadObstacle(const v1::SavedObstacle& in, const WorldSize& size,
                                      const std::string& path);

}  // namespace rodasolo
