#include "net/gateway/gateway.h"

#include <boost/asio/post.hpp>
#include <utility>

#include "base/error.h"
#include "net/gateway/connection.h"
#include "service/call/address.h"

namespace rodasolo {
namespace {

namespace asio = boost::asio;

// Each may hold a request's header in memory.
constexpr uint64_t kMaxUnauthenticatedWebConnections = 256;

}  // namespace

Gateway::Gateway() : shared_(std::make_unique<GatewayShared>()) {}

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(const GatewaySettings& settings,
                                                        std::shared_ptr<grpc::Channel> channel) {
  const absl::StatusOr<Address> address = ParseAddress(settings.address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(address.status(), "the address for HTTP "));
  std::unique_ptr<Gateway> gateway(new Gateway);
  GatewayShared& shared = *gateway->shared_;
  shared.settings = settings;
  RODASOLO_ASSIGN_OR_RETURN(shared.identity, MakeTlsIdentity(settings.security));
  const std::string failure = "cannot serve HTTP on " + settings.address + ": ";
  RODASOLO_RETURN_IF_ERROR(Prefixed(settings.security.CheckMayListen(*address), failure));
  auto port = TcpPort::Open(*address, {.max_authenticated = settings.limits.connections,
                                       .max_unauthenticated = kMaxUnauthenticatedWebConnections});
  RODASOLO_RETURN_IF_ERROR(Prefixed(port.status(), failure));
  shared.port = *std::move(port);
  const bool any_name = !address->IsLoopback() && !settings.security.token.empty();
  RODASOLO_ASSIGN_OR_RETURN(shared.origins, OriginPolicy::Make(settings.origins, any_name));
  gateway->address_ = shared.port->address().ToString();
  shared.relay_channel.emplace(std::move(channel), shared.settings, [&shared](Task task) {
    asio::post(shared.context, std::move(task));
  });
  shared.port->StartAccepting([&shared](const TcpPort::Accepted& accepted) {
    asio::post(shared.context, Task([&shared, accepted] { OpenConnection(shared, accepted); }));
  });
  shared.thread = std::thread([&shared] { shared.context.run(); });
  return gateway;
}

Gateway::~Gateway() {
  if (!shared_->thread.joinable()) return;
  shared_->port->StopAccepting();
  asio::post(shared_->context, Task([this] { CloseConnections(*shared_); }));
  shared_->accepting.reset();
  shared_->thread.join();
}

}  // namespace rodasolo
