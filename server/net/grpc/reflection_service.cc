#include "net/grpc/reflection_service.h"

#include <google/protobuf/text_format.h>

#include "absl/strings/str_replace.h"
#include "io/wire/schema.h"
#include "rodasolo/standard/grpc/health/v1/health.pb.h"
#include "rodasolo/standard/grpc/reflection/v1/reflection.pb.h"

namespace rodasolo {
namespace {

namespace reflection = standard::grpc::reflection::v1;  // v1alpha has the same messages.
using google::protobuf::DescriptorPool;

// The health schema under its standard names, without the prefix that CMakeLists.txt adds.
const DescriptorPool* BuildHealthPool() {
  using google::protobuf::TextFormat;
  google::protobuf::FileDescriptorProto file;
  standard::grpc::health::v1::HealthCheckRequest::descriptor()->file()->CopyTo(&file);
  std::string text;
  TextFormat::PrintToString(file, &text);
  absl::StrReplaceAll({{"rodasolo.standard.", ""}, {"rodasolo/standard/", ""}}, &text);
  auto* pool = new DescriptorPool;
  if (TextFormat::ParseFromString(text, &file)) pool->BuildFile(file);
  return pool;
}

// Returns null if there is no such file, and for the two requests about extensions.
const google::protobuf::FileDescriptor* FindFile(
    const reflection::ServerReflectionRequest& request) {
  static const DescriptorPool* const health = BuildHealthPool();
  for (const DescriptorPool* pool : {DescriptorPool::generated_pool(), health}) {
    const auto* file = request.has_file_by_filename()
                           ? pool->FindFileByName(request.file_by_filename())
                           : pool->FindFileContainingSymbol(request.file_containing_symbol());
    if (file != nullptr) return file;
  }
  return nullptr;
}

reflection::ServerReflectionResponse Reflect(const std::set<std::string>& services,
                                             const reflection::ServerReflectionRequest& request) {
  reflection::ServerReflectionResponse response;
  *response.mutable_original_request() = request;
  if (request.has_list_services()) {
    for (const std::string& service : services)
      response.mutable_list_services_response()->add_service()->set_name(service);
  } else if (const auto* file = FindFile(request)) {
    const google::protobuf::FileDescriptorSet schema = SchemaOf({file});
    for (int i = schema.file_size(); i-- > 0;) {  // The requested file comes first.
      response.mutable_file_descriptor_response()->add_file_descriptor_proto(
          schema.file(i).SerializeAsString());
    }
  } else {
    response.mutable_error_response()->set_error_code(grpc::NOT_FOUND);
    response.mutable_error_response()->set_error_message("the schema has no such name");
  }
  return response;
}

}  // namespace

std::vector<std::shared_ptr<GrpcService>> ReflectionServices(
    const std::set<std::string>& services) {
  const auto answer = [services](Call& /*call*/, ServerStream& stream) {
    for (reflection::ServerReflectionRequest request; stream.Read(&request);) {
      if (!stream.Write(Reflect(services, request))) break;
    }
    return absl::OkStatus();
  };
  std::vector<std::shared_ptr<GrpcService>> versions;
  for (const char* version : {"v1", "v1alpha"}) {
    versions.push_back(std::make_shared<GrpcService>(
        absl::StrCat("grpc.reflection.", version, ".ServerReflection")));
    versions.back()->Add("ServerReflectionInfo", GrpcService::Replies::kMany, answer);
  }
  return versions;
}

}  // namespace rodasolo
