#pragma once

#include <grpcpp/completion_queue.h>

#include <memory>
#include <stop_token>

#include "net/grpc/grpc.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "service/call/spin_wait.h"

namespace rodasolo {

// The body side of one StreamWheelContact call. The caller's thread does all the waiting, and each
// query has its own deadline, which a blocking stream cannot provide.
class QueryStream {
 public:
  using Request = v1::StreamWheelContactRequest;
  using Response = v1::StreamWheelContactResponse;

  QueryStream(v1::WheelContactService::Stub& stub, const std::stop_token& stop);
  ~QueryStream();

  // `timeout` is in seconds.
  grpc::Status Query(const Request& request, Response* response, double timeout);

  // True once a query has failed, or was answered only after its deadline.
  bool ended() const { return ended_; }

 private:
  // Returns a completion tag. The operation's result is stored in `ok`.
  void* Begin(bool& ok);
  // Processes one completion, if it arrives in time.
  bool TakeCompletion(gpr_timespec until);
  // At the deadline it cancels the call, which completes every operation.
  void AwaitAll();
  void Expire();
  grpc::Status Finish();

  grpc::CompletionQueue queue_;
  StoppableCall call_;
  const std::unique_ptr<grpc::ClientAsyncReaderWriter<Request, Response>> stream_;
  SpinWait spin_;
  gpr_timespec deadline_{};
  int pending_ = 0;  // Operations.
  bool started_ = false;
  bool late_ = false;
  bool ended_ = false;
};

}  // namespace rodasolo
