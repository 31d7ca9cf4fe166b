#include "net/grpc/grpc.h"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <limits>
#include <mutex>
#include <utility>

#include "absl/synchronization/mutex.h"

namespace rodasolo {
namespace {

// gRPC's own call credentials refuse a plain link, such as one on loopback.
class TokenSender final : public grpc::experimental::ClientInterceptorFactoryInterface {
 public:
  explicit TokenSender(std::string header) : header_(std::move(header)) {}

  grpc::experimental::Interceptor* CreateClientInterceptor(
      grpc::experimental::ClientRpcInfo* /*call*/) override {
    return new HookInterceptor(
        HookInterceptor::Point::PRE_SEND_INITIAL_METADATA, [this](auto& batch) {
          batch.GetSendInitialMetadata()->emplace(kAuthorizationKey, header_);
        });
  }

 private:
  const std::string header_;
};

}  // namespace

void StartGrpc() {
  static std::once_flag started;
  std::call_once(started, [] {
#ifdef NDEBUG
    // This is Abseil's default for a release build. Debian's build leaves the detection on, which
    // takes a global lock around each of gRPC's locks.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
#endif
    grpc_init();
  });
}

// The scheme stops gRPC from mistaking a host's name for one.
std::string DialTarget(const Address& address) { return "dns:///" + address.ToString(); }

grpc::ChannelArguments DialArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 200);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 500);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // Only the caller knows when one is safe.
  arguments.SetInt(GRPC_ARG_TCP_MIN_READ_CHUNK_SIZE, kReadBuffer);
  // A server keeps a client's bodies only while it is connected, so an idle channel must stay so.
  arguments.SetInt(GRPC_ARG_CLIENT_IDLE_TIMEOUT_MS, std::numeric_limits<int>::max());
  return arguments;
}

Interceptors SendingAuthorization(std::string header) {
  Interceptors interceptors;
  interceptors.push_back(std::make_unique<TokenSender>(std::move(header)));
  return interceptors;
}

std::shared_ptr<grpc::Channel> Dial(const Address& address, const Security& security,
                                    bool keep_alive, int max_message_bytes) {
  StartGrpc();
  grpc::ChannelArguments arguments = DialArguments();
  if (keep_alive) KeepAlive([&](const char* key, int value) { arguments.SetInt(key, value); });
  arguments.SetMaxReceiveMessageSize(max_message_bytes);
  return grpc::experimental::CreateCustomChannelWithInterceptors(
      DialTarget(address),
      security.DialsWithTls(address)
          ? grpc::SslCredentials({.pem_root_certs = security.authorities.value_or("")})
          : grpc::InsecureChannelCredentials(),
      arguments,
      security.token.empty() ? Interceptors() : SendingAuthorization(security.Authorization()));
}

bool AwaitConnection(grpc::Channel& channel, double seconds, const std::stop_token& stop) {
  const WallClock::time_point start = WallClock::now();
  while (!stop.stop_requested()) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return true;
    const double left = seconds - SecondsSince(start);
    if (left <= 0) break;
    channel.WaitForStateChange(state, GrpcDeadline(std::min(left, 0.05)));
  }
  return false;
}

void RefuseAtOnce(grpc::ServerContext& context, const absl::Status& error) {
  grpc_call_cancel_with_status(context.c_call(), static_cast<grpc_status_code>(error.code()),
                               SendableMessage(error).c_str(), nullptr);
}

absl::string_view HeaderOf(const grpc::ServerContext& context, const char* key) {
  const auto& headers = context.client_metadata();
  const auto found = headers.find(key);
  if (found == headers.end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace rodasolo
