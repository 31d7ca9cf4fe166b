// Parses a YAML scalar as a field's type.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "absl/status/status.h"

namespace rodasolo {

// Sets the field, or appends to it if it is repeated. The error continues `PATH is "TEXT"; ...`.
absl::Status SetScalar(const std::string& text, const google::protobuf::FieldDescriptor& field,
                       google::protobuf::Message& message);

// Describes the values that a scalar field accepts: "a number (metres)".
std::string DescribeScalar(const google::protobuf::FieldDescriptor& field);

}  // namespace rodasolo
