#include "net/grpc/listener.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/health_check_service_server_builder_option.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/support/server_interceptor.h>
#include <grpcpp/version_info.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "net/grpc/grpc.h"
#include "net/grpc/health_service.h"
#include "net/grpc/poller.h"
#include "net/grpc/reflection_service.h"
#include "net/grpc/tcp_port.h"

namespace rodasolo {
namespace {

constexpr int kSpareThreads = 64;  // For polling and refusing, besides those of open calls.

constexpr uint64_t kMaxUnauthenticatedConnections = 1024;
// Bytes that a caller may send on a call before its handler reads them.
constexpr int kUnreadWindow = 64 << 10;

// A program that links gRPC's own reflection would otherwise get it on this port too.
class NoReflection final : public grpc::ServerBuilderOption {
 public:
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    std::erase_if(*plugins,
                  [](const auto& each) { return each->name() == "proto_server_reflection"; });
  }
};

using Authenticator = std::function<absl::Status(const grpc::ServerContext&)>;

// gRPC itself answers a call to a method that no service has, so its caller is checked here.
class UnknownMethodCheck final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit UnknownMethodCheck(Authenticator authenticate)
      : authenticate_(std::move(authenticate)) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    if (call->method()[0] == '/') return nullptr;  // gRPC names the others "unknown".
    auto& context = static_cast<grpc::ServerContext&>(*call->server_context());
    const auto check = [this, &context](auto& /*batch*/) {
      if (const absl::Status status = authenticate_(context); !status.ok())
        RefuseAtOnce(context, status);
    };
    return new HookInterceptor(HookInterceptor::Point::POST_RECV_INITIAL_METADATA, check);
  }

 private:
  const Authenticator authenticate_;
};

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const Security& security) {
  if (!security.ListensWithTls()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({security.key, security.certificate});
  return grpc::SslServerCredentials(options);
}

void ConfigureTransport(grpc::ServerBuilder& builder, const LimitSettings& limits) {
  builder.AddChannelArgument(GRPC_ARG_TCP_MIN_READ_CHUNK_SIZE, kReadBuffer);
  builder.SetMaxReceiveMessageSize(limits.message_bytes());
  // Left to itself, gRPC widens every call's window to 4 MiB or more, authenticated or not. The
  // window of a message that is being read is still 1 MiB.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kUnreadWindow);
  // Past this, gRPC ends calls to free the buffers of messages that are arriving.
  const uint64_t buffer_mb = std::max({limits.memory_mb / 4, 4 * limits.message_mb, uint64_t{256}});
  builder.SetResourceQuota(
      grpc::ResourceQuota()
          .SetMaxThreads(static_cast<int>(std::min<uint64_t>(limits.calls, 1 << 20)) +
                         HealthService::kMaxWatchers + kSpareThreads)
          .Resize(buffer_mb * kMebibyte));
  // gRPC would decompress a whole message before checking its size.
  for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP}) {
    builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
  }
  // Otherwise a solver whose machine has died would hold its name for hours.
  KeepAlive([&](const char* key, int value) { builder.AddChannelArgument(key, value); });
  // By default, gRPC drops a client that pings with no call open.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
}

// "host:port", from gRPC's "ipv4:127.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
std::string PeerAddress(const grpc::ServerContext& context) {
  const std::string uri = context.peer();
  return absl::StrReplaceAll(uri.substr(uri.find(':') + 1), {{"%5B", "["}, {"%5D", "]"}});
}

}  // namespace

void SendGrpcLogTo([[maybe_unused]] std::function<void(const std::string& line)> log) {
#if GRPC_CPP_VERSION_MAJOR == 1 && \
    GRPC_CPP_VERSION_MINOR < 65  // Later releases log through Abseil.
  static auto& sink = *new std::function<void(const std::string&)>;  // gRPC's threads outlive main.
  sink = std::move(log);
  gpr_set_log_function([](gpr_log_func_args* line) { sink(line->message); });
#endif
}

Listener::Listener(const ListenerSettings& settings)
    : security_(settings.security),
      in_process_{.token = RandomId(RandomId(""))},
      monitor_(settings.limits.settings().calls) {}

