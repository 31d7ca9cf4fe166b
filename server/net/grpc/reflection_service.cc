#include "net/grpc/reflection_service.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/empty.pb.h>
#include <google/protobuf/unknown_field_set.h>

#include "io/wire/schema.h"

namespace rodasolo {
namespace {

// The messages are those of grpc/reflection/v1/reflection.proto. They are handled as the unknown
// fields of an empty message, since a compiled copy would clash with one in a program that links
// this.
using Fields = google::protobuf::UnknownFieldSet;

// Field numbers of ServerReflectionRequest, and of ServerReflectionResponse.
constexpr int kHost = 1;
constexpr int kFileByFilename = 3;
constexpr int kFileContainingSymbol = 4;
constexpr int kListServices = 7;
constexpr int kOriginalRequest = 2;
constexpr int kFileDescriptorResponse = 4;
constexpr int kListServicesResponse = 6;
constexpr int kErrorResponse = 7;

std::string Serialized(const Fields& fields) {
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

// A message whose field 1 is repeated, and has these values.
std::string ListMessage(const std::vector<std::string>& values) {
  Fields fields;
  for (const std::string& value : values) fields.AddLengthDelimited(1, value);
  return Serialized(fields);
}

void AddError(const absl::Status& error, Fields& response) {
  Fields fields;
  fields.AddVarint(1, static_cast<uint64_t>(error.code()));
  fields.AddLengthDelimited(2, std::string(error.message()));
  response.AddLengthDelimited(kErrorResponse, Serialized(fields));
}

void AddFile(const google::protobuf::FileDescriptor* file, Fields& response) {
  if (file == nullptr)
    return AddError(absl::NotFoundError("the schema has no such name"), response);
  const google::protobuf::FileDescriptorSet schema = SchemaOf({file});
  std::vector<std::string> files;  // The one that was asked for comes first.
  for (int i = schema.file_size(); i-- > 0;) files.push_back(schema.file(i).SerializeAsString());
  response.AddLengthDelimited(kFileDescriptorResponse, ListMessage(files));
}

void Reflect(const std::set<std::string>& services, const Fields& request, Fields& response) {
  response.AddLengthDelimited(kOriginalRequest, Serialized(request));
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  for (int i = 0; i < request.field_count(); ++i) {
    const google::protobuf::UnknownField& field = request.field(i);
    if (field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) continue;
    if (field.number() == kHost) continue;
    const std::string& name = field.length_delimited();
    if (field.number() == kFileByFilename) return AddFile(pool.FindFileByName(name), response);
    if (field.number() == kFileContainingSymbol) {
      return AddFile(pool.FindFileContainingSymbol(name), response);
    }
    if (field.number() != kListServices) break;
    std::vector<std::string> listed;
    listed.reserve(services.size());
    for (const std::string& service : services) listed.push_back(ListMessage({service}));
    return response.AddLengthDelimited(kListServicesResponse, ListMessage(listed));
  }
  // The other two requests are for extensions.
  AddError(absl::NotFoundError("no request or response here has extensions"), response);
}

}  // namespace

std::vector<std::shared_ptr<GatedService>> ReflectionServices(
    const std::set<std::string>& services) {
  const auto answer = [services](Call& /*call*/, ServerStream& stream) {
    for (google::protobuf::Empty request; stream.Read(&request);) {
      google::protobuf::Empty response;
      Reflect(services, google::protobuf::Empty::GetReflection()->GetUnknownFields(request),
              *google::protobuf::Empty::GetReflection()->MutableUnknownFields(&response));
      if (!stream.Write(response)) break;
    }
    return absl::OkStatus();
  };
  std::vector<std::shared_ptr<GatedService>> versions;
  for (const char* version : {"v1", "v1alpha"}) {
    versions.push_back(std::make_shared<GatedService>(
        absl::StrCat("grpc.reflection.", version, ".ServerReflection")));
    versions.back()->Add("ServerReflectionInfo", GatedService::Replies::kMany, answer);
  }
  return versions;
}

}  // namespace rodasolo
