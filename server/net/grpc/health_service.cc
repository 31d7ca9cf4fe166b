#include "net/grpc/health_service.h"

#include <utility>

namespace rodasolo {
namespace {

constexpr int kMaxChecks = 32;  // Half of the listener's spare threads.

// gRPC cannot read just the start of a message, so an unauthenticated caller's request is left
// unread, and it gets the status of the whole server.
absl::StatusOr<std::string> ServiceAskedAbout(ServerStream& stream) {
  standard::grpc::health::v1::HealthCheckRequest request;
  if (stream.authenticated()) RODASOLO_RETURN_IF_ERROR(stream.ReadRequest(&request));
  constexpr size_t kMaxRequestBytes = 256;
  if (request.ByteSizeLong() > kMaxRequestBytes) {
    return Invalid("the service's name is too long; give none");
  }
  return request.service();
}

}  // namespace

HealthService::HealthService(std::set<std::string> services, bool ready)
    : GrpcService("grpc.health.v1.Health"),
      services_(std::move(services)),
      watchers_(kMaxWatchers, "too many watch this server's health; call Check"),
      checks_(kMaxChecks, "too many check this server's health at once; try again"),
      ready_(ready) {
  // On the wire, a stream of one message is a unary reply. Writing it as a stream keeps it counted
  // against the quota while it waits for a peer that does not read.
  Add("Check", Replies::kMany, std::bind_front(&HealthService::Check, this), Access::kPublic);
  Add("Watch", Replies::kMany, std::bind_front(&HealthService::Watch, this), Access::kPublic);
}

absl::Status HealthService::Check(Call& /*call*/, ServerStream& stream) {
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Permit permit, checks_.Acquire());
  RODASOLO_ASSIGN_OR_RETURN(const std::string service, ServiceAskedAbout(stream));
  Response response;
  std::unique_lock lock(mutex_);
  response.set_status(StatusOf(service));
  lock.unlock();
  if (response.status() == Response::SERVICE_UNKNOWN) {
    return absl::NotFoundError("no service here has that name; give none");
  }
  return Sent(stream.Write(response));
}

absl::Status HealthService::Watch(const Call& call, ServerStream& stream) {
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Permit permit, watchers_.Acquire());
  RODASOLO_ASSIGN_OR_RETURN(const std::string service, ServiceAskedAbout(stream));
  for (Response sent; !call.cancelled();) {
    std::unique_lock lock(mutex_);
    const auto is_new = [&] { return StatusOf(service) != sent.status(); };
    if (!changed_.wait_for(lock, kCancelPoll, is_new)) continue;
    sent.set_status(StatusOf(service));
    lock.unlock();
    if (!stream.Write(sent)) break;
  }
  return Sent(false);
}

void HealthService::SetReady(bool ready) {
  const std::lock_guard lock(mutex_);
  ready_ = ready;
  changed_.notify_all();
}

HealthService::Response::ServingStatus HealthService::StatusOf(const std::string& service) const {
  if (!service.empty() && !services_.contains(service)) return Response::SERVICE_UNKNOWN;
  return ready_ ? Response::SERVING : Response::NOT_SERVING;
}

}  // namespace rodasolo
