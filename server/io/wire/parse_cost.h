// Estimates the cost of parsing a serialized message. An empty submessage takes two bytes on the
// wire and hundreds in memory, so the serialized size is not a useful bound.
#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace rodasolo {

struct ParseCost {
  uint64_t bytes = 0;   // An upper estimate of the parsed message's memory.
  uint64_t wheels = 0;  // A lower bound on its wheels; each rover has at least one.
  uint64_t bodies = 0;  // Those of a soil's set-up or query.
};

// `type` is any instance of the message's class. Returns nothing if the bytes are malformed. It
// takes time in proportion to the number of fields, and allocates nothing for them.
std::optional<ParseCost> EstimateParseCost(const google::protobuf::Message& type,
                                           google::protobuf::io::CodedInputStream& input);
std::optional<ParseCost> EstimateParseCost(const google::protobuf::Message& type,
                                           std::string_view bytes);

}  // namespace rodasolo
