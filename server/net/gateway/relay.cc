#include "net/gateway/relay.h"

#include <grpcpp/generic/generic_stub.h>

#include <deque>
#include <thread>
#include <utility>

#include "absl/strings/numbers.h"
#include "base/error.h"
#include "io/wire/parse_cost.h"
#include "net/grpc/grpc.h"
#include "rodasolo/v1/gateway.pb.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {
namespace {

// A completion-queue tag: the callback for when its operation ends.
using Completion = std::function<void(bool ok)>;

grpc::ByteBuffer ToBuffer(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

std::string FromBuffer(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  return buffer.DumpToSingleSlice(&slice).ok() ? std::string(slice.begin(), slice.end()) : "";
}

v1::GatewayFrame StatusFrame(uint64_t call, const absl::Status& status) {
  v1::GatewayFrame frame;
  frame.set_call(call);
  StatusToProto(status, frame.mutable_status());
  return frame;
}

// `path` is as in gRPC: "/rodasolo.v1.SimulationService/Step".
absl::StatusOr<const google::protobuf::MethodDescriptor*> FindRelayedMethod(
    const std::string& path) {
  constexpr const char* kExample = "/rodasolo.v1.SimulationService/Step";
  if (path.empty()) return Invalid("a call's first frame must name its method, such as ", kExample);
  for (const auto* service : RelayedServices()) {
    const std::string prefix = absl::StrCat("/", service->full_name(), "/");
    if (!path.starts_with(prefix)) continue;
    if (const auto* method = service->FindMethodByName(path.substr(prefix.size()))) return method;
  }
  return absl::UnimplementedError(
      absl::StrCat("there is no method \"", path, "\"; a method's name is like ", kExample));
}

}  // namespace

std::vector<const google::protobuf::ServiceDescriptor*> RelayedServices() {
  return {v1::StepRequest::descriptor()->file()->FindServiceByName("SimulationService"),
          v1::OpenBodyRequest::descriptor()->file()->FindServiceByName("WheelContactService")};
}

// In-process calls need no socket. If this queue polled the sockets, its thread would have to wake
// another for every network call.
class QueueWithoutSockets final : public grpc::CompletionQueue {
 public:
  QueueWithoutSockets()
      : CompletionQueue(grpc_completion_queue_attributes{GRPC_CQ_CURRENT_VERSION, GRPC_CQ_NEXT,
                                                         GRPC_CQ_NON_POLLING, nullptr}) {}
};

// gRPC's callback API would be shorter, but its threads sleep for 100 ms when idle.
struct RelayChannel::Impl {
  grpc::GenericStub stub;
  const GatewaySettings& settings;
  QueueWithoutSockets queue;
  std::thread thread;
};

RelayChannel::RelayChannel(std::shared_ptr<grpc::Channel> channel, const GatewaySettings& settings,
                           std::function<void(Task)> post)
    : impl_(new Impl{.stub = grpc::GenericStub(std::move(channel)), .settings = settings}) {
  impl_->thread = std::thread([this, post = std::move(post)] {
    void* tag = nullptr;
    bool ok = false;
    while (impl_->queue.Next(&tag, &ok)) {
      post([tag, ok] { (*std::unique_ptr<Completion>(static_cast<Completion*>(tag)))(ok); });
    }
  });
}

RelayChannel::~RelayChannel() {
  impl_->queue.Shutdown();
  impl_->thread.join();
}

class Relay::OpenCall : public std::enable_shared_from_this<OpenCall> {
 public:
  OpenCall(std::shared_ptr<Relay> relay, uint64_t id, std::string path,
           const google::protobuf::MethodDescriptor& method)
      : relay_(std::move(relay)), id_(id), path_(std::move(path)), method_(method) {}

  const std::string& path() const { return path_; }
  bool started() const { return started_; }

