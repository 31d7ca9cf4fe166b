#include "net/grpc/health.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/impl/codegen/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "net/grpc/grpc.h"
#include "rodasolo/standard/grpc/health/v1/health.pb.h"

namespace rodasolo {
namespace {

// The certificate names the service, and not the loopback address of its container.
std::shared_ptr<grpc::Channel> DialUnverified(const Address& address, const std::string& roots) {
  namespace tls = grpc::experimental;
  StartGrpc();
  tls::TlsChannelCredentialsOptions options;
  options.set_certificate_provider(std::make_shared<tls::StaticDataCertificateProvider>(roots));
  options.watch_root_certs();
  options.set_verify_server_certs(false);
  options.set_check_call_host(false);
  options.set_certificate_verifier(std::make_shared<tls::NoOpCertificateVerifier>());
  return grpc::CreateCustomChannel(DialTarget(address), tls::TlsCredentials(options),
                                   DialArguments());
}

}  // namespace

absl::Status CheckHealth(const Address& address, Security security, double timeout) {
  security.token.clear();
  namespace health = standard::grpc::health::v1;
  const auto channel = security.ListensWithTls() && address.IsLoopback()
                           ? DialUnverified(address, security.certificate)
                           : Dial(address, security);
  grpc::ClientContext context;
  context.set_deadline(GrpcDeadline(timeout));
  health::HealthCheckResponse response;
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      channel.get(), {"/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC},
      &context, health::HealthCheckRequest(), &response);
  if (!status.ok()) {
    return absl::UnavailableError(absl::StrCat("nothing answers at ", address.ToString(), " (",
                                               status.error_message(), ")",
                                               security.DialHint(address)));
  }
  if (response.status() == health::HealthCheckResponse::SERVING) return absl::OkStatus();
  return absl::UnavailableError(address.ToString() + " is starting or stopping");
}

}  // namespace rodasolo
