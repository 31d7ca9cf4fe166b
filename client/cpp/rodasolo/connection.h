// The client's private side: its channel, and how a call is tried.
#pragma once

#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "net/grpc/grpc.h"
#include "rodasolo/client.h"
#include "rodasolo/recording_alarms.h"
#include "rodasolo/v1/simulation_service.grpc.pb.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"

namespace rodasolo {

class Connection {
 public:
  using Simulations = v1::SimulationService::Stub;
  using Soils = v1::WheelContactService::Stub;
  template <typename Stub, typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

  enum class Tries : uint8_t { kOnce, kUntilAnswered };

  Connection(const Address& address, const ClientSettings& settings, const Security& security)
      : address_(address.ToString()),
        settings_(settings),
        hint_(security.DialHint(address)),
        channel_(Dial(address, security, /*keep_alive=*/true)),
        simulations_(channel_),
        soils_(channel_) {}

  absl::Status Await() {
    if (AwaitConnection(*channel_, settings_.connect_timeout)) return absl::OkStatus();
    return absl::UnavailableError(
        absl::StrCat("no server answered at ", address_, " within ", settings_.connect_timeout,
                     " s; start one with `rodasolo serve --listen ", address_, "`", hint_));
  }

  bool IsUp() { return channel_->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_READY; }

  void Limit(grpc::ClientContext& context) const {
    if (settings_.timeout) context.set_deadline(GrpcDeadline(*settings_.timeout));
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Ask(Method<Stub, Request, Response> method, const Request& request,
                               Tries tries, const std::stop_token& stop = {}) {
    for (int retry = 0;; ++retry) {
      if (absl::Status connected = Await(); !connected.ok()) return connected;
      StoppableCall call(stop);
      grpc::ClientContext& context = *call.context();
      Limit(context);
      Response response;
      absl::Status status = FromGrpc((stub<Stub>().*method)(&context, request, &response));
      if (status.ok()) return response;
      if (tries == Tries::kOnce || stop.stop_requested() || retry >= settings_.retries ||
          !WasLost(status, context)) {
        return status;
      }
    }
  }

  RecordingAlarms& alarms() { return alarms_; }

  template <typename Stub>
  Stub& stub() {
    if constexpr (std::is_same_v<Stub, Simulations>) {
      return simulations_;
    } else {
      return soils_;
    }
  }

 private:
  // A soil's failure has the network's codes too, but comes with Step's trailer.
  static bool WasLost(const absl::Status& status, const grpc::ClientContext& context) {
    if (absl::IsCancelled(status)) return true;
    return (absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status)) &&
           !context.GetServerTrailingMetadata().contains(kStepsDoneTrailer);
  }

  const std::string address_;
  const ClientSettings settings_;
  const std::string hint_;
  const std::shared_ptr<grpc::Channel> channel_;
  Simulations simulations_;
  Soils soils_;
  RecordingAlarms alarms_;
};

}  // namespace rodasolo
