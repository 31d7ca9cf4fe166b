#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "service/call/call.h"

namespace grpc {
class Alarm;
class ServerBuilder;
class ServerCompletionQueue;
}  // namespace grpc

namespace rodasolo {

// gRPC lets one waiting thread at a time poll all the sockets, and that thread wakes the one that a
// message is for. This second wake-up is a third of a stream's round trip. So the Poller replaces
// the server's polling threads, and stops polling while a stream is in lock-step. The stream's
// thread is then the only waiter, and the socket wakes it directly.
//
// If that thread is delayed, a new call waits at most kLockStepInterval for polling to resume.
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
  const std::unique_ptr<grpc::Alarm> alarm_;  // Makes the thread stop polling.
  std::atomic<WallClock::time_point> last_read_;
  std::atomic<bool> polling_ = true;
  std::thread thread_;
};

}  // namespace rodasolo
