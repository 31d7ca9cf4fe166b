#include "net/grpc/health.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/tls_credentials_options.h>

#include <memory>
#include <string>

#include "base/error.h"
#include "net/grpc/grpc.h"

namespace rodasolo {
namespace {

// A certificate names the service, and not the loopback of the container that it runs in.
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
  grpc::GenericStub stub(security.ListensWithTls() && address.IsLoopback()
                             ? DialUnverified(address, security.certificate)
                             : Dial(address, security));
  grpc::ClientContext context;
  context.set_deadline(GrpcDeadline(timeout));
  grpc::CompletionQueue queue;
  const grpc::Slice nothing{std::string()};
  const auto call = stub.PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check",
                                          grpc::ByteBuffer(&nothing, 1), &queue);
  grpc::ByteBuffer response;
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  queue.Shutdown();
  while (queue.Next(&tag, &ok)) continue;
  if (!status.ok()) {
    return absl::UnavailableError(absl::StrCat("nothing answers at ", address.ToString(), " (",
                                               status.error_message(), ")",
                                               security.DialHint(address)));
  }
  grpc::Slice bytes;
  // HealthCheckResponse{status: SERVING}.
  if (response.DumpToSingleSlice(&bytes).ok() &&
      std::string(bytes.begin(), bytes.end()) == "\x08\x01") {
    return absl::OkStatus();
  }
  return absl::UnavailableError(address.ToString() + " is starting or stopping");
}

}  // namespace rodasolo
