#include <optional>
#include <utility>

#include "base/error.h"
#include "io/wire/arena.h"
#include "io/wire/contact.h"
#include "net/grpc/grpc.h"
#include "net/remote_soil/query_stream.h"
#include "net/remote_soil/solver_link.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"

namespace rodasolo {
namespace {

class DialledLink final : public SolverLink {
 public:
  DialledLink(const Address& address, const Security& security, int max_message_bytes,
              double query_timeout, std::stop_token stop)
      : query_timeout_(query_timeout),
        stop_(std::move(stop)),
        address_(address.ToString()),
        max_message_bytes_(max_message_bytes),
        sends_token_(!security.token.empty()),
        hint_(security.DialHint(address)),
        channel_(Dial(address, security, /*keep_alive=*/false, max_message_bytes)),
        stub_(channel_) {}

  bool Connect(double timeout) override { return AwaitConnection(*channel_, timeout, stop_); }

  std::string WhyAbsent(double timeout) const override {
    return absl::StrCat(
        "could not be reached within ", timeout,
        " s (start the solver there, or correct soil.remote.address, or raise connect_timeout",
        hint_, ")");
  }

  absl::Status Explain(const absl::Status& status) const override {
    if (absl::IsUnauthenticated(status) && !sends_token_) {
      return absl::UnauthenticatedError(absl::StrCat(
          "it needs a token, and none was sent; give `rodasolo` the token and --send-token-to ",
          address_, " (or set RODASOLO_SEND_TOKEN_TO)"));
    }
    // gRPC uses this code for a reply over our limit, but the solver may return it too.
    if (absl::IsResourceExhausted(status) && max_message_bytes_ < kMaxMessageBytes) {
      return absl::ResourceExhaustedError(
          absl::StrCat(status.message(), "; if its answer was over ", max_message_bytes_ >> 20,
                       " MiB, start the server with a higher --max-message-mb"));
    }
    return status;
  }

  absl::StatusOr<v1::SetUpResponse> SetUp(const SoilSetup& setup, bool shapes_requested,
                                          double timeout) override {
    stream_.reset();
    offers_stream_ = true;  // The solver may have been replaced.
    StoppableCall call(stop_, timeout);
    v1::SetUpResponse response;
    const auto writer = stub_.SetUp(call.context(), &response);
    const auto send = [&](const v1::SetUpRequest& part) { return writer->Write(part); };
    if (SendSetupParts(setup, shapes_requested, send)) writer->WritesDone();
    RODASOLO_RETURN_IF_ERROR(FromGrpc(writer->Finish()));
    return response;
  }

  // On the stream if the solver offers it, else by the unary call.
  absl::Status Query(const ContactQuery& query, const std::string& simulation,
                     AnswerHandler take) override {
    const ArenaMessage<v1::StreamWheelContactRequest> request;
    const ArenaMessage<v1::StreamWheelContactResponse> response;
    QueryToProto(query, simulation, request->mutable_query());
    grpc::Status status;
    if (offers_stream_) {
      if (!stream_) stream_.emplace(stub_, stop_);
      status = stream_->Query(*request, response.get(), query_timeout_);
      if (stream_->ended()) stream_.reset();
      offers_stream_ = status.error_code() != grpc::StatusCode::UNIMPLEMENTED;
    }
    if (!offers_stream_) {
      StoppableCall call(stop_, query_timeout_);
      status = stub_.QueryWheelContact(call.context(), request->query(), response->mutable_query());
    }
    if (status.ok()) take(response->query());
    return FromGrpc(status);
  }

  absl::Status Save(const v1::SaveSoilRequest& request, double timeout,
                    const PartHandler<v1::SaveSoilResponse>& take) override {
    StoppableCall call(stop_, timeout);
    return ReadStream(*call.context(), *stub_.SaveSoil(call.context(), request), take);
  }

  absl::Status Restore(const std::string& simulation, uint64_t epoch, const std::string& saved,
                       double timeout) override {
    StoppableCall call(stop_, timeout);
    v1::RestoreSoilResponse response;
    const auto writer = stub_.RestoreSoil(call.context(), &response);
    SendSavedState(
        simulation, epoch, saved,
        [&](const v1::RestoreSoilRequest& part, bool /*more*/) { return writer->Write(part); });
    writer->WritesDone();
    return FromGrpc(writer->Finish());
  }

  absl::Status GetDeformation(const v1::GetDeformationRequest& request, double timeout,
                              const PartHandler<v1::GetDeformationResponse>& take) override {
    StoppableCall call(stop_, timeout);
    return ReadStream(*call.context(), *stub_.GetDeformation(call.context(), request), take);
  }

  absl::Status TearDown(const v1::TearDownRequest& request, double timeout) override {
    stream_.reset();
    StoppableCall call({}, timeout);
    v1::TearDownResponse response;
    return FromGrpc(stub_.TearDown(call.context(), request, &response));
  }

  std::optional<bool> Streams() const override { return offers_stream_; }

 private:
  const double query_timeout_;
  const std::stop_token stop_;
  const std::string address_;
  const int max_message_bytes_;
  const bool sends_token_;
  const std::string hint_;
  const std::shared_ptr<grpc::Channel> channel_;
  v1::WheelContactService::Stub stub_;
  bool offers_stream_ = true;  // Until it returns UNIMPLEMENTED.
  std::optional<QueryStream> stream_;
};

}  // namespace

std::unique_ptr<SolverLink> DialSolver(const Address& address, const Security& security,
                                       int max_message_bytes, double query_timeout,
                                       std::stop_token stop) {
  return std::make_unique<DialledLink>(address, security, max_message_bytes, query_timeout,
                                       std::move(stop));
}

}  // namespace rodasolo