absl::StatusOr<std::unique_ptr<Listener>> Listener::Start(const std::string& address,
                                                          std::vector<NamedService> services,
                                                          const ListenerSettings& settings) {
  const absl::StatusOr<Address> parsed = ParseAddress(address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(parsed.status(), "the address to listen on "));
  const std::string failure = "cannot listen on " + address + ": ";
  RODASOLO_RETURN_IF_ERROR(Prefixed(settings.security.CheckMayListen(*parsed), failure));
  auto port = TcpPort::Open(*parsed, {.max_authenticated = settings.limits.settings().connections,
                                      .max_unauthenticated = kMaxUnauthenticatedConnections,
                                      .dual_stack = true});
  RODASOLO_RETURN_IF_ERROR(Prefixed(port.status(), failure));

  StartGrpc();
  std::unique_ptr<Listener> listener(new Listener(settings));
  listener->port_ = *std::move(port);
  listener->address_ = listener->port_->address().ToString();
  listener->services_ = std::move(services);
  grpc::ServerBuilder builder;
  ConfigureTransport(builder, settings.limits.settings());
  // gRPC's own listener can neither limit its connections nor expose their sockets.
  const std::shared_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor =
      builder.experimental().AddExternalConnectionAcceptor(
          grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
          CredentialsOf(settings.security));
  listener->Register(builder, settings);
  listener->server_ = builder.BuildAndStart();
  if (listener->server_ == nullptr) return absl::UnavailableError(failure + "gRPC did not start");
  if (listener->poller_ != nullptr) listener->poller_->Start();
  listener->port_->StartAccepting([acceptor](const TcpPort::Accepted& accepted) {
    // A ping cannot overtake data that the peer does not read, so unsent data needs a timeout too.
    const int timeout = 2 * kKeepAliveMs;
    setsockopt(accepted.descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout, sizeof timeout);
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection{
        .listener_fd = accepted.listener, .fd = accepted.descriptor};
    acceptor->HandleNewConnection(&connection);
  });
  return listener;
}

void Listener::Register(grpc::ServerBuilder& builder, const ListenerSettings& settings) {
  if (settings.for_streams) poller_ = std::make_unique<Poller>(builder);
  std::set<std::string> names;
  for (const NamedService& named : services_) names.insert(named.name);
  health_ = std::make_shared<HealthService>(names, settings.ready);
  services_.push_back({health_->name(), health_});
  names.insert(health_->name());
  for (const auto& version : ReflectionServices(names)) {
    services_.push_back({version->name(), version});
  }
  const Authenticator authenticate = std::bind_front(&Listener::Authenticate, this);
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> checks;
  checks.push_back(std::make_unique<UnknownMethodCheck>(authenticate));
  builder.experimental().SetInterceptorCreators(std::move(checks));
  for (const auto& [name, service] : services_) {
    if (auto* own = dynamic_cast<GrpcService*>(service.get())) {
      own->UsePort({.authenticate = authenticate,
                    .monitor = &monitor_,
                    .limits = &settings.limits,
                    .poller = poller_.get()});
    }
    builder.RegisterService(service.get());
  }
  // The program may have enabled gRPC's built-in services for its other servers.
  builder.SetOption(std::make_unique<grpc::HealthCheckServiceServerBuilderOption>(nullptr));
  builder.SetOption(std::make_unique<NoReflection>());
}

absl::Status Listener::Authenticate(const grpc::ServerContext& context) const {
  const absl::string_view header = HeaderOf(context, kAuthorizationKey);
  if (!header.empty() && in_process_.CheckCaller(header, /*is_owner=*/false).ok()) {
    return absl::OkStatus();
  }
  const std::string peer = PeerAddress(context);
  ConnectionTable& connections = port_->connections();
  absl::Status status = security_.CheckCaller(header, connections.IsOwner(peer));
  if (status.ok()) status = connections.MarkAuthenticated(peer);
  if (!status.ok()) connections.CountUnauthenticatedCall(peer);
  return status;
}

void Listener::SetReady(bool ready) { health_->SetReady(ready); }

std::shared_ptr<grpc::Channel> Listener::InProcessChannel() const {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return server_->experimental().InProcessChannelWithInterceptors(
      arguments, SendingAuthorization(in_process_.Authorization()));
}

Listener::~Listener() {
  port_->StopAccepting();
  // The grace period lets calls that were just told to end send their status.
  if (server_ != nullptr) server_->Shutdown(GrpcDeadline(0.1));
}

}  // namespace rodasolo
