// Turns a socket's frames into calls on the server's own gRPC channel, and their answers back into
// frames. All of it runs on the gateway's thread, and none of it blocks.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "net/gateway/gateway.h"

namespace rodasolo {

using Task = std::function<void()>;

// Their methods come from the .proto files, so a new one needs no code here.
std::vector<const google::protobuf::ServiceDescriptor*> RelayedServices();

// The gRPC channel and completion-queue thread that all sockets share. It outlives their calls.
class RelayChannel {
 public:
  // `post` runs a task on the gateway's thread.
  RelayChannel(std::shared_ptr<grpc::Channel> channel, const GatewaySettings& settings,
               std::function<void(Task)> post);
  ~RelayChannel();

  struct Impl;
  Impl& impl() { return *impl_; }

 private:
  std::unique_ptr<Impl> impl_;
};

// The calls of one socket. It lives until the last has ended.
class Relay : public std::enable_shared_from_this<Relay> {
 public:
  // Each open call holds one of the server's threads.
  static constexpr size_t kMaxCalls = 64;
  // The most bytes that a frame adds to its message.
  static constexpr size_t kFraming = 1024;

  struct Socket {
    // Queues a frame. Calls `sent`, if there is one, once the frame has left.
    std::function<void(std::string frame, Task sent)> send;
    Task drained;  // Called when backlog() falls.
    uint16_t peer_port = 0;
  };

  Relay(RelayChannel& relay_channel, Socket socket)
      : channel_(relay_channel), socket_(std::move(socket)) {}

  // An error is a protocol violation that belongs to no single call.
  absl::Status Receive(std::string_view bytes);

  // Call it when the socket closes. SendCommands and SetPacing calls still finish.
  void CancelAll();

  // The approximate bytes of the requests that their handlers have not read yet.
  size_t backlog() const { return backlog_; }

 private:
  class OpenCall;

  RelayChannel& channel_;
  const Socket socket_;
  std::map<uint64_t, std::shared_ptr<OpenCall>> calls_;
  std::optional<uint64_t> newest_;
  size_t backlog_ = 0;
};

// A queued message's share of the backlog. The constant stops empty messages from piling up.
inline size_t QueueCost(const std::string& message) { return message.size() + 256; }

}  // namespace rodasolo
