// Parses a YAML scalar as a field's type.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "io/wire/fields.h"

namespace rodasolo {

// Sets the field, or appends to it if it is repeated. The error continues `PATH is "TEXT"; ...`.
absl::Status SetScalar(const std::string& text, const FieldDescriptor& field, Message& message);

// Such as "a number (metres)".
std::string DescribeScalar(const FieldDescriptor& field);

}  // namespace rodasolo
