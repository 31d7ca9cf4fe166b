#include "net/gateway/gateway.h"

// Boost 1.74's Asio needs <utility> first.
// clang-format off
#include <utility>
// clang-format on

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "base/error.h"
#include "net/gateway/connection.h"
#include "net/grpc/address.h"

namespace rodasolo {
namespace {

namespace asio = boost::asio;

// Each may hold a request's header in memory.
constexpr uint64_t kMaxUnauthenticatedWebConnections = 256;

absl::StatusOr<std::unique_ptr<TcpPort>> OpenWebPort(const Address& address,
                                                     const GatewaySettings& settings) {
  RODASOLO_RETURN_IF_ERROR(settings.security.CheckMayListen(address));
  return TcpPort::Open(address, {.max_authenticated = settings.limits.connections,
                                 .max_unauthenticated = kMaxUnauthenticatedWebConnections});
}

}  // namespace

struct Gateway::Parts {
  GatewayShared shared;
  asio::executor_work_guard<asio::io_context::executor_type> accepting{
      shared.context.get_executor()};
  std::thread thread;
};

Gateway::Gateway() : parts_(std::make_unique<Parts>()) {}

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(const GatewaySettings& settings,
                                                        std::shared_ptr<grpc::Channel> channel) {
  const absl::StatusOr<Address> address = ParseAddress(settings.address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(address.status(), "the address for HTTP "));
  std::unique_ptr<Gateway> gateway(new Gateway);
  Parts& parts = *gateway->parts_;
  GatewayShared& shared = parts.shared;
  shared.settings = settings;
  RODASOLO_ASSIGN_OR_RETURN(shared.identity, MakeTlsIdentity(settings.security));
  absl::StatusOr<std::unique_ptr<TcpPort>> port = OpenWebPort(*address, settings);
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(port.status(), "cannot serve HTTP on ", settings.address, ": "));
  shared.port = *std::move(port);
  const bool any_name = !address->IsLoopback() && !settings.security.token.empty();
  RODASOLO_ASSIGN_OR_RETURN(shared.origins, OriginPolicy::Make(settings.origins, any_name));
  gateway->address_ = shared.port->address().ToString();
  shared.exchange.emplace(std::move(channel), shared.settings,
                          [&shared](Task task) { asio::post(shared.context, std::move(task)); });
  shared.port->StartAccepting([&shared](const TcpPort::Accepted& accepted) {
    asio::post(shared.context, Task([&shared, accepted] { OpenConnection(shared, accepted); }));
  });
  parts.thread = std::thread([&shared] { shared.context.run(); });
  return gateway;
}

Gateway::~Gateway() {
  if (!parts_->thread.joinable()) return;
  parts_->shared.port->StopAccepting();
  asio::post(parts_->shared.context, Task([this] { CloseConnections(parts_->shared); }));
  parts_->accepting.reset();
  parts_->thread.join();
}

}  // namespace rodasolo
