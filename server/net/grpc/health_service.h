#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

#include "net/grpc/grpc_service.h"
#include "rodasolo/standard/grpc/health/v1/health.pb.h"

namespace rodasolo {

// grpc.health.v1.Health, which needs no token. gRPC's built-in service starts threads that take
// over the sockets, so every other call would have to wake a second thread.
class HealthService final : public GrpcService {
 public:
  static constexpr int kMaxWatchers = 64;  // Each holds a thread.

  // `services` are the names that it reports on, besides "" for the whole server.
  HealthService(std::set<std::string> services, bool ready);

  void SetReady(bool ready);

 private:
  using Response = standard::grpc::health::v1::HealthCheckResponse;

  absl::Status Check(Call& call, ServerStream& stream);
  absl::Status Watch(const Call& call, ServerStream& stream);
  Response::ServingStatus StatusOf(const std::string& service) const;  // Needs the mutex.

  const std::set<std::string> services_;
  Quota watchers_;
  Quota checks_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool ready_;
};

}  // namespace rodasolo
