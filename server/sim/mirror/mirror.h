// The server's copy of a client's body, stepped to find the forces that the client should apply.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "sim/world.h"

namespace rodasolo {

// A client's call, with its id in the soil's sequence.
struct MirrorStep {
  double time() const { return static_cast<double>(soil_id.step) * dt; }  // s.

  QueryId soil_id;
  double dt = 0;  // s.
  const std::stop_token& stop;
};

// ClientBody enforces the order of queries. After an error, the rover may be partly changed.
class Mirror {
 public:
  // `world` has one rover. The soil has been set up for it, and must outlive this.
  Mirror(std::unique_ptr<World> world, Soil& soil, const SoilTraits& traits,
         const v1::OpenBodyRequest& request);

  const World& world() const { return *world_; }
  Rover& rover() const { return world_->rovers().front(); }
  Soil& soil() const { return soil_; }
  bool probes_terrain() const { return probe_terrain_; }

  absl::Status CheckWheelId(uint32_t id, const std::string& path) const;

  // Takes the client's pose, velocity, command and other forces.
  absl::Status ApplyTick(const v1::BodyTick& tick, const std::string& path);

  // Empties a wheel's ground cache, and returns the list for the ground that the client sees.
  GroundList& ResetGround(int wheel, const Vec3& hub, double time) const;

  absl::Status Step(const MirrorStep& step);

 private:
  std::unique_ptr<World> world_;
  Soil& soil_;
  double linear_damping_;   // 1/s.
  double angular_damping_;  // 1/s.
  bool probe_terrain_;
};

}  // namespace rodasolo
