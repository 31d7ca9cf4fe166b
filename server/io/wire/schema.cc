#include "io/wire/schema.h"

#include <set>

namespace rodasolo {
namespace {

void AddWithImports(const google::protobuf::FileDescriptor* file,
                    std::set<const google::protobuf::FileDescriptor*>& added,
                    google::protobuf::FileDescriptorSet& schema) {
  if (!added.insert(file).second) return;
  for (int i = 0; i < file->dependency_count(); ++i) {
    AddWithImports(file->dependency(i), added, schema);
  }
  google::protobuf::FileDescriptorProto* copy = schema.add_file();
  file->CopyTo(copy);
  file->CopyJsonNameTo(copy);
}

}  // namespace

google::protobuf::FileDescriptorSet SchemaOf(
    const std::vector<const google::protobuf::FileDescriptor*>& files) {
  google::protobuf::FileDescriptorSet schema;
  std::set<const google::protobuf::FileDescriptor*> added;
  for (const auto* file : files) AddWithImports(file, added, schema);
  return schema;
}

}  // namespace rodasolo
