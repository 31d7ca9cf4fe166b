#include "net/remote_soil/soil_service.h"

#include "net/grpc/gated_service.h"

namespace rodasolo {

NamedService SoilService(SoilHost& host) {
  using Replies = GatedService::Replies;
  const auto service = std::make_shared<GatedService>("rodasolo.v1.WheelContactService");
  service->Add("QueryWheelContact", host, &SoilHost::QueryWheelContact);
  service->Add("SetUp", host, &SoilHost::SetUp);
  service->Add("SaveSoil", host, &SoilHost::SaveSoil);
  service->Add("GetDeformation", host, &SoilHost::GetDeformation);
  service->Add("OpenBody", host, &SoilHost::OpenBody);
  service->Add("QueryChassisForces", host, &SoilHost::QueryChassisForces);
  service->Add("TearDown", Replies::kOne, [&host](Call& /*call*/, ServerStream& stream) {
    v1::TearDownRequest request;
    RODASOLO_RETURN_IF_ERROR(stream.ReadRequest(&request));
    RODASOLO_RETURN_IF_ERROR(host.TearDown(request));
    return Sent(stream.Write(v1::TearDownResponse()));
  });
  service->Add("RestoreSoil", Replies::kOne, [&host](Call& call, ServerStream& stream) {
    RODASOLO_RETURN_IF_ERROR(host.RestoreSoil(call, std::bind_front(&ServerStream::Read, &stream)));
    return Sent(stream.Write(v1::RestoreSoilResponse()));
  });
  service->Add("StreamWheelContact", Replies::kMany, [&host](Call& call, ServerStream& stream) {
    return host.StreamWheelContact(call, std::bind_front(&ServerStream::ReadEachStep, &stream),
                                   std::bind_front(&ServerStream::Write, &stream));
  });
  service->Add("AttachSolver", Replies::kMany, [&host](Call& /*call*/, ServerStream& stream) {
    return host.AttachSolver({std::bind_front(&ServerStream::ReadEachStep, &stream),
                              std::bind_front(&ServerStream::Write, &stream),
                              std::bind_front(&ServerStream::Cancel, &stream)});
  });
  return {service->name(), service};
}

}  // namespace rodasolo
