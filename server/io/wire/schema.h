#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <vector>

namespace rodasolo {

// The given .proto files and their transitive imports, in dependency order.
google::protobuf::FileDescriptorSet SchemaOf(
    const std::vector<const google::protobuf::FileDescriptor*>& files);

}  // namespace rodasolo
