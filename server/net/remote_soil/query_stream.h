// It speaks gRPC, so it is heavy.
#pragma once

#include <grpcpp/completion_queue.h>

#include <memory>
#include <stop_token>

#include "net/grpc/grpc.h"
#include "net/grpc/spin.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"

namespace rodasolo {

// The body side's end of one StreamWheelContact call. Its caller's thread does all the waiting, and
// each query has a deadline of its own, which a blocking stream cannot give.
class QueryStream {
 public:
  using Request = v1::StreamWheelContactRequest;
  using Response = v1::StreamWheelContactResponse;

  QueryStream(v1::WheelContactService::Stub& stub, const std::stop_token& stop);
  ~QueryStream();

  // `timeout` is in seconds.
  grpc::Status Ask(const Request& request, Response* response, double timeout);

  // It takes no more queries: the last failed, or its answer came only as it was given up.
  bool ended() const { return ended_; }

 private:
  // A tag for gRPC, which puts the operation's outcome in `ok`.
  void* Begin(bool& ok);
  // Takes one outcome, if it comes by then.
  bool TakeOutcome(gpr_timespec until);
  // Past the deadline it gives up, which ends every operation.
  void AwaitAll();
  void GiveUp();
  grpc::Status Finish();

  grpc::CompletionQueue queue_;
  StoppableCall call_;
  const std::unique_ptr<grpc::ClientAsyncReaderWriter<Request, Response>> stream_;
  Spin spin_;
  gpr_timespec deadline_{};
  int pending_ = 0;  // Operations.
  bool started_ = false;
  bool late_ = false;
  bool ended_ = false;
};

}  // namespace rodasolo
