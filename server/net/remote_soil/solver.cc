#include "net/remote_soil/solver.h"

#include <cstdio>
#include <utility>

#include "base/error.h"
#include "net/grpc/signals.h"
#include "net/remote_soil/soil_service.h"

namespace rodasolo {
namespace {

class LawSoil final : public Soil {
 public:
  LawSoil(std::string name, WheelLaw law) : name_(std::move(name)), law_(std::move(law)) {}

  std::string Name() const override { return name_; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    return SoilTraits{.memory = SoilMemory::kStateless};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) {
      if (wheel.ground) contacts.emplace_back(law_(wheel, query.dt)).wheel_id = wheel.id;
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
};

int ExitCodeOf(const absl::Status& status) {
  if (status.ok()) return 0;
  std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
  return 1;
}

}  // namespace

SoilMaker SoilFromLaw(std::string name, WheelLaw law) {
  return [name = std::move(name), law = std::move(law)] {
    return std::make_unique<LawSoil>(name, law);
  };
}

absl::StatusOr<std::unique_ptr<SoilServer>> SoilServer::Start(const std::string& address,
                                                              SoilMaker make_soil,
                                                              const Security& security) {
  std::unique_ptr<SoilServer> server(new SoilServer(std::move(make_soil)));
  RODASOLO_ASSIGN_OR_RETURN(server->listener_,
                            Listener::Start(address, {SoilService(server->host_)},
                                            {.security = security, .for_streams = true}));
  return server;
}

int ServeSoil(const std::string& address, SoilMaker make_soil,
              const absl::StatusOr<Security>& security) {
  if (!security.ok()) return ExitCodeOf(security.status());
  const StopSignals signals;
  absl::StatusOr<std::unique_ptr<SoilServer>> server =
      SoilServer::Start(address, std::move(make_soil), *security);
  if (!server.ok()) return ExitCodeOf(server.status());
  signals.Serve((*server)->address(), [&] { server->reset(); });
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
  signals.Run(
      [&] { status = Guarded([&] { return DialIn(settings, make_soil, signals.token()); }); });
  return ExitCodeOf(status);
}

}  // namespace rodasolo
