#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

#include "net/grpc/gated_service.h"
#include "net/grpc/quota.h"

namespace rodasolo {

// grpc.health.v1.Health, which needs no token. gRPC's own brings threads that take over the
// sockets, so that every other call must wake a second thread; and it gives reflection no schema.
class HealthService final : public GatedService {
 public:
  static constexpr int kMaxWatchers = 64;  // Each holds a thread.

  // `services` are the names that it knows, beside "" for the whole server.
  HealthService(std::set<std::string> services, bool ready);

  void SetReady(bool ready);

 private:
  absl::Status Check(ServerStream& stream);
  absl::Status Watch(const Call& call, ServerStream& stream);
  // A ServingStatus. The mutex is held.
  int StatusOf(const std::string& service) const;

  const std::set<std::string> services_;
  Quota watchers_;
  Quota checks_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool ready_;
};

}  // namespace rodasolo
