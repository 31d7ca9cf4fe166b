// gRPC's health checking protocol, as its own description gives it.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/impl/codegen/client_unary_call.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>
#include <gtest/gtest.h>

#include <list>

#include "net/grpc/grpc.h"
#include "net/grpc/health.h"
#include "net/grpc/health_service.h"
#include "net/remote_soil/solver.h"
#include "net/scripted_soil.h"
#include "rodasolo/standard/grpc/reflection/v1/reflection.pb.h"

namespace rodasolo::test {
namespace {

class Health : public testing::Test {
 protected:
  // Both health messages have one field, so others of the same shape will do.
  using Request = google::protobuf::StringValue;
  using Response = google::protobuf::Int32Value;
  using Method = grpc::internal::RpcMethod;
  enum : uint8_t { kServing = 1, kNotServing = 2, kServiceUnknown = 3 };

  static Request About(const std::string& service) {
    Request request;
    request.set_value(service);
    return request;
  }

  class Watch {
   public:
    Watch(grpc::Channel& channel, const std::string& service)
        : reader_(grpc::internal::ClientReaderFactory<Response>::Create(
              &channel, {"/grpc.health.v1.Health/Watch", Method::SERVER_STREAMING}, &context_,
              About(service))) {}

    absl::StatusOr<int> Next() {
      if (Response response; reader_->Read(&response)) return response.value();
      return FromGrpc(reader_->Finish());
    }

   private:
    grpc::ClientContext context_;
    std::unique_ptr<grpc::ClientReader<Response>> reader_;
  };

  absl::StatusOr<int> Check(const std::string& service) {
    grpc::ClientContext context;
    Response response;
    const grpc::Status status = grpc::internal::BlockingUnaryCall(
        channel_.get(), {"/grpc.health.v1.Health/Check", Method::NORMAL_RPC}, &context,
        About(service), &response);
    if (!status.ok()) return FromGrpc(status);
    return response.value();
  }

  SoilHost host_{nullptr};
  std::unique_ptr<Listener> listener_ = Must(Listener::Start(kAnyPort, {SoilService(host_)}));
  const std::shared_ptr<grpc::Channel> channel_ = Dial(Must(ParseAddress(listener_->address())));
};

TEST_F(Health, ACheckKnowsTheServerAndItsServices) {
  for (const bool ready : {false, true}) {
    listener_->SetReady(ready);
    for (const char* service : {"", "rodasolo.v1.WheelContactService"}) {
      EXPECT_EQ(Must(Check(service)), ready ? kServing : kNotServing);
    }
  }
  EXPECT_EQ(Check("other").status().code(), Code::kNotFound);
}

TEST_F(Health, ReflectionDescribesItUnderItsStandardNames) {
  using Question = standard::grpc::reflection::v1::ServerReflectionRequest;
  const auto reflect = [&](const char* text) {
    grpc::ClientContext context;
    standard::grpc::reflection::v1::ServerReflectionResponse response;
    const Method method("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                        Method::NORMAL_RPC);
    Must(FromGrpc(grpc::internal::BlockingUnaryCall(channel_.get(), method, &context,
                                                    Proto<Question>(text), &response)));
    return response;
  };
  EXPECT_EQ(reflect("list_services: ''").list_services_response().service(0).name(),
            "grpc.health.v1.Health");
  for (const char* text : {"file_containing_symbol: 'grpc.health.v1.Health.Check'",
                           "file_by_filename: 'grpc/health/v1/health.proto'"}) {
    const auto files = reflect(text).file_descriptor_response();
    ASSERT_EQ(files.file_descriptor_proto_size(), 1);
    google::protobuf::FileDescriptorProto file;
    ASSERT_TRUE(file.ParseFromString(files.file_descriptor_proto(0)));
    EXPECT_EQ(file.service(0).method(0).input_type(), ".grpc.health.v1.HealthCheckRequest");
  }
  EXPECT_TRUE(reflect("file_containing_symbol: 'rodasolo.v1.WheelContactService'")
                  .has_file_descriptor_response());
  for (const char* text : {"file_containing_symbol: 'x'", "all_extension_numbers_of_type: 'x'"}) {
    EXPECT_EQ(reflect(text).error_response().error_code(), grpc::NOT_FOUND);
  }
  // A program that links its own copy of the schema must be able to register it.
  EXPECT_EQ(google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
                "grpc/health/v1/health.proto"),
            nullptr);
}

TEST_F(Health, CheckHealthFollowsReadiness) {
  const Address address = Must(ParseAddress(listener_->address()));
  EXPECT_TRUE(CheckHealth(address, {}, 60).ok());
  listener_->SetReady(false);
  EXPECT_TRUE(absl::IsUnavailable(CheckHealth(address, {}, 60)));
}

TEST_F(Health, AWatchGetsEachChangeAndEndsWithTheServer) {
  EXPECT_EQ(Must(Watch(*channel_, "other").Next()), kServiceUnknown);
  Watch watch(*channel_, "");
  EXPECT_EQ(Must(watch.Next()), kServing);
  listener_->SetReady(false);
  EXPECT_EQ(Must(watch.Next()), kNotServing);
  listener_.reset();
  EXPECT_FALSE(watch.Next().ok());
}

TEST_F(Health, ALongNameIsRefusedAndNotKept) {
  const std::string name(1000, 'x');
  EXPECT_THAT(Check(name), FailsAs(Code::kInvalidArgument, ""));
  EXPECT_THAT(Watch(*channel_, name).Next(), FailsAs(Code::kInvalidArgument, ""));
}

TEST_F(Health, WatchersAreBoundedAndLeaveRoomForChecks) {
  std::list<Watch> watches;
  for (int i = 0; i < HealthService::kMaxWatchers; ++i) {
    ASSERT_EQ(Must(watches.emplace_back(*channel_, "").Next()), kServing);
  }
  EXPECT_THAT(Watch(*channel_, "").Next(), FailsAs(Code::kResourceExhausted, ""));
  EXPECT_EQ(Must(Check("")), kServing);
  watches.pop_back();
  EXPECT_TRUE(Eventually([&] { return Watch(*channel_, "").Next().ok(); }));
}

}  // namespace
}  // namespace rodasolo::test
