// Turns a socket's frames into calls on the server's own gRPC channel, and their answers back into
// frames. All of it runs on the gateway's thread, and none of it blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "net/gateway/gateway.h"

namespace grpc {
class Channel;
}

namespace rodasolo {

using Task = std::function<void()>;

// What all sockets share: the channel, and a thread that waits on it. It must outlive their calls.
class Exchange {
 public:
  // `post` runs a task on the gateway's thread.
  Exchange(std::shared_ptr<grpc::Channel> channel, const GatewaySettings& settings,
           std::function<void(Task)> post);
  ~Exchange();

  struct Parts;
  Parts& parts() { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

// The calls of one socket. It lives until the last has ended.
class Relay : public std::enable_shared_from_this<Relay> {
 public:
  // Each open call holds one of the server's threads.
  static constexpr size_t kMaxCalls = 64;
  // Bytes of a frame beside its message, at most.
  static constexpr size_t kFraming = 1024;

  struct Socket {
    // Queues a frame. Calls `sent`, if there is one, once the frame has left.
    std::function<void(std::string frame, Task sent)> send;
    Task drained;  // backlog() has fallen.
    uint16_t peer_port = 0;
  };

  Relay(Exchange& exchange, Socket socket) : exchange_(exchange), socket_(std::move(socket)) {}

  // An error means that the client has broken the protocol, and no one call can be told.
  absl::Status Receive(std::string_view bytes);

  // For a socket that has closed. Calls that only hand over a command or the clock still finish.
  void CancelAll();

  // About the bytes of the requests that wait for their handlers to read them.
  size_t backlog() const { return backlog_; }

 private:
  class OpenCall;

  void Refuse(uint64_t id, const absl::Status& status) const;

  Exchange& exchange_;
  const Socket socket_;
  std::map<uint64_t, std::shared_ptr<OpenCall>> calls_;
  std::optional<uint64_t> newest_;
  size_t backlog_ = 0;
};

// What a queued message counts for, so that empty ones cannot pile up either.
inline size_t QueueCost(const std::string& message) { return message.size() + 256; }

}  // namespace rodasolo
