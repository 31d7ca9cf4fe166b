#include "net/gateway/methods.h"

#include "base/error.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

std::vector<const google::protobuf::ServiceDescriptor*> CarriedServices() {
  return {v1::StepRequest::descriptor()->file()->FindServiceByName("SimulationService"),
          v1::OpenBodyRequest::descriptor()->file()->FindServiceByName("WheelContactService")};
}

absl::StatusOr<const google::protobuf::MethodDescriptor*> FindCarriedMethod(
    const std::string& path) {
  constexpr const char* kExample = "/rodasolo.v1.SimulationService/Step";
  if (path.empty()) return Invalid("a call's first frame must name its method, such as ", kExample);
  for (const auto* service : CarriedServices()) {
    const std::string prefix = absl::StrCat("/", service->full_name(), "/");
    if (!path.starts_with(prefix)) continue;
    if (const auto* method = service->FindMethodByName(path.substr(prefix.size()))) return method;
  }
  return absl::UnimplementedError(
      absl::StrCat("there is no method \"", path, "\"; a method's name is like ", kExample));
}

}  // namespace rodasolo
