#include "bench/wire_peer.h"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <thread>

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "net/grpc/grpc.h"
#include "net/grpc/grpc_service.h"
#include "net/remote_soil/solver.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"

namespace rodasolo {
namespace {

constexpr const char* kPeerFlag = "--wire-peer";
constexpr const char* kPeerPort = "127.0.0.1:0";

class UnarySand final : public GrpcService {
 public:
  UnarySand() : GrpcService(v1::WheelContactService::service_full_name()) {
    Add("QueryWheelContact", host_, &SoilHost::QueryWheelContact);
    Add("SetUp", host_, &SoilHost::SetUp);
  }

 private:
  SoilHost host_{DrySand};
};

class BareEcho final : public v1::WheelContactService::Service {
 public:
  using Request = v1::StreamWheelContactRequest;
  using Response = v1::StreamWheelContactResponse;

  explicit BareEcho(size_t bytes) : response_(Ballast<Response>(bytes)) {}

  grpc::Status StreamWheelContact(grpc::ServerContext* /*context*/,
                                  grpc::ServerReaderWriter<Response, Request>* stream) override {
    for (Request request; stream->Read(&request);) stream->Write(response_);
    return grpc::Status::OK;
  }

 private:
  const Response response_;
};

absl::Status StayWhileWanted(const std::string& address) {
  if (write(STDIN_FILENO, address.data(), address.size()) < 0) return Sent(false);
  while (std::getchar() != EOF) continue;
  return absl::OkStatus();
}

absl::Status PlayRole(const std::string& role, const std::string& detail) {
  if (role == "stream") {
    RODASOLO_ASSIGN_OR_RETURN(const auto server, SoilServer::Start(kPeerPort, DrySand));
    return StayWhileWanted(server->address());
  }
  if (role == "dial_in") {
    const std::jthread solver([&](const std::stop_token& stop) {
      std::ignore = DialIn({detail, "sand"}, DrySand, stop);  // The first step would tell.
    });
    return StayWhileWanted(detail);
  }
  if (role == "echo") {
    StartGrpc();
    BareEcho echo(std::stoul(detail));
    int port = 0;
    const auto server = grpc::ServerBuilder()
                            .AddListeningPort(kPeerPort, grpc::InsecureServerCredentials(), &port)
                            .AddChannelArgument(GRPC_ARG_TCP_MIN_READ_CHUNK_SIZE, kReadBuffer)
                            .RegisterService(&echo)
                            .BuildAndStart();
    return StayWhileWanted(absl::StrCat("127.0.0.1:", port));
  }
  RODASOLO_ASSIGN_OR_RETURN(const auto listener,
                            Listener::Start(kPeerPort, {{role, std::make_shared<UnarySand>()}}));
  return StayWhileWanted(listener->address());
}

}  // namespace

absl::StatusOr<std::unique_ptr<WirePeer>> WirePeer::Start(std::string role, std::string detail) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return absl::ErrnoToStatus(errno, "socketpair");
  }
  std::unique_ptr<WirePeer> peer(new WirePeer);
  peer->socket_ = ends[0];
  std::string program = "/proc/self/exe";
  std::string flag = kPeerFlag;
  const std::array<char*, 5> words = {program.data(), flag.data(), role.data(), detail.data()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  const int error = posix_spawn(&peer->pid_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) return absl::ErrnoToStatus(error, "posix_spawn");

  std::array<char, 256> address{};
  const ssize_t size = read(peer->socket_, address.data(), address.size());
  if (size <= 0) return absl::InternalError("the " + role + " peer did not start");
  peer->address_.assign(address.data(), size);
  return peer;
}

WirePeer::~WirePeer() {
  close(socket_);
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
}

std::optional<int> RunAsWirePeer(int argc, char** argv) {
  if (argc != 4 || std::string(argv[1]) != kPeerFlag) return std::nullopt;
  const absl::Status status = PlayRole(argv[2], argv[3]);
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}

absl::StatusOr<std::unique_ptr<Soil>> DrySand() {
  v1::Soil soil;
  soil.mutable_bekker()->set_preset("dry_sand");
  return MakeBuiltinSoil(soil, ResourceLimits::Unlimited());
}

}  // namespace rodasolo
