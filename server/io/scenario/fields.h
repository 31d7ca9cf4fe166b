// What the .proto files declare about a field, as a file's reader and writer need it.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "rodasolo/v1/rules.pb.h"

namespace rodasolo {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Later protobuf releases give a view, not a string.
template <typename AnyDescriptor>
std::string NameOf(const AnyDescriptor& descriptor) {
  return std::string(descriptor.name());
}

inline const v1::FieldRule& FieldRuleOf(const FieldDescriptor& field) {
  return field.options().GetExtension(v1::rule);
}

// The fewest items in the message's list form; 0 if it has none.
inline int ListFormOf(const Descriptor& type) {
  return static_cast<int>(type.options().GetExtension(v1::list_form));
}

inline std::vector<std::string> KeysOf(const Descriptor& type) {
  std::vector<std::string> keys(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) keys[i] = NameOf(*type.field(i));
  return keys;
}

// "ray" for PROBE_RAY, the prefix being that of PROBE_UNSPECIFIED.
inline std::string ShortNameOf(const google::protobuf::EnumValueDescriptor& value) {
  const std::string first = NameOf(*value.type()->value(0));
  const std::string name = NameOf(value);
  return absl::AsciiStrToLower(absl::StripPrefix(name, absl::StripSuffix(first, "UNSPECIFIED")));
}

}  // namespace rodasolo
