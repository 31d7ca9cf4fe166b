// Hints that end an error message by showing the correct syntax.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>

namespace rodasolo {

// Shows how to write `type`, where the file has the scalar `word` or another wrong kind of value.
std::string SuggestSyntax(const google::protobuf::Descriptor& type, const std::string& word = "");

// For a key that `type` lacks. `outer` is the enclosing message, or null.
std::string SuggestKey(const std::string& key, const google::protobuf::Descriptor& type,
                       const google::protobuf::Descriptor* outer);

}  // namespace rodasolo
