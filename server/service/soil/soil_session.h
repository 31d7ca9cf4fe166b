// One named simulation of WheelContactService.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "boundary/query_sequencer.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "service/call/fifo_lock.h"

namespace rodasolo {

// A call must hold lock() while it uses the session, except for soil().Cancel().
class SoilSession {
 public:
  virtual ~SoilSession() = default;

  virtual absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                         v1::QueryWheelContactResponse* response,
                                         const std::stop_token& stop) = 0;
  virtual absl::Status QueryChassisForces(const v1::QueryChassisForcesRequest& request,
                                          v1::QueryChassisForcesResponse* response,
                                          const std::stop_token& stop);
  virtual absl::Status Restore(const std::string& saved, uint64_t epoch);
  virtual Soil& soil() = 0;

  FifoLock& lock() { return lock_; }
  // The duration of the last call, in seconds.
  double& last_call() { return last_call_; }
  // Call::peer_port of the latest call.
  std::atomic<uint16_t>& owner() { return owner_; }

 private:
  FifoLock lock_;
  double last_call_ = 0;
  std::atomic<uint16_t> owner_ = 0;
};

// A soil that a body side has set up. It enforces the order of queries, so the soil need not.
class ServedSoil final : public SoilSession {
 public:
  explicit ServedSoil(std::unique_ptr<Soil> soil) : soil_(std::move(soil)) {}

  absl::Status SetUp(const SoilSetup& setup, v1::SoilTraits* traits);

  // Before SetUp, it takes queries that name no simulation.
  absl::Status QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                 v1::QueryWheelContactResponse* response,
                                 const std::stop_token& stop) override;
  absl::Status Restore(const std::string& saved, uint64_t epoch) override;
  Soil& soil() override { return *soil_; }

 private:
  absl::Status CheckOrder(const QueryId& id) const;
  absl::Status QuerySoil(const ContactQuery& query);

  const std::unique_ptr<Soil> soil_;
  bool named_ = false;
  SoilMemory memory_ = SoilMemory::kStateless;
  bool takes_bodies_ = false;
  uint64_t epoch_ = 0;  // Of the set-up or the restore.
  // Those of the set-up, in order.
  std::vector<uint32_t> wheel_ids_;
  std::vector<uint32_t> body_ids_;

  QuerySequencer sequencer_;
  double last_dt_ = 0;
  std::vector<WheelState> last_wheels_;
  std::vector<BodyState> last_bodies_;
  absl::Status last_status_;
  std::vector<ContactResult> contacts_;  // The last query's answer.

  // Reused to avoid allocations.
  std::vector<WheelState> wheels_;
  std::vector<BodyState> bodies_;
};

}  // namespace rodasolo
