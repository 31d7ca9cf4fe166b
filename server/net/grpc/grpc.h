// Helpers for gRPC. This header is slow to compile, so only files that use gRPC include it.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/channel_arguments.h>
#include <grpcpp/support/client_interceptor.h>

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "net/grpc/security.h"
#include "service/call/address.h"
#include "service/call/call.h"

namespace rodasolo {

// A peer with a call open is pinged this often, and dropped if it is silent for as long again. An
// idle gRPC client looks at its socket only every 5 s.
inline constexpr int kKeepAliveMs = 10'000;

// Calls `set` with each keep-alive channel argument.
template <typename Setter>
void KeepAlive(const Setter& set) {
  set(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepAliveMs);
  set(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepAliveMs);
  set(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
}

// gRPC's read buffer, in bytes. A message that straddles two buffers makes gRPC write to the peer
// before reading on; with the default of 8 KiB, that happens to one query in six.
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

// A client call that is cancelled when a stop is requested.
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

// Passes each message of a stream to `handle`, and returns the first error of either. An error from
// `handle` cancels the call.
template <typename Part, typename Handler>
absl::Status ReadStream(grpc::ClientContext& context, grpc::ClientReader<Part>& reader,
                        const Handler& handle) {
  absl::Status status;
  for (Part part; reader.Read(&part);) {
    if (status.ok()) status = handle(part);
    if (!status.ok()) context.TryCancel();
  }
  status.Update(FromGrpc(reader.Finish()));
  return status;
}

// Calls a function at one point of a call.
class HookInterceptor final : public grpc::experimental::Interceptor {
 public:
  using Point = grpc::experimental::InterceptionHookPoints;
  using Batch = grpc::experimental::InterceptorBatchMethods;

  HookInterceptor(Point point, std::function<void(Batch&)> hook)
      : point_(point), hook_(std::move(hook)) {}

  void Intercept(Batch* batch) override {
    if (batch->QueryInterceptionHookPoint(point_)) hook_(*batch);
    batch->Proceed();
  }

 private:
  const Point point_;
  const std::function<void(Batch&)> hook_;
};

// Initializes gRPC for the life of the process. Otherwise it shuts down with its last channel or
// server, which can wait 10 s for its backup poller thread.
void StartGrpc();

// A channel with its own connection, no proxy and a short reconnect backoff. Set `keep_alive` only
// if the peer is a Listener, since other servers may reject the pings.
std::shared_ptr<grpc::Channel> Dial(const Address& address, const Security& security = {},
                                    bool keep_alive = false,
                                    int max_message_bytes = kMaxMessageBytes);

// The target and the arguments that Dial uses.
std::string DialTarget(const Address& address);
grpc::ChannelArguments DialArguments();
// For a channel that sends this `authorization` header with every call.
using Interceptors =
    std::vector<std::unique_ptr<grpc::experimental::ClientInterceptorFactoryInterface>>;
Interceptors SendingAuthorization(std::string header);

// Returns false on a timeout or a stop request.
bool AwaitConnection(grpc::Channel& channel, double seconds, const std::stop_token& stop = {});

// Ends a server call with that error immediately. Returning the error from the handler would hold
// the thread until the caller read it, which an unauthenticated caller might never do.
void RefuseAtOnce(grpc::ServerContext& context, const absl::Status& error);

absl::string_view HeaderOf(const grpc::ServerContext& context, const char* key);

}  // namespace rodasolo
