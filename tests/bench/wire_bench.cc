// The wire's cost: a step on dry sand that another process serves over loopback, less the same step
// embedded. Its baseline is a bare gRPC stream that echoes messages of the same sizes.
#include "bench/wire_bench.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/machine.h"
#include "bench/scenes.h"
#include "bench/wire_peer.h"
#include "io/wire/contact.h"
#include "net/grpc/grpc.h"
#include "net/remote_soil/remote_soil.h"
#include "net/remote_soil/solver.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "service/soil/soil_session.h"

namespace rodasolo {
namespace {

constexpr int kTurns = 60;
constexpr int kTripsInTurn = 50;

struct MessageSizes {
  size_t out = 0;  // Bytes.
  size_t back = 0;
};

// Dry sand behind the messages that a solver would get, with no socket. It notes their sizes.
class WeighingSoil final : public Soil {
 public:
  WeighingSoil(std::unique_ptr<Soil> sand, MessageSizes& sizes)
      : served_(std::move(sand)), sizes_(sizes) {}

  std::string Name() const override { return "weighing"; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    name_ = setup.simulation;
    v1::SoilTraits traits;
    RODASOLO_RETURN_IF_ERROR(served_.SetUp(setup, &traits));
    return SoilTraits{.memory = SoilMemory::kRollback};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    v1::QueryWheelContactRequest request;
    v1::QueryWheelContactResponse response;
    QueryToProto(query, name_, &request);
    RODASOLO_RETURN_IF_ERROR(served_.QueryWheelContact(request, &response, {}));
    sizes_ = {request.ByteSizeLong(), response.ByteSizeLong()};
    return AnswerFromProto(response, query.wheels, contacts);
  }

 private:
  ServedSoil served_;
  MessageSizes& sizes_;
  std::string name_;
};

absl::StatusOr<MessageSizes> SizesOfAStep() {
  MessageSizes sizes;
  const auto weigh =
      [&](const v1::Soil& /*soil*/,
          const ResourceLimits& /*limits*/) -> absl::StatusOr<std::unique_ptr<Soil>> {
    RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> sand, DrySand());
    return std::make_unique<WeighingSoil>(std::move(sand), sizes);
  };
  RODASOLO_RETURN_IF_ERROR(OnTheHills(FourWheels("ray"), kSandSoil, weigh).status());
  return sizes;
}

class EchoStream {
 public:
  using Request = v1::StreamWheelContactRequest;
  using Response = v1::StreamWheelContactResponse;

  EchoStream(const Address& address, size_t bytes)
      : stub_(Dial(address)),
        stream_(stub_.StreamWheelContact(&context_)),
        request_(Ballast<Request>(bytes)) {}

  ~EchoStream() {
    stream_->WritesDone();
    std::ignore = stream_->Finish();
  }

  absl::Status Step() { return Sent(stream_->Write(request_) && stream_->Read(&response_)); }

 private:
  v1::WheelContactService::Stub stub_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> stream_;
  const Request request_;
  Response response_;
};

class Laps {
 public:
  template <typename Stepped>
  absl::Status TakeTurn(Stepped& stepped) {
    for (int i = 0; i < kTripsInTurn; ++i) {
      const WallClock::time_point start = WallClock::now();
      RODASOLO_RETURN_IF_ERROR(stepped.Step());
      micros_.push_back(1e6 * SecondsSince(start));
    }
    return absl::OkStatus();
  }

  // µs.
  double Quantile(double share) {
    const auto at = micros_.begin() + static_cast<int>(share * static_cast<double>(micros_.size()));
    std::ranges::nth_element(micros_, at);
    return *at;
  }

 private:
  std::vector<double> micros_;
};

// The three take turns, so that whatever else the machine does falls on each alike. The figures are
// in the counters: medians of single steps, but for the two 99th percentiles.
absl::Status TimeWire(benchmark::State& timer, const std::string& role) {
  std::unique_ptr<SolverPort> port;
  if (role == "dial_in") {
    RODASOLO_ASSIGN_OR_RETURN(port, SolverPort::Start("127.0.0.1:0"));
  }
  RODASOLO_ASSIGN_OR_RETURN(const auto solver, WirePeer::Start(role, port ? port->address() : ""));
  const std::string soil =
      port ? "{remote: {name: sand}}" : "{remote: {address: '" + solver->address() + "'}}";
  RODASOLO_ASSIGN_OR_RETURN(const auto served,
                            OnTheHills(FourWheels("ray"), soil,
                                       [&](const v1::Soil& settings, const ResourceLimits& limits) {
                                         return MakeRemoteSoil(settings.remote(), limits, {},
                                                               port ? port->solvers() : nullptr);
                                       }));
  RODASOLO_ASSIGN_OR_RETURN(const auto embedded, OnTheHills(FourWheels("ray"), kSandSoil));

  RODASOLO_ASSIGN_OR_RETURN(const MessageSizes sizes, SizesOfAStep());
  RODASOLO_ASSIGN_OR_RETURN(const auto mirror, WirePeer::Start("echo", absl::StrCat(sizes.back)));
  RODASOLO_ASSIGN_OR_RETURN(const Address address, ParseAddress(mirror->address()));
  EchoStream echo(address, sizes.out);

  Laps on_wire;
  Laps in_process;
  Laps bare;
  for ([[maybe_unused]] const auto turn : timer) {
    RODASOLO_RETURN_IF_ERROR(on_wire.TakeTurn(*served));
    RODASOLO_RETURN_IF_ERROR(in_process.TakeTurn(*embedded));
    RODASOLO_RETURN_IF_ERROR(bare.TakeTurn(echo));
  }
  const double wire = on_wire.Quantile(0.5) - in_process.Quantile(0.5);
  timer.counters = {{"step_us", on_wire.Quantile(0.5)},
                    {"step_p99_us", on_wire.Quantile(0.99)},
                    {"embedded_us", in_process.Quantile(0.5)},
                    {"wire_us", wire},
                    {"echo_us", bare.Quantile(0.5)},
                    {"echo_p99_us", bare.Quantile(0.99)},
                    {"wire_over_echo", wire / bare.Quantile(0.5)},
                    {"bytes_out", static_cast<double>(sizes.out)},
                    {"bytes_back", static_cast<double>(sizes.back)}};
  return absl::OkStatus();
}

}  // namespace

void AddWireBenchmarks(bool& failed) {
  for (const std::string role : {"stream", "dial_in", "unary"}) {
    const auto time = [role](benchmark::State& timer) { return TimeWire(timer, role); };
    AddRow(("remote/" + role).c_str(), failed, time)->Iterations(kTurns)->UseRealTime();
  }
  // As under `--threads 1`, or on a full machine: the body side sleeps while it waits.
  const auto asleep = [](benchmark::State& timer) {
    const int usual = ComputeThreads();
    SetComputeThreads(1);
    absl::Status status = TimeWire(timer, "stream");
    SetComputeThreads(usual);
    return status;
  };
  AddRow("remote/no_spin", failed, asleep)->Iterations(kTurns)->UseRealTime();
}

}  // namespace rodasolo
