// gRPC services that authenticate a caller before reading its request, and bound a request's size
// before parsing it. gRPC's generated services do both in the opposite order.
#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/impl/service_type.h>

#include <atomic>
#include <functional>
#include <list>
#include <optional>
#include <string>

#include "base/error.h"
#include "service/call/call.h"
#include "service/call/call_monitor.h"
#include "service/call/limits.h"

namespace rodasolo {

class Poller;

// What a Listener provides to its services. It outlives their calls.
struct PortServices {
  std::function<absl::Status(const grpc::ServerContext&)> authenticate;
  CallMonitor* monitor = nullptr;
  Limits* limits = nullptr;
  Poller* poller = nullptr;  // It may be null.
};

// The messages of one call. One thread may read while another writes.
class ServerStream {
 public:
  using Message = google::protobuf::Message;

  ServerStream(const PortServices& port, grpc::ServerContext& context,
               std::function<bool(grpc::ByteBuffer*)> read,
               std::function<bool(grpc::ByteBuffer&)> write)
      : port_(port), context_(context), read_(std::move(read)), write_(std::move(write)) {}

  // Returns false at the end of the stream, and for a message that is malformed or over a limit.
  // The call then counts as cancelled, and ends with that error whatever its handler returns.
  bool Read(Message* message);
  // The same, for a stream that carries a message at every step.
  bool ReadEachStep(Message* message);
  absl::Status ReadRequest(Message* request);

  // Returns false if the caller has gone. It may block.
  bool Write(const Message& message);
  // Interrupts a blocked Read or Write.
  void Cancel();

  // Only a public method can have a caller that has not authenticated.
  bool authenticated() const { return authenticated_; }

 private:
  friend class GrpcService;

  absl::Status Parse(grpc::ByteBuffer& bytes, Message* message);

  const PortServices& port_;
  grpc::ServerContext& context_;
  const std::function<bool(grpc::ByteBuffer*)> read_;
  const std::function<bool(grpc::ByteBuffer&)> write_;
  bool authenticated_ = false;
  std::optional<MemoryClaim> claim_;  // For the latest message.
  absl::Status refusal_;
  std::atomic<bool> refused_ = false;
};

class GrpcService : public grpc::Service {
 public:
  enum class Replies : uint8_t { kOne, kMany };
  enum class Access : uint8_t { kAuthenticated, kPublic };
  using Handler = std::function<absl::Status(Call&, ServerStream&)>;

  // `name` is fully qualified, such as "rodasolo.v1.SimulationService".
  explicit GrpcService(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  void UsePort(PortServices port) { port_ = std::move(port); }

  // A public method needs no authentication, and bypasses the port's CallMonitor.
  void Add(const char* method, Replies replies, Handler handler,
           Access access = Access::kAuthenticated);

  // The next three take a host's member function.
  template <typename Host, typename Request, typename Response>
  void Add(const char* method, Host& host, Unary<Request, Response> Host::* handler) {
    Add(method, Replies::kOne, [&host, handler](Call& call, ServerStream& stream) {
      Request request;
      Response response;
      RODASOLO_RETURN_IF_ERROR(stream.ReadRequest(&request));
      RODASOLO_RETURN_IF_ERROR((host.*handler)(call, request, &response));
      return Sent(stream.Write(response));
    });
  }

  template <typename Host, typename Request, typename Response>
  void Add(const char* method, Host& host, ServerStreaming<Request, Response> Host::* handler) {
    Add(method, Replies::kMany, [&host, handler](Call& call, ServerStream& stream) {
      Request request;
      RODASOLO_RETURN_IF_ERROR(stream.ReadRequest(&request));
      return (host.*handler)(call, request,
                             [&](const Response& part) { return stream.Write(part); });
    });
  }

  template <typename Host, typename Request, typename Response>
  void Add(const char* method, Host& host, ClientStreaming<Request, Response> Host::* handler) {
    Add(method, Replies::kOne, [&host, handler](Call& call, ServerStream& stream) {
      Response response;
      RODASOLO_RETURN_IF_ERROR(
          (host.*handler)(call, [&](Request* part) { return stream.Read(part); }, &response));
      return Sent(stream.Write(response));
    });
  }

 private:
  struct Method {
    const char* name;
    std::string path;
    Handler handler;
    Access access;
  };

  grpc::Status Serve(const Method& method, ServerStream& stream) const;

  const std::string name_;
  std::list<Method> table_;  // gRPC keeps pointers into it.
  PortServices port_;
};

}  // namespace rodasolo
