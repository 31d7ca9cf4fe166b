#include "net/grpc/poller.h"

#include <grpcpp/alarm.h>
#include <grpcpp/server_builder.h>

namespace rodasolo {

// When there is a frequently polled queue, gRPC's own threads do not poll the sockets.
Poller::Poller(grpc::ServerBuilder& builder)
    : queue_(builder.AddCompletionQueue(/*is_frequently_polled=*/true)),
      alarm_(std::make_unique<grpc::Alarm>()) {}

Poller::~Poller() {
  queue_->Shutdown();
  thread_.joinable() ? thread_.join() : Run();
}

void Poller::Start() {
  thread_ = std::thread([this] { Run(); });
}

void Poller::NoteRead() {
  const WallClock::time_point now = WallClock::now();
  if (now - last_read_.exchange(now) < kLockStepInterval && polling_.exchange(false)) {
    alarm_->Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), this);
  }
}

void Poller::Run() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
    while (WallClock::now() < last_read_.load() + kLockStepInterval) {
      std::this_thread::sleep_until(last_read_.load() + kLockStepInterval);
    }
    polling_ = true;
  }
}

}  // namespace rodasolo
