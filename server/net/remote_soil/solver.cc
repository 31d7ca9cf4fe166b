#include "net/remote_soil/solver.h"

#include <cstdio>
#include <map>
#include <utility>

#include "base/error.h"
#include "net/grpc/grpc_service.h"
#include "net/grpc/signals.h"

namespace rodasolo {
namespace {

class LawSoil final : public Soil {
 public:
  LawSoil(std::string name, WheelLaw law, BodyLaw body_law)
      : name_(std::move(name)), law_(std::move(law)), body_law_(std::move(body_law)) {}

  std::string Name() const override { return name_; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    shapes_.clear();
    for (const ColliderShape& shape : setup.bodies) shapes_.emplace(shape.id, shape);
    return SoilTraits{.memory = SoilMemory::kStateless, .takes_bodies = body_law_ != nullptr};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) {
      if (wheel.ground) contacts.emplace_back(law_(wheel, query.dt)).wheel_id = wheel.id;
    }
    for (const BodyState& body : query.bodies) {
      if (!body.ground) continue;
      for (const ContactResult& contact : body_law_(body, shapes_.at(body.id), query.dt)) {
        contacts.emplace_back(contact).body_id = body.id;
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override { return std::string(); }

  absl::Status Restore(const std::string& /*saved*/, uint64_t /*epoch*/) override {
    return absl::OkStatus();
  }

 private:
  const std::string name_;
  const WheelLaw law_;
  const BodyLaw body_law_;
  std::map<uint32_t, ColliderShape> shapes_;  // By id.
};

int ExitCodeOf(const absl::Status& status) {
  if (status.ok()) return 0;
  std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
  return 1;
}

}  // namespace

SoilMaker SoilFromLaw(std::string name, WheelLaw law, BodyLaw body_law) {
  return [name = std::move(name), law = std::move(law), body_law = std::move(body_law)] {
    return std::make_unique<LawSoil>(name, law, body_law);
  };
}

NamedService SoilService(SoilHost& host) {
  using Replies = GrpcService::Replies;
  const auto service = std::make_shared<GrpcService>("rodasolo.v1.WheelContactService");
  service->Add("QueryWheelContact", host, &SoilHost::QueryWheelContact);
  service->Add("SetUp", host, &SoilHost::SetUp);
  service->Add("SaveSoil", host, &SoilHost::SaveSoil);
  service->Add("GetDeformation", host, &SoilHost::GetDeformation);
  service->Add("OpenBody", host, &SoilHost::OpenBody);
  service->Add("QueryChassisForces", host, &SoilHost::QueryChassisForces);
  service->Add("TearDown", host, &SoilHost::TearDown);
  service->Add("RestoreSoil", host, &SoilHost::RestoreSoil);
  service->Add("StreamWheelContact", Replies::kMany, [&host](Call& call, ServerStream& stream) {
    return host.StreamWheelContact(call, std::bind_front(&ServerStream::ReadEachStep, &stream),
                                   std::bind_front(&ServerStream::Write, &stream));
  });
  service->Add("AttachSolver", Replies::kMany, [&host](Call& /*call*/, ServerStream& stream) {
    return host.AttachSolver({std::bind_front(&ServerStream::ReadEachStep, &stream),
                              std::bind_front(&ServerStream::Write, &stream),
                              std::bind_front(&ServerStream::Cancel, &stream)});
  });
  return {service->name(), service};
}

absl::StatusOr<std::unique_ptr<SoilServer>> SoilServer::Start(const std::string& address,
                                                              SoilMaker make_soil,
                                                              const Security& security) {
  std::unique_ptr<SoilServer> server(new SoilServer(std::move(make_soil), {}));
  RODASOLO_RETURN_IF_ERROR(server->Listen(address, security));
  return server;
}

absl::Status SoilServer::Listen(const std::string& address, const Security& security) {
  const ListenerSettings settings{.security = security, .for_streams = true};
  RODASOLO_ASSIGN_OR_RETURN(listener_, Listener::Start(address, {SoilService(host_)}, settings));
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<SolverPort>> SolverPort::Start(const std::string& address,
                                                              const Security& security) {
  auto port = std::make_unique<SolverPort>();
  RODASOLO_RETURN_IF_ERROR(port->server_.Listen(address, security));
  return port;
}

int ServeSoil(const std::string& address, SoilMaker make_soil,
              const absl::StatusOr<Security>& security) {
  if (!security.ok()) return ExitCodeOf(security.status());
  const StopSignals signals;
  absl::StatusOr<std::unique_ptr<SoilServer>> server =
      SoilServer::Start(address, std::move(make_soil), *security);
  if (!server.ok()) return ExitCodeOf(server.status());
  signals.AnnounceAndWait((*server)->address(), "");
  signals.Run([&] { server->reset(); });
  return 0;
}

int AttachSoil(const std::string& server, const std::string& name, const SoilMaker& make_soil,
               const absl::StatusOr<Security>& security) {
  if (!security.ok()) return ExitCodeOf(security.status());
  DialInSettings settings{.server = server, .name = name, .security = *security};
  settings.on_attached = [&] {
    std::printf("attached to %s as %s\n", server.c_str(), name.c_str());
    std::fflush(stdout);
  };
  settings.on_waiting = [](const std::string& why) {
    std::fprintf(stderr, "waiting: %s\n", why.c_str());
  };
  const StopSignals signals;
  absl::Status status;
  signals.Run([&] {
    status = CatchExceptions([&] { return DialIn(settings, make_soil, signals.token()); });
  });
  return ExitCodeOf(status);
}

}  // namespace rodasolo
