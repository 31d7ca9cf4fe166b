// Saves, loads and hashes a rover's state. A round trip keeps every bit.
#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "rodasolo/v1/snapshot.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// The bounds for the indices in a saved state.
struct WorldSize {
  size_t rovers = 0;
  size_t bodies = 0;
};

void SaveRover(const RoverModel& model, const RoverState& state, v1::SavedMotion* out);

// Checks every field of the message at `path`.
absl::StatusOr<RoverState> LoadRover(const RoverModel& model, const v1::SavedMotion& in,
                                     const WorldSize& size, const std::string& path);

// 64-bit FNV-1a, over the numbers that RecordingEntry.state_hash lists.
uint64_t HashRovers(std::span<const Rover> rovers);

void SaveOdometry(const Odometry& odometry, v1::Odometry* out);
void SaveObstacle(const Obstacle& in, v1::SavedObstacle* out);
absl::StatusOr<Obstacle> LoadObstacle(const v1::SavedObstacle& in, const WorldSize& size,
                                      const std::string& path);

}  // namespace rodasolo
