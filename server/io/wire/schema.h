#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <vector>

namespace rodasolo {

// These .proto files and all that they import. Each follows its imports, as readers expect.
google::protobuf::FileDescriptorSet SchemaOf(
    const std::vector<const google::protobuf::FileDescriptor*>& files);

}  // namespace rodasolo
