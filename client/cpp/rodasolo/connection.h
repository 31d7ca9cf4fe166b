// Private to the client library: its channel and its retry policy.
#pragma once

#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/disk.h"
#include "net/grpc/grpc.h"
#include "rodasolo/client.h"
#include "rodasolo/recording_errors.h"
#include "rodasolo/v1/simulation_service.grpc.pb.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"

namespace rodasolo {

class Connection {
 public:
  using Simulations = v1::SimulationService::Stub;
  using Soils = v1::WheelContactService::Stub;
  template <typename Stub, typename Request, typename Response>
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

  enum class Retry : uint8_t { kNever, kIfLost };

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

  void SetDeadline(grpc::ClientContext& context) const {
    if (settings_.timeout) context.set_deadline(GrpcDeadline(*settings_.timeout));
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Invoke(Method<Stub, Request, Response> method, const Request& request,
                                  Retry policy, const std::stop_token& stop = {}) {
    for (int retry = 0;; ++retry) {
      if (absl::Status connected = Await(); !connected.ok()) return connected;
      StoppableCall call(stop);
      grpc::ClientContext& context = *call.context();
      SetDeadline(context);
      Response response;
      absl::Status status = FromGrpc((stub<Stub>().*method)(&context, request, &response));
      if (status.ok()) return response;
      if (policy == Retry::kNever || stop.stop_requested() || retry >= settings_.retries ||
          !WasLost(status, context)) {
        return status;
      }
    }
  }

  RecordingErrors& recording_errors() { return errors_; }

  template <typename Stub>
  Stub& stub() {
    if constexpr (std::is_same_v<Stub, Simulations>) {
      return simulations_;
    } else {
      return soils_;
    }
  }

 private:
  // A soil's failure uses the same codes as a network failure, but comes with Step's trailer.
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
  RecordingErrors errors_;
};

// Writes the rest of a stream, and returns the first error from either the sink or the call.
template <typename Response>
absl::Status WriteStream(grpc::ClientContext& context, grpc::ClientReader<Response>& reader,
                         const ByteSink& write) {
  return ReadStream(context, reader, [&](const Response& part) { return write(part.data()); });
}

using Simulations = Connection::Simulations;
using Soils = Connection::Soils;
inline constexpr auto kNoRetry = Connection::Retry::kNever;
inline constexpr auto kRetryIfLost = Connection::Retry::kIfLost;

}  // namespace rodasolo
