#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "net/grpc/call.h"

namespace grpc {
class Alarm;
class ServerBuilder;
class ServerCompletionQueue;
}  // namespace grpc

namespace rodasolo {

// gRPC lets one waiting thread at a time watch all the sockets, and it wakes the thread that a
// message is for. That second waking is a third of a stream's round trip. So this takes the place
// of a server's own polling threads, and stands aside while a stream is in lock-step: the stream's
// thread is then the only one that waits, and is woken by the socket itself.
//
// If that thread is held up, a new call waits at most kLockStep for this one to return.
class Poller {
 public:
  explicit Poller(grpc::ServerBuilder& builder);
  ~Poller();  // After the server has shut down.

  // After the server has started.
  void Start();

  // The calling thread is about to wait for a stream's next message.
  void NoteRead();

 private:
  void Run();

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  const std::unique_ptr<grpc::Alarm> alarm_;  // It calls the thread away from the queue.
  std::atomic<WallClock::time_point> last_read_;
  std::atomic<bool> polling_ = true;
  std::thread thread_;
};

}  // namespace rodasolo
