// One named simulation of WheelContactService.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boundary/soil.h"
#include "net/grpc/turns.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

// A call holds a turn while it uses the session, but for soil().Cancel().
class SoilSession {
 public:
  virtual ~SoilSession() = default;

  virtual absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                         v1::QueryWheelContactResponse* response,
                                         const std::stop_token& stop) = 0;
  virtual absl::Status QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                          v1::QueryChassisForcesResponse* response,
                                          const std::stop_token& stop) = 0;
  virtual absl::Status Restore(const std::string& saved, uint64_t epoch);
  virtual Soil& soil() = 0;

  Turns& turns() { return turns_; }
  // s that the last call took.
  double& last_call() { return last_call_; }
  // Call::peer_port of the latest call.
  std::atomic<uint16_t>& owner() { return owner_; }

 private:
  Turns turns_;
  double last_call_ = 0;
  std::atomic<uint16_t> owner_ = 0;
};

// A soil that a body side set up. It keeps the rules of QueryId, so that the soil need not.
class ServedSoil final : public SoilSession {
 public:
  explicit ServedSoil(std::unique_ptr<Soil> soil) : soil_(std::move(soil)) {}

  absl::Status SetUp(const SoilSetup& setup, v1::SoilTraits* traits);

  // Before SetUp, it takes queries that name no simulation.
  absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                 v1::QueryWheelContactResponse* response,
                                 const std::stop_token& stop) override;
  absl::Status QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                  v1::QueryChassisForcesResponse* response,
                                  const std::stop_token& stop) override;
  absl::Status Restore(const std::string& saved, uint64_t epoch) override;
  Soil& soil() override { return *soil_; }

 private:
  absl::Status CheckWheelsWereSetUp() const;
  absl::Status CheckOrder(const QueryId& id) const;
  absl::Status Ask(const ContactQuery& query);

  const std::unique_ptr<Soil> soil_;
  bool named_ = false;
  SoilMemory memory_ = SoilMemory::kStateless;
  uint64_t epoch_ = 0;              // Of the set-up or the restore.
  std::vector<WheelShape> shapes_;  // In order of id.

  std::optional<QueryId> last_id_;
  double last_dt_ = 0;
  std::vector<WheelState> last_wheels_;
  absl::Status last_status_;
  std::vector<ContactResult> contacts_;  // Its answer.

  std::vector<WheelState> wheels_;  // It only saves allocations.
};

}  // namespace rodasolo
