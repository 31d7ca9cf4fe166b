// The glue between gRPC and the rest. It is heavy: only the files that speak gRPC include it.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/channel_arguments.h>
#include <grpcpp/support/client_interceptor.h>

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "net/grpc/address.h"
#include "net/grpc/call.h"
#include "net/grpc/security.h"

namespace rodasolo {

// A peer with a call open is pinged this often, and dropped if it is silent for as long again. An
// idle gRPC client looks at its socket only every 5 s.
inline constexpr int kKeepAliveMs = 10'000;

// Gives `set` the channel arguments for that.
template <typename Setter>
void KeepAlive(const Setter& set) {
  set(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveMs);
  set(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepAliveMs);
  set(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
}

// Bytes that gRPC reads into. A message that straddles two such buffers makes it write to the peer
// before it reads on; with its default of 8 KiB, that is one query in six.
inline constexpr int kReadBuffer = 32 << 10;

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), SendableMessage(status)};
}

inline std::chrono::system_clock::time_point GrpcDeadline(double seconds) {
  using Clock = std::chrono::system_clock;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(WallDuration(seconds));
}

// A client's call that ends when a stop is requested.
class StoppableCall {
 public:
  explicit StoppableCall(const std::stop_token& stop) : on_stop_(stop, Canceller{&context_}) {}
  StoppableCall(const std::stop_token& stop, double timeout) : StoppableCall(stop) {
    context_.set_deadline(GrpcDeadline(timeout));
  }

  grpc::ClientContext* context() { return &context_; }

 private:
  struct Canceller {
    void operator()() const { context->TryCancel(); }
    grpc::ClientContext* context;
  };

  grpc::ClientContext context_;
  std::stop_callback<Canceller> on_stop_;
};

// Starts gRPC for the life of the process. Left to itself it stops with its last channel or server,
// and that waits up to 10 s for a thread that it starts whenever a write has had to wait.
void StartGrpc();

// A channel with a connection of its own, which uses no proxy and finds a late server quickly.
// Only a Listener is sure to allow the pings of `keep_alive`.
std::shared_ptr<grpc::Channel> Dial(const Address& address, const Security& security = {},
                                    bool keep_alive = false,
                                    int max_message_bytes = kMaxMessageBytes);

// What Dial makes its channel from.
std::string DialTarget(const Address& address);
grpc::ChannelArguments DialArguments();
// For a channel that sends this `authorization` header with every call.
using Interceptors =
    std::vector<std::unique_ptr<grpc::experimental::ClientInterceptorFactoryInterface>>;
Interceptors SendingAuthorization(std::string header);

// False if the time passes, or a stop is requested, first.
bool AwaitConnection(grpc::Channel& channel, double seconds, const std::stop_token& stop = {});

// Ends a server's call with that error at once. Returning it from the handler would hold the
// thread until the caller had read it, which one that has not authenticated need never do.
void RefuseAtOnce(grpc::ServerContext& context, const absl::Status& error);

// The value of a header that came with the call, or an empty one.
absl::string_view HeaderOf(const grpc::ServerContext& context, const char* key);

}  // namespace rodasolo