  void Receive(v1::GatewayFrame& frame) {
    if (frame.cancel()) return Abort(absl::CancelledError("the client cancelled the call"));
    if (!abort_.ok()) return;
    if (frame.has_message()) {
      if (last_) return Abort(Invalid("a request came after the last one of ", path_));
      relay_->backlog_ += QueueCost(frame.message());
      requests_.push_back(std::move(*frame.mutable_message()));
      last_ = !method_.client_streaming();
    }
    if (frame.last() && !last_ && !method_.client_streaming()) {
      return Abort(Invalid(path_, " needs a request; set `message`, even if it is empty"));
    }
    last_ = last_ || frame.last();
    if (started_) {
      WriteNext();
    } else if (last_ || method_.client_streaming()) {
      Start();
    }
  }

  void Abort(const absl::Status& reason) {
    if (!abort_.ok()) return;
    abort_ = reason;
    if (!started_) return End(reason);
    context_->TryCancel();
    ResumeReading();
  }

 private:
  // The tag keeps the call alive for as long as gRPC may access it.
  void* Then(Completion next) {
    return new Completion(
        [self = shared_from_this(), next = std::move(next)](bool ok) { next(ok); });
  }

  grpc::ByteBuffer TakeRequest() {
    grpc::ByteBuffer request = ToBuffer(requests_.front());
    relay_->backlog_ -= QueueCost(requests_.front());
    requests_.pop_front();
    return request;
  }

  bool TryInline(const InlineHandler& inline_handler) {
    Call call{.non_blocking = true, .peer_port = relay_->socket_.peer_port};
    std::string response;
    const absl::Status status = inline_handler(path_, call, requests_.front(), response);
    if (status == WouldBlock()) return false;
    only_response_ = std::move(response);
    End(status, call.steps_done);
    return true;
  }

  void Start() {
    RelayChannel::Impl& relay_channel = relay_->channel_.impl();
    const bool unary = !method_.client_streaming() && !method_.server_streaming();
    if (unary && TryInline(relay_channel.settings.inline_handler)) return;
    started_ = true;
    context_.emplace().AddMetadata(kPeerPortKey, absl::StrCat("ipv:", relay_->socket_.peer_port));
    if (unary) {
      // A unary operation wakes each thread once, where a stream would wake it five times.
      unary_ = relay_channel.stub.PrepareUnaryCall(&*context_, path_, TakeRequest(),
                                                   &relay_channel.queue);
      unary_->StartCall();
      unary_->Finish(&incoming_, &status_, Then([this](bool /*ok*/) {
        if (status_.ok()) only_response_ = FromBuffer(incoming_);
        End(Outcome(), StepsDone());
      }));
      return;
    }
    stream_ = relay_channel.stub.PrepareCall(&*context_, path_, &relay_channel.queue);
    stream_->StartCall(Then([this](bool ok) {
      writable_ = ok;
      ReadNext();
      WriteNext();
    }));
  }

  void WriteNext() {
    if (!writable_ || (requests_.empty() && !last_)) return;
    writable_ = false;
    if (requests_.empty()) return stream_->WritesDone(Then([](bool /*ok*/) {}));
    stream_->Write(TakeRequest(), Then([this](bool ok) {
                     writable_ = ok && !finishing_;
                     WriteNext();
                     relay_->socket_.drained();
                   }));
  }

  // The next response is read only after the last was sent, which gives the handler back-pressure.
  void ReadNext() {
    stream_->Read(&incoming_, Then([this](bool ok) {
      if (!ok) return Finish();
      if (!abort_.ok()) return ReadNext();
      if (!method_.server_streaming()) {
        only_response_ = FromBuffer(incoming_);
        return ReadNext();
      }
      v1::GatewayFrame frame;
      frame.set_call(id_);
      frame.set_message(FromBuffer(incoming_));
      incoming_.Clear();
      awaits_socket_ = true;
      relay_->socket_.send(frame.SerializeAsString(),
                           [self = shared_from_this()] { self->ResumeReading(); });
    }));
  }

  void ResumeReading() {
    if (std::exchange(awaits_socket_, false)) ReadNext();
  }

  void Finish() {
    finishing_ = true;
    writable_ = false;
    stream_->Finish(&status_, Then([this](bool /*ok*/) { End(Outcome(), StepsDone()); }));
  }

