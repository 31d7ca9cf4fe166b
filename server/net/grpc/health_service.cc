#include "net/grpc/health_service.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/wrappers.pb.h>

#include <utility>

namespace rodasolo {
namespace {

// gRPC's health checking protocol. It is not compiled from a .proto file, since that would clash
// with a copy in a program that links this.
constexpr const char* kHealthSchema = R"(
  name: "grpc/health/v1/health.proto" package: "grpc.health.v1" syntax: "proto3"
  message_type {
    name: "HealthCheckRequest"
    field { name: "service" number: 1 label: LABEL_OPTIONAL type: TYPE_STRING }
  }
  message_type {
    name: "HealthCheckResponse"
    field {
      name: "status" number: 1 label: LABEL_OPTIONAL type: TYPE_ENUM type_name: "ServingStatus"
    }
    enum_type {
      name: "ServingStatus"
      value { name: "UNKNOWN" number: 0 }
      value { name: "SERVING" number: 1 }
      value { name: "NOT_SERVING" number: 2 }
      value { name: "SERVICE_UNKNOWN" number: 3 }
    }
  }
  service {
    name: "Health"
    method { name: "Check" input_type: "HealthCheckRequest" output_type: "HealthCheckResponse" }
    method {
      name: "Watch" input_type: "HealthCheckRequest" output_type: "HealthCheckResponse"
      server_streaming: true
    }
  })";

// These have the same bytes as the schema's two messages.
using HealthRequest = google::protobuf::StringValue;
using HealthResponse = google::protobuf::Int32Value;
constexpr int kMaxChecks = 32;  // Half of the listener's spare threads.
constexpr int kServing = 1;
constexpr int kNotServing = 2;
constexpr int kServiceUnknown = 3;

void RegisterHealthSchema() {
  using google::protobuf::DescriptorPool;
  google::protobuf::FileDescriptorProto schema;
  if (DescriptorPool::generated_pool()->FindServiceByName("grpc.health.v1.Health") != nullptr ||
      !google::protobuf::TextFormat::ParseFromString(kHealthSchema, &schema)) {
    return;
  }
  // As generated code does; reflection reads no other pool. The pool keeps the pointer.
  static const std::string kBytes = schema.SerializeAsString();
  DescriptorPool::InternalAddGeneratedFile(kBytes.data(), static_cast<int>(kBytes.size()));
}

// gRPC cannot read only the start of a message. So the request of a caller that has not
// authenticated stays unread, and it is told about the whole server.
absl::StatusOr<std::string> ServiceAskedAbout(ServerStream& stream) {
  HealthRequest request;
  if (stream.authenticated()) RODASOLO_RETURN_IF_ERROR(stream.ReadRequest(&request));
  constexpr size_t kMaxRequestBytes = 256;
  if (request.ByteSizeLong() > kMaxRequestBytes) {
    return Invalid("the service's name is too long; give none");
  }
  return request.value();
}

}  // namespace

HealthService::HealthService(std::set<std::string> services, bool ready)
    : GatedService("grpc.health.v1.Health"),
      services_(std::move(services)),
      watchers_(kMaxWatchers, "too many watch this server's health; call Check"),
      checks_(kMaxChecks, "too many check this server's health at once; try again"),
      ready_(ready) {
  static std::once_flag registered;
  std::call_once(registered, RegisterHealthSchema);
  // On the wire, a stream of one is a unary reply. Written as a stream, it counts against the quota
  // while it waits for a peer that does not read.
  Add(
      "Check", Replies::kMany,
      [this](Call& /*call*/, ServerStream& stream) { return Check(stream); }, Access::kPublic);
  Add("Watch", Replies::kMany, std::bind_front(&HealthService::Watch, this), Access::kPublic);
}

absl::Status HealthService::Check(ServerStream& stream) {
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Share place, checks_.Take());
  RODASOLO_ASSIGN_OR_RETURN(const std::string service, ServiceAskedAbout(stream));
  HealthResponse response;
  {
    const std::lock_guard lock(mutex_);
    response.set_value(StatusOf(service));
  }
  if (response.value() == kServiceUnknown) {
    return absl::NotFoundError("no service here has that name; give none");
  }
  return Sent(stream.Write(response));
}

absl::Status HealthService::Watch(const Call& call, ServerStream& stream) {
  RODASOLO_ASSIGN_OR_RETURN(const Quota::Share place, watchers_.Take());
  RODASOLO_ASSIGN_OR_RETURN(const std::string service, ServiceAskedAbout(stream));
  for (HealthResponse sent; !call.cancelled();) {
    std::unique_lock lock(mutex_);
    const auto is_new = [&] { return StatusOf(service) != sent.value(); };
    if (!changed_.wait_for(lock, kCancelPoll, is_new)) continue;
    sent.set_value(StatusOf(service));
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

int HealthService::StatusOf(const std::string& service) const {
  if (!service.empty() && !services_.contains(service)) return kServiceUnknown;
  return ready_ ? kServing : kNotServing;
}

}  // namespace rodasolo
