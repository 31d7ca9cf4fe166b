#include "net/remote_soil/query_stream.h"

#include <chrono>
#include <utility>

namespace rodasolo {

QueryStream::QueryStream(v1::WheelContactService::Stub& stub, const std::stop_token& stop)
    : call_(stop), stream_(stub.PrepareAsyncStreamWheelContact(call_.context(), &queue_)) {}

QueryStream::~QueryStream() {
  call_.context()->TryCancel();
  queue_.Shutdown();
  while (TakeCompletion(gpr_inf_future(GPR_CLOCK_MONOTONIC))) continue;
}

grpc::Status QueryStream::Query(const Request& request, Response* response, double timeout) {
  const std::chrono::nanoseconds wait = WallDuration(timeout);
  deadline_ =
      gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_nanos(wait.count(), GPR_TIMESPAN));
  bool open = true;
  if (!std::exchange(started_, true)) {
    stream_->StartCall(Begin(open));
    AwaitAll();
  }
  bool written = false;
  bool read = false;
  if (open) {
    stream_->Write(request, Begin(written));
    stream_->Read(response, Begin(read));
    spin_.Until(
        [this] { return TakeCompletion(gpr_inf_past(GPR_CLOCK_MONOTONIC)) && pending_ == 0; });
    AwaitAll();
  }
  ended_ = late_ || !written || !read;
  return written && read ? grpc::Status::OK : Finish();
}

void* QueryStream::Begin(bool& ok) {
  ++pending_;
  return &ok;
}

bool QueryStream::TakeCompletion(gpr_timespec until) {
  void* tag = nullptr;
  bool ok = false;
  if (queue_.AsyncNext(&tag, &ok, until) != grpc::CompletionQueue::GOT_EVENT) return false;
  *static_cast<bool*>(tag) = ok;
  --pending_;
  return true;
}

void QueryStream::AwaitAll() {
  while (pending_ > 0) {
    if (!TakeCompletion(late_ ? gpr_inf_future(GPR_CLOCK_MONOTONIC) : deadline_)) Expire();
  }
}

void QueryStream::Expire() {
  late_ = true;
  call_.context()->TryCancel();
}

grpc::Status QueryStream::Finish() {
  // The status comes only after every message that the solver sent has been read.
  Response extra;
  bool more = true;
  while (more) {
    stream_->Read(&extra, Begin(more));
    AwaitAll();
    // If the solver never stops sending, no wait times out, so check the deadline here.
    if (more && gpr_time_cmp(gpr_now(GPR_CLOCK_MONOTONIC), deadline_) > 0) Expire();
  }
  grpc::Status status;
  stream_->Finish(&status, Begin(more));
  AwaitAll();
  if (late_) return {grpc::StatusCode::DEADLINE_EXCEEDED, ""};
  if (status.ok()) return {grpc::StatusCode::INTERNAL, "it ended the stream with no answer"};
  return status;
}

}  // namespace rodasolo