  // The errors that gRPC itself raises have no message, so supply one.
  absl::Status Outcome() const {
    if (!abort_.ok()) return abort_;
    if (status_.ok() || !status_.error_message().empty()) return FromGrpc(status_);
    return {static_cast<absl::StatusCode>(status_.error_code()),
            status_.error_code() == grpc::UNIMPLEMENTED ? "this server does not offer " + path_
                                                        : path_ + " failed"};
  }

  std::optional<uint32_t> StepsDone() const {
    const auto& trailers = context_->GetServerTrailingMetadata();
    const auto trailer = trailers.find(kStepsDoneTrailer);
    uint32_t steps = 0;
    if (trailer == trailers.end() ||
        !absl::SimpleAtoi({trailer->second.data(), trailer->second.size()}, &steps)) {
      return std::nullopt;
    }
    return steps;
  }

  void End(const absl::Status& status, std::optional<uint32_t> steps_done = std::nullopt) {
    v1::GatewayFrame frame = StatusFrame(id_, status);
    if (status.ok() && only_response_) frame.set_message(*std::move(only_response_));
    if (steps_done) frame.set_steps_done(*steps_done);
    for (const std::string& request : requests_) relay_->backlog_ -= QueueCost(request);
    requests_.clear();
    relay_->calls_.erase(id_);
    relay_->socket_.send(frame.SerializeAsString(), nullptr);
  }

  const std::shared_ptr<Relay> relay_;
  const uint64_t id_;
  const std::string path_;
  const google::protobuf::MethodDescriptor& method_;

  std::optional<grpc::ClientContext> context_;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> unary_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;

  std::deque<std::string> requests_;
  std::optional<std::string> only_response_;  // Sent in the status frame.
  absl::Status abort_;                        // Why this side aborted the call.
  bool last_ = false;                         // No more requests will come.
  bool started_ = false;
  bool writable_ = false;
  bool awaits_socket_ = false;
  bool finishing_ = false;
};

absl::Status Relay::Receive(std::string_view bytes) {
  v1::GatewayFrame frame;
  // Protobuf keeps unknown fields at many times their wire size, so check the parse cost first.
  constexpr uint64_t kMaxFrameOverhead = 64 << 10;
  const std::optional<ParseCost> cost = EstimateParseCost(frame, bytes);
  if (!cost || cost->bytes > bytes.size() + kMaxFrameOverhead ||
      !frame.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return Invalid("each message must be a serialized rodasolo.v1.GatewayFrame");
  }
  const uint64_t id = frame.call();
  std::shared_ptr<OpenCall> call;
  if (newest_ && id <= *newest_) {
    if (const auto open = calls_.find(id); open != calls_.end()) call = open->second;
    if (!frame.method().empty() && (call == nullptr || frame.method() != call->path())) {
      return Invalid("a new call's number is ", id, "; it must be above ", *newest_);
    }
  } else {
    newest_ = id;
    auto method = FindRelayedMethod(frame.method());
    if (method.ok() && calls_.size() >= kMaxCalls) {
      method = absl::ResourceExhaustedError(
          absl::StrCat("this socket has ", kMaxCalls, " calls open; end one, or open another"));
    }
    if (method.ok()) {
      call = std::make_shared<OpenCall>(shared_from_this(), id, frame.method(), **method);
      calls_.emplace(id, call);
    } else {
      socket_.send(StatusFrame(id, method.status()).SerializeAsString(), nullptr);
    }
  }
  // A frame for a finished call is not an error: it crossed the status in flight.
  if (call != nullptr) call->Receive(frame);
  return absl::OkStatus();
}

void Relay::CancelAll() {
  // A copy, since a call that has not started ends at once.
  for (const auto& [id, call] : std::map(calls_)) {
    // A closing page cannot wait for its final calls, such as a brake or a hand-back.
    const bool outlives_socket =
        call->path().ends_with("/SendCommands") || call->path().ends_with("/SetPacing");
    if (!outlives_socket || !call->started()) call->Abort(absl::CancelledError());
  }
}

}  // namespace rodasolo
