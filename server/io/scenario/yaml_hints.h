// The ends of error messages that show how to write a message's keys.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>

namespace rodasolo {

// "it must be a list such as [x, y, z]", or "write it as {bekker: {preset: dry_sand}}" for the
// `word` that stands in the message's place, if there is one.
std::string ShowForm(const google::protobuf::Descriptor& type, const std::string& word = "");

// For a key that `type` lacks. `outer` is the message one level out, if any.
std::string SuggestKey(const std::string& key, const google::protobuf::Descriptor& type,
                       const google::protobuf::Descriptor* outer);

}  // namespace rodasolo
