#include "net/grpc/grpc_service.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "io/wire/parse_cost.h"
#include "net/grpc/grpc.h"
#include "net/grpc/poller.h"
#include "service/call/peers.h"

namespace rodasolo {
namespace {

// In bytes. Any message this small parses into a few megabytes at most.
constexpr size_t kMaxUnmeasuredMessage = 16 << 10;

absl::Status Malformed(const google::protobuf::Message& message) {
  return Invalid("the message is not a ", message.GetTypeName());
}

// The memory to claim for a message: the parsed one, and the two copies that a handler may make. A
// modest one that hardly grows claims nothing, so that a full server can still save its soils.
uint64_t BytesToClaim(uint64_t serialized, uint64_t parsed) {
  return parsed <= std::min(4 * serialized, 8 * kMebibyte) ? 0 : 3 * parsed;
}

}  // namespace

bool ServerStream::Read(Message* message) {
  claim_.reset();
  grpc::ByteBuffer bytes;
  if (refused_ || !read_(&bytes)) return false;
  refusal_ = Parse(bytes, message);
  refused_ = !refusal_.ok();
  return refusal_.ok();
}

absl::Status ServerStream::Parse(grpc::ByteBuffer& bytes, Message* message) {
  if (bytes.Length() > kMaxUnmeasuredMessage) {
    grpc::ProtoBufferReader reader(&bytes);
    google::protobuf::io::CodedInputStream input(&reader);
    const std::optional<ParseCost> cost = EstimateParseCost(*message, input);
    if (!cost) return Malformed(*message);
    RODASOLO_RETURN_IF_ERROR(Prefixed(port_.limits->CheckWheels(cost->wheels), "the request "));
    RODASOLO_RETURN_IF_ERROR(Prefixed(port_.limits->CheckBodies(cost->bodies), "the request "));
    const uint64_t needed = BytesToClaim(bytes.Length(), cost->bytes);
    RODASOLO_RETURN_IF_ERROR(Prefixed(claim_.emplace(*port_.limits).RaiseTo(needed),
                                      "the request needs about ", needed / kMebibyte,
                                      " MiB once it is parsed, and "));
  }
  grpc::ProtoBufferReader reader(&bytes);
  return message->ParseFromZeroCopyStream(&reader) ? absl::OkStatus() : Malformed(*message);
}

bool ServerStream::ReadEachStep(Message* message) {
  if (port_.poller != nullptr) port_.poller->NoteRead();
  return Read(message);
}

absl::Status ServerStream::ReadRequest(Message* request) {
  if (Read(request)) return absl::OkStatus();
  if (context_.IsCancelled()) return Sent(false);
  return Invalid("the call has no request; send a ", request->GetTypeName());
}

bool ServerStream::Write(const Message& message) {
  grpc::ByteBuffer bytes;
  bool owned = false;
  return grpc::SerializationTraits<Message>::Serialize(message, &bytes, &owned).ok() &&
         write_(bytes);
}

void ServerStream::Cancel() { context_.TryCancel(); }

// gRPC reads a whole request before it calls the handler, unless the method is client-streaming.
// On the wire, a stream of one request is the same as a single request.
void GrpcService::Add(const char* method, Replies replies, Handler handler, Access access) {
  namespace rpc = grpc::internal;
  using Bytes = grpc::ByteBuffer;
  table_.push_back({method, absl::StrCat("/", name_, "/", method), std::move(handler), access});
  const Method& added = table_.back();
  if (replies == Replies::kOne) {
    const auto serve = [this, &added](auto* /*service*/, grpc::ServerContext* context,
                                      grpc::ServerReader<Bytes>* reader, Bytes* response) {
      ServerStream stream(
          port_, *context, [reader](Bytes* bytes) { return reader->Read(bytes); },
          [response](Bytes& bytes) {
            response->Swap(&bytes);
            return true;
          });
      return Serve(added, stream);
    };
    AddMethod(new rpc::RpcServiceMethod(
        added.path.c_str(), rpc::RpcMethod::CLIENT_STREAMING,
        new rpc::ClientStreamingHandler<GrpcService, Bytes, Bytes>(serve, this)));
    return;
  }
  const auto serve = [this, &added](auto* /*service*/, grpc::ServerContext* context,
                                    grpc::ServerReaderWriter<Bytes, Bytes>* both) {
    ServerStream stream(
        port_, *context, [both](Bytes* bytes) { return both->Read(bytes); },
        [both](Bytes& bytes) { return both->Write(bytes); });
    return Serve(added, stream);
  };
  AddMethod(new rpc::RpcServiceMethod(
      added.path.c_str(), rpc::RpcMethod::BIDI_STREAMING,
      new rpc::BidiStreamingHandler<GrpcService, Bytes, Bytes>(serve, this)));
}

grpc::Status GrpcService::Serve(const Method& method, ServerStream& stream) const {
  grpc::ServerContext& context = stream.context_;
  const absl::Status authentication = port_.authenticate(context);
  stream.authenticated_ = authentication.ok();
  Call call{.cancelled = [&stream] { return stream.refused_ || stream.context_.IsCancelled(); }};
  const std::string relayed(HeaderOf(context, kPeerPortKey));
  call.peer_port = PortOfPeer(relayed.empty() ? context.peer() : relayed);
  call.token_recipients =
      absl::StrSplit(HeaderOf(context, kSendTokenToKey), ',', absl::SkipEmpty());
  const auto run = [&] {
    const absl::Status status = method.handler(call, stream);
    return stream.refused_ ? stream.refusal_ : status;
  };
  const absl::Status status = method.access == Access::kPublic
                                  ? run()
                                  : port_.monitor->Run(method.name, authentication, run);
  if (!authentication.ok() && !status.ok()) RefuseAtOnce(context, status);
  if (call.steps_done) {
    context.AddTrailingMetadata(kStepsDoneTrailer, std::to_string(*call.steps_done));
  }
  return ToGrpc(status);
}

}  // namespace rodasolo
