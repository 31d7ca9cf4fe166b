// How the .proto files map to a scenario's keys and values.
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

// Later protobuf releases return a string_view.
template <typename AnyDescriptor>
std::string NameOf(const AnyDescriptor& descriptor) {
  return std::string(descriptor.name());
}

inline const v1::FieldRule& FieldRuleOf(const FieldDescriptor& field) {
  return field.options().GetExtension(v1::rule);
}

// The minimum length of the message's list form, such as [x, y, z]; 0 if it has no such form.
inline int MinListLength(const Descriptor& type) {
  return static_cast<int>(type.options().GetExtension(v1::list_form));
}

inline std::vector<std::string> KeysOf(const Descriptor& type) {
  std::vector<std::string> keys(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) keys[i] = NameOf(*type.field(i));
  return keys;
}

// "ray" for PROBE_RAY. The prefix comes from the first value, PROBE_UNSPECIFIED.
inline std::string ShortNameOf(const google::protobuf::EnumValueDescriptor& value) {
  const std::string first = NameOf(*value.type()->value(0));
  const std::string name = NameOf(value);
  return absl::AsciiStrToLower(absl::StripPrefix(name, absl::StripSuffix(first, "UNSPECIFIED")));
}

}  // namespace rodasolo
