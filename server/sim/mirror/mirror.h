// The server's copy of a body that a client owns. It is put where the client says and stepped, to
// find the forces that the client should apply.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "sim/world.h"

namespace rodasolo {

// It knows nothing of the order of queries. After an error, its rover may be partly changed.
class Mirror {
 public:
  // `world` has one rover. The soil has been set up for it, and outlives this.
  Mirror(std::unique_ptr<World> world, Soil& soil, const SoilTraits& traits,
         const v1::OpenBodyRequest& request);

  const World& world() const { return *world_; }
  Rover& rover() const { return world_->rovers().front(); }

  void set_stop(const std::stop_token& stop) { stop_ = stop; }

  absl::Status CheckWheelId(uint32_t id, const std::string& path) const;

  // The soil's own answer, with no step. Here and below, `dt` is in s, and the wheels' ids have
  // been checked.
  absl::Status AnswerRaw(const QueryId& soil_id, double dt, std::span<WheelState> wheels,
                         v1::QueryWheelContactResponse& response);
  absl::Status AnswerResolved(const QueryId& soil_id, double dt, std::span<WheelState> wheels,
                              const v1::BodyTick& tick, v1::QueryWheelContactResponse& response);
  // In its first answer, it guesses the struts and the spins of a body that is already under way.
  absl::Status AnswerChassis(const QueryId& soil_id, const v1::QueryChassisForcesRequest& request,
                             bool is_first, v1::QueryChassisForcesResponse& response);

 private:
  absl::Status TakeTick(const v1::BodyTick& tick, const std::string& path);
  // The list for the ground that the client sees near a wheel, empty.
  GroundList& GiveGround(int wheel, const Vec3& hub, double time) const;
  absl::Status Step(const QueryId& soil_id, double time, double dt);
  void ProbeTerrain(const WheelState& wheel, const ContactQuery& query, GroundList& grounds) const;
  absl::Status TakeHits(const v1::QueryChassisForcesRequest& request, double time);

  std::unique_ptr<World> world_;
  const Soil& soil_;
  double linear_damping_;   // 1/s.
  double angular_damping_;  // 1/s.
  bool probe_terrain_;
  std::stop_token stop_;
  std::vector<ContactResult> contacts_;
};

}  // namespace rodasolo
