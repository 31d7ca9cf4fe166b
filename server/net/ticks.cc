#include "net/ticks.h"

namespace rodasolo {
namespace {

constexpr size_t kLargestTick = 16 << 10;  // Bytes.

template <typename Host, typename Request, typename Response>
absl::Status AnswerTick(Host& host, absl::Status (Host::*handler)(Call&, const Request&, Response*),
                        const char* method, Gate& gate, Call& call, const std::string& in,
                        std::string& out) {
  Request request;
  Response response;
  if (in.size() > kLargestTick || !request.ParseFromString(in)) return WouldWait();
  // The socket has authenticated.
  absl::Status status = gate.Pass(method, absl::OkStatus(),
                                  [&] { return (host.*handler)(call, request, &response); });
  if (status.ok()) response.SerializeToString(&out);
  return status;
}

}  // namespace

Shortcut TickShortcut(SimulationHost& simulations, SoilHost& soils, Gate& gate) {
  return [&](const std::string& path, Call& call, const std::string& in, std::string& out) {
    if (path == "/rodasolo.v1.SimulationService/Step") {
      return AnswerTick(simulations, &SimulationHost::Step, "Step", gate, call, in, out);
    }
    if (path == "/rodasolo.v1.WheelContactService/QueryChassisForces") {
      return AnswerTick(soils, &SoilHost::QueryChassisForces, "QueryChassisForces", gate, call, in,
                        out);
    }
    if (path == "/rodasolo.v1.WheelContactService/QueryWheelContact") {
      return AnswerTick(soils, &SoilHost::QueryWheelContact, "QueryWheelContact", gate, call, in,
                        out);
    }
    return WouldWait();
  };
}

}  // namespace rodasolo
